#include "app/agents/steps/call_performers.h"

namespace belay {

void ToolPerformer::preview(const Asker& /*asker*/, const Intent& intent, const Callback<Proposal>& done)
{
    m_family.prepare(intent.agent, intent.action, intent.params, [done](Result<OutsideTools::Prepared> prepared) {
        if (!prepared)
            return done(prepared.error());
        if (auto* proposal = std::get_if<Proposal>(&*prepared))
            return done(std::move(*proposal));
        done(Error{ErrorCode::Invalid, "With these arguments the call would change nothing."});
    });
}

void ToolPerformer::previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done)
{
    const auto work = [this, original, done](const Catalog& /*catalog*/) {
        const Result<RowChanges> written = storedChanges(m_readers, original.id, ChangeSet::Written);
        if (!written)
            return done(written.error());
        m_family.prepareUndo(original, *written, done);
    };
    m_sources.start({asker, Use::Preview, original.source}, work, done);
}

void ToolPerformer::execute(const Asker& asker, const Execute& step, const Progress& progress, const Ended& done)
{
    if (step.withheld)
        return done(execution::Unavailable{"It broke off, and was then paused or stopped.", true});
    // At once, so that a `cancel` that follows finds it.
    if (step.action.changeCount == 0)
        return m_family.execute(step.action, {}, progress, done);
    const auto work = [this, action = step.action, progress, done](const Catalog& /*catalog*/) {
        const Result<RowChanges> approved = storedChanges(m_readers, action.id, ChangeSet::Previewed);
        if (!approved)
            return done(execution::Unavailable{approved.error().message});
        m_family.execute(action, *approved, progress, done);
    };
    m_sources.start({asker, Use::OutsideExecution, step.action.source}, work, asUnavailable(done));
}

void ReadPerformer::execute(const Asker& asker, const Execute& step, const Progress& /*progress*/, const Ended& done)
{
    const Action& action = step.action;
    const RunTool call{.session = action.sessionId,
                       .call = {.name = action.action, .arguments = action.params},
                       .agent = action.agent,
                       .guestOwner = action.guestOwner,
                       .askedBy = action.requestedBy};
    m_read(asker, call, [stop = asker.stop, done](const Result<OutsideTools::Prepared>& prepared) {
        if (stop.stop_requested())
            return done(execution::Unavailable{});
        if (!prepared)
            return done(execution::Answered{.text = prepared.error().message, .isError = true});
        if (const auto* output = std::get_if<ToolOutput>(&*prepared))
            return done(execution::Answered{output->text, output->summary});
        done(execution::Failed{"It was approved as a read, and would now do more."});
    });
}

void DelegatedPerformer::execute(const Asker& /*asker*/, const Execute& /*step*/, const Progress& /*progress*/,
                                 const Ended& done)
{
    done(execution::Failed{"Only its coding agent can run it."});
}

} // namespace belay
