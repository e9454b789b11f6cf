#include "app/agents/steps/rows_performer.h"

#include "app/platform/logging/guarded.h"
#include "models/base/memory.h"

namespace belay {
namespace {

/// What became of an action that may have run, and must not be sent again.
Execution outcomeByReceipt(const Catalog& catalog, const Action& action)
{
    const Result<const Catalog::Entry*> entry = catalog.source(action.source);
    if (!entry)
        return execution::Unavailable{entry.error().message, true};
    Result<std::optional<RowChanges>> receipt = (*entry)->source->receipt(action.id);
    if (!receipt)
        return execution::Unavailable{receipt.error().message};
    if (std::optional<RowChanges>& written = *receipt)
        return execution::Written{*std::move(written)};
    return execution::Unavailable{"It broke off, was then paused or stopped, and has left no receipt so far.", true};
}

/// An exception would come again at every attempt, so the action ends here, in the way that its receipt shows.
Execution executeRows(const Catalog& catalog, const Action& action, const ApprovedRows& approved, RowChanges undone)
{
    Result<Execution> ended = guarded(
        "an execution", [&] { return Result<Execution>(catalog.execute(action, approved, std::move(undone))); });
    if (ended)
        return *std::move(ended);
    const Result<const Catalog::Entry*> entry = catalog.source(action.source);
    if (entry && action.guarantee == Guarantee::ExactlyOnce) {
        if (Result<std::optional<RowChanges>> receipt = (*entry)->source->receipt(action.id)) {
            if (std::optional<RowChanges>& written = *receipt)
                return execution::Written{*std::move(written)};
            return execution::Failed{ended.error().message};
        }
    }
    return execution::Unavailable{ended.error().message, true};
}

} // namespace

void RowsPerformer::preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done)
{
    if (intent.partOf) {
        const auto work = [this, card = *intent.partOf,
                           exclude = intent.exclude](const Catalog& catalog) -> Result<Proposal> {
            Result<RowChanges> rows = storedChanges(m_readers, card.id, ChangeSet::Previewed);
            if (!rows)
                return rows.error();
            return catalog.proposePart(card, *std::move(rows), exclude);
        };
        return m_sources.run<Proposal>({asker, Use::Preview, intent.partOf->source}, work, done);
    }
    m_sources.run<Proposal>(
        {asker, Use::Preview, m_configuration.toolkit()->catalog.sourceOf(intent.action, intent.params)},
        [intent](const Catalog& catalog) { return catalog.propose(intent.action, intent.params); }, done);
}

void RowsPerformer::previewUndo(const Asker& asker, const Action& original, const Callback<Proposal>& done)
{
    const auto work = [this, original](const Catalog& catalog) -> Result<Proposal> {
        Result<RowChanges> written = storedChanges(m_readers, original.id, ChangeSet::Written);
        if (!written)
            return written.error();
        return catalog.proposeUndo(original, *std::move(written));
    };
    m_sources.run<Proposal>({asker, Use::Preview, original.source}, work, done);
}

void RowsPerformer::execute(const Asker& asker, const Execute& step, const Progress& /*progress*/, const Ended& done)
{
    const auto work = [this, step, done](const Catalog& catalog) {
        done(step.withheld ? outcomeByReceipt(catalog, step.action) : executeHere(catalog, step.action));
    };
    m_sources.start({asker, Use::Execution, step.action.source}, work, asUnavailable(done));
}

Execution RowsPerformer::executeHere(const Catalog& catalog, const Action& action)
{
    if (const Result<> clear = m_storeCheck.clear(catalog, action.source); !clear)
        return execution::Unavailable{clear.error().message};
    ApprovedRows approved = storedRows(m_readers, action.id, ChangeSet::Previewed);
    // A small card is read now, so that the user's database holds no lock meanwhile.
    if (action.changeCount <= maxPageSize) {
        Result<RowChanges> rows = approved.all();
        if (!rows)
            return execution::Unavailable{rows.error().message};
        approved = *std::move(rows);
    } else {
        giveBackMemory();
    }
    Result<RowChanges> undone = RowChanges();
    if (!action.undoes.isEmpty())
        undone = storedChanges(m_readers, action.undoes, ChangeSet::Written);
    if (!undone)
        return execution::Unavailable{undone.error().message};
    return executeRows(catalog, action, approved, *std::move(undone));
}

} // namespace belay
