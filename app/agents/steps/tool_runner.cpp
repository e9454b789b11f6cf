#include "app/agents/steps/tool_runner.h"

#include "app/agents/steps/dashboard_steps.h"
#include "app/engine/loop/call_state.h"
#include "app/engine/rules/choices.h"
#include "app/engine/rules/reports.h"
#include "app/platform/logging/guarded.h"
#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/tools.h"

#include <QElapsedTimer>

#include <span>

namespace belay {
namespace {

using Prepared = OutsideTools::Prepared;

template<class T>
Result<Prepared> asPrepared(Result<T> result)
{
    if (!result)
        return result.error();
    return Prepared(*std::move(result));
}

Result<ToolOutput> getAction(History& history, const RunTool& step)
{
    const Result<ActionId> id = readGetActionArguments(step.call.arguments);
    if (!id)
        return id.error();
    const Result<ActionRecord> record = history.action(*id);
    if (!record)
        return record.error();
    const Action& action = record->action;
    if (!rules::isVisibleTo(action, step.session, step.guestOwner))
        return noSuch(*id);
    const Result<Json> report = reportOn(history, *record);
    if (!report)
        return report.error();
    return ToolOutput{rules::verdictFirst(*report), nameOf(action.status)};
}

Result<Action> undoableBy(History& history, const RunTool& step, const ActionId& id)
{
    const Result<ActionRecord> record = history.action(id);
    if (!record)
        return record.error();
    if (!rules::isVisibleTo(record->action, step.session, step.guestOwner))
        return noSuch(id);
    if (!traitsOf(record->action.kind).hasRows)
        return Error{ErrorCode::Invalid, "You can propose to undo only a change to the data."};
    if (const Result<> open = rules::checkChoice(*record, CardChoice::Undo); !open)
        return open.error();
    return record->action;
}

/// One token's guests have one share between them.
Asker askerBehind(const SessionId& session, const QString& guestOwner, const std::stop_token& stop)
{
    return {guestOwner.isEmpty() ? session.text : guestOwner, Asker::Kind::Session, stop};
}

SourceTask taskFor(const Asker& asker, const ToolCall& call)
{
    const bool lists = call.name == "describe_ontology" || call.name == "list_actions";
    const QString source = stringIn(member(call.arguments, "source"));
    return {asker, lists && source.isEmpty() ? Use::Survey : Use::Read, source};
}

Proposal cardForRead(const ToolCall& call)
{
    return {.action = call.name,
            .description = "It only reads. A rule asks about it.",
            .params = call.arguments,
            .guarantee = Guarantee::AtMostOnce,
            .kind = ActionKind::Call,
            .summary = "one read",
            .harmless = true};
}

/// Asks each family in turn, and joins their lists.
template<class Item, class Ask>
void gather(std::span<const std::unique_ptr<OutsideTools>> families, std::vector<Item> items, const Ask& ask,
            const std::function<void(std::vector<Item>)>& done)
{
    if (families.empty())
        return done(std::move(items));
    ask(*families.front(), [families, items = std::move(items), ask, done](std::vector<Item> more) mutable {
        std::ranges::move(more, std::back_inserter(items));
        gather(families.subspan(1), std::move(items), ask, done);
    });
}

} // namespace

ToolRunner::ToolRunner(const LiveConfiguration& configuration, HistoryReaders& readers,
                       std::unique_ptr<OutsideTools> foreign, std::unique_ptr<OutsideTools> workstation)
    : m_configuration(configuration),
      m_readers(readers),
      m_storeCheck(readers),
      m_sources(configuration),
      m_rows(configuration, m_sources, readers, m_storeCheck),
      m_foreign(*foreign, m_sources, readers),
      m_workstation(*workstation, m_sources, readers),
      m_reads(std::bind_front(&ToolRunner::prepare, this))
{
    m_outside.push_back(std::move(foreign));
    m_outside.push_back(std::move(workstation));
}

void ToolRunner::offer(const QString& agent, const QStringList& granted,
                       const std::function<void(QList<ToolSpec>)>& done)
{
    const std::shared_ptr<const Toolkit> toolkit = m_configuration.toolkit();
    const auto addOutsideTools = [this, agent, granted, toolkit, done](const QList<ToolSpec>& ofActions) {
        gather<ToolSpec>(
            m_outside, {},
            [agent, granted](OutsideTools& family, std::function<void(std::vector<ToolSpec>)> next) {
                family.offer(agent, granted, std::move(next));
            },
            [this, granted, toolkit, ofActions, done](std::vector<ToolSpec> outside) {
                QList<ToolSpec> others = ofActions;
                std::ranges::move(outside, std::back_inserter(others));
                done(m_lists.of(toolkit, granted, others));
            });
    };
    if (!granted.contains(proposeActionTool) || !actionToolsReachSources(toolkit->catalog))
        return addOutsideTools({});
    m_sources.start(
        {{agent}, Use::Survey}, [addOutsideTools](const Catalog& catalog) { addOutsideTools(actionTools(catalog)); },
        [addOutsideTools](const Error& /*error*/) { addOutsideTools({}); });
}

void ToolRunner::describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done)
{
    gather<ToolServerInfo>(
        m_outside, {},
        [](OutsideTools& family, const std::function<void(std::vector<ToolServerInfo>)>& next) {
            family.describeServers(next);
        },
        done);
}

