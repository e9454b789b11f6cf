#include "app/engine/loop/call_state.h"

#include "app/engine/rules/choices.h"
#include "app/engine/rules/reports.h"
#include "models/base/text.h"
#include "models/client/guest_call.h"
#include "models/client/replies.h"

namespace belay {
namespace {

constexpr qsizetype resultPageLength = 512'000;

void putResultPage(CallState& state, const Json& result, Cursor after)
{
    const QString whole = toText(result);
    const qsizetype start = std::clamp<qint64>(after.value_or(0), 0, whole.size());
    state.result = startOf(whole.mid(start, resultPageLength + 1), resultPageLength);
    if (start + state.result.size() < whole.size())
        state.next = start + state.result.size();
}

Result<CallState> openState(History& history, CallState state, const OpenCall& open)
{
    if (open.actionId.isEmpty())
        return state;
    const Result<ActionRecord> record = history.action(open.actionId);
    if (!record)
        return record.error();
    state.action = rules::withoutRemarks(record->action);
    Result<Json> report = reportOn(history, *record);
    if (!report)
        return report.error();
    // The caller knows them, and they may be more than a page.
    if (toBytes(record->action.params).size() > resultPageLength / 4)
        report->erase("params");
    state.result = toText(textResult(rules::verdictFirst(*report), false));
    return state;
}

Result<CallState> endedState(History& history, CallState state, const GetCall& query)
{
    const Result<Message> message = history.resultOf(query.id, query.call);
    if (!message)
        return message.error();
    if (!message->actionId.isEmpty() && !query.after) {
        const Result<ActionRecord> record = history.action(message->actionId);
        if (!record)
            return record.error();
        state.action = rules::withoutRemarks(record->action);
    }
    state.done = true;
    putResultPage(
        state, message->providerData.is_object() ? message->providerData : textResult(message->text, message->isError),
        query.after);
    return state;
}

} // namespace

Result<Json> reportOn(History& history, const ActionRecord& record)
{
    ListChanges query = changesOf(record.action);
    query.limit = rules::rowsInReport;
    const auto changes = history.page(query);
    if (!changes)
        return changes.error();
    Json report = rules::reportForModel(record, changes->items);
    if (record.resultSeq == 0)
        return report;
    // Its transcript may have been erased.
    if (const Result<QString> result = history.wholeText(record.resultSeq))
        report["result"] = *result;
    else if (result.error().code != ErrorCode::NotFound)
        return result.error();
    return report;
}

Result<CallState> readCall(History& history, const Actor& actor, const GetCall& query)
{
    const Result<Session> session = history.session(query.id);
    if (!session)
        return session.error();
    if (!session->guest || session->guest->owner != actor.name)
        return noSuch(query.id);

    CallState state;
    for (const Member& member : session->members) {
        if (member.role != MemberRole::Main && member.tool.isEmpty())
            continue;
        const Result<Agent> agent = history.agent(agentIdOf(query.id, member.name));
        if (!agent)
            return agent.error();
        state.kept = state.kept || std::ranges::find(agent->claims, query.call, &Claim::callId) != agent->claims.end();
        for (const OpenCall& open : agent->calls) {
            if (open.call.id == query.call)
                return openState(history, state, open);
        }
    }
    return endedState(history, state, query);
}

} // namespace belay