void ToolRunner::run(const RunTool& step, const std::stop_token& stop, Workers::Report report)
{
    const Asker asker = askerBehind(step.session, step.guestOwner, stop);
    if (step.call.name == publishDashboardTool) {
        return m_sources.start(
            {asker, Use::Read}, [step, report](const Catalog& catalog) { report(checkPublication(catalog, step)); },
            [step, report](const Error& error) {
                report(ToolAnswered{step.id, step.call.id, error});
            });
    }
    if (step.call.name == proposeActionTool)
        return propose(asker, step, report);
    // Even a read's error can quote data, so one that needs approval is not tried first.
    if (step.mustAsk && !familyOf(step.call.name))
        return report(CallPreviewed{step.id, step.call.id, cardForRead(step.call)});

    QElapsedTimer clock;
    clock.start();
    prepare(asker, step, [step, clock, report = std::move(report)](Result<Prepared> prepared) {
        const Milliseconds duration(clock.elapsed());
        if (!prepared)
            return report(ToolAnswered{step.id, step.call.id, prepared.error(), duration});
        if (auto* proposal = std::get_if<Proposal>(&*prepared)) {
            // A foreign tool's "reason" is an argument like any other.
            const bool givesReason = !traitsOf(proposal->kind).isForwarded;
            return report(CallPreviewed{step.id,
                                        step.call.id,
                                        std::move(*proposal),
                                        {givesReason ? stringIn(member(step.call.arguments, "reason")) : QString()}});
        }
        if (step.mustAsk)
            return report(CallPreviewed{step.id, step.call.id, cardForRead(step.call)});
        report(ToolAnswered{step.id, step.call.id, std::get<ToolOutput>(*std::move(prepared)), duration});
    });
}

Performer& ToolRunner::performerFor(ActionKind kind)
{
    switch (kind) {
    case ActionKind::Rows:
        return m_rows;
    case ActionKind::Call:
        return m_foreign;
    case ActionKind::Shell:
    case ActionKind::File:
        return m_workstation;
    case ActionKind::Delegated:
        break;
    }
    return m_delegated;
}

void ToolRunner::preview(const Asker& asker, const Intent& intent, const Callback<Proposal>& done)
{
    if (intent.undoes)
        performerFor(intent.undoes->kind).previewUndo(asker, *intent.undoes, done);
    else
        performerFor(intent.kind).preview(asker, intent, done);
}

void ToolRunner::execute(const Execute& step, const std::stop_token& stop, const Performer::Progress& progress,
                         const Performer::Ended& done)
{
    const Action& action = step.action;
    Performer& performer = isRuledRead(action) ? m_reads : performerFor(action.kind);
    performer.execute(askerBehind(action.sessionId, ownerOf(action), stop), step, progress, done);
}

void ToolRunner::cancel(const ActionId& id)
{
    for (const auto& family : m_outside)
        family->cancel(id);
}

void ToolRunner::read(const Asker& asker, const ReadWidget& query, Callback<WidgetData> done)
{
    m_readers.read([this, asker, query, done = std::move(done)](History& history) {
        const Result<WidgetWork> widget = guarded("a widget", [&] { return findWidget(history, query); });
        if (!widget)
            return done(widget.error());
        m_sources.run<WidgetData>({asker, Use::Widget, widget->source}, widget->read, done);
    });
}

void ToolRunner::reconfigure()
{
    for (const auto& family : m_outside)
        family->reconfigure();
}

void ToolRunner::finish()
{
    m_sources.finish();
    m_storeCheck.finish();
    for (const auto& family : m_outside)
        family->finish();
}

OutsideTools* ToolRunner::familyOf(const QString& tool) const
{
    const auto found = std::ranges::find_if(m_outside, [&tool](const auto& family) { return family->owns(tool); });
    return found == m_outside.end() ? nullptr : found->get();
}

void ToolRunner::prepare(const Asker& asker, const RunTool& step, Callback<Prepared> done)
{
    if (OutsideTools* outside = familyOf(step.call.name))
        return outside->prepare(step.agent, step.call.name, step.call.arguments, std::move(done));
    if (step.call.name == getDashboardTool) {
        return m_readers.read([call = step.call, done = std::move(done)](History& history) {
            done(asPrepared(guarded("a tool call", [&] { return describeDashboards(history, call.arguments); })));
        });
    }
    if (step.call.name == getActionTool)
        return m_readers.read([step, done = std::move(done)](History& history) {
            done(asPrepared(guarded("a tool call", [&] { return getAction(history, step); })));
        });
    m_sources.run<Prepared>(
        taskFor(asker, step.call),
        [call = step.call, askedBy = step.askedBy](const Catalog& catalog) {
            return asPrepared(runReadTool(catalog, call.name, call.arguments, askedBy));
        },
        std::move(done));
}

void ToolRunner::proposeUndo(const Asker& asker, const RunTool& step, const ProposalTerms& terms,
                             const Workers::Report& report, const std::function<void(const Error&)>& fail)
{
    m_readers.read([this, asker, step, terms, report, fail](History& history) {
        const Result<Action> original = guarded("a tool call", [&] { return undoableBy(history, step, terms.undoes); });
        if (!original)
            return fail(original.error());
        const auto take = [step, terms, report, fail, outline = undoOf(*original)](Result<Proposal> undo) {
            if (!undo) {
                report(PreviewDropped{outline, undo.error().code, step.id.agent});
                return fail(undo.error());
            }
            // What a rule allows an agent to do, it has not allowed it to take back.
            undo->needsPerson = true;
            report(CallPreviewed{step.id, step.call.id, *std::move(undo), terms});
        };
        m_rows.previewUndo(asker, *original, take);
    });
}

void ToolRunner::propose(const Asker& asker, const RunTool& step, const Workers::Report& report)
{
    QElapsedTimer clock;
    clock.start();
    const auto fail = [id = step.id, call = step.call.id, clock, report](const Error& error) {
        report(ToolAnswered{id, call, error, Milliseconds(clock.elapsed())});
    };
    const Result<ProposeCall> request = readProposeArguments(step.call.arguments);
    if (!request)
        return fail(request.error());
    const ProposalTerms terms{request->reason,     request->title,    request->dryRun,
                              request->expectRows, request->replaces, request->undoes};
    if (!terms.undoes.isEmpty())
        return proposeUndo(asker, step, terms, report, fail);
    const auto work = [id = step.id, call = step.call.id, asked = *request, terms, report,
                       fail](const Catalog& catalog) {
        Result<Proposal> proposal = catalog.propose(asked.action, asked.params);
        if (proposal)
            return report(CallPreviewed{id, call, *std::move(proposal), terms});
        if (const Result<Proposal> outline = catalog.outline(asked.action, asked.params))
            report(PreviewDropped{*outline, proposal.error().code, id.agent});
        fail(proposal.error());
    };
    m_sources.start(
        {asker, Use::Preview, m_configuration.toolkit()->catalog.sourceOf(request->action, request->params)}, work,
        fail);
}

} // namespace belay
