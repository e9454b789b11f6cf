#include "app/engine/rules/outcomes.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "models/base/codec.h"

namespace belay::rules {

void close(ActionRecord& record, ActionStatus status, const QString& note)
{
    record.action.status = status;
    record.action.note = note;
    record.action.phase = Phase::None;
    record.token.reset();
    record.retryAt.reset();
}

void tellAgent(Draft& draft, const ActionRecord& record, const RowChanges& written, const QString& output)
{
    if (record.agentId.isEmpty())
        return;
    Agent& agent = draft.edit(record.agentId);
    const QString callId = callAwaiting(agent, record.action.id).call.id;
    const Action& action = record.action;
    Json report = reportForModel(record, written);
    if (!output.isEmpty())
        report["output"] = output;
    // To `propose_action` any decision is an answer. Another tool that did not run has failed.
    answerCall(draft, agent, callId, verdictFirst(report), nameOf(action.status)).isError =
        !traitsOf(action.kind).hasRows && action.status != ActionStatus::Executed;
}

void withdraw(Draft& draft, ActionRecord& record, const QString& note)
{
    close(record, ActionStatus::Withdrawn, note);
    draft.log(record.action, EventType::ActionWithdrawn, Severity::Info, note);
    tellAgent(draft, record);
}

void expire(Draft& draft, ActionRecord& record, const QString& note)
{
    close(record, ActionStatus::Expired, note);
    draft.log(record.action, EventType::ActionExpired, Severity::Attention, note);
    tellAgent(draft, record);
}

void markUnknown(Draft& draft, ActionRecord& record, const QString& cause, const QString& output)
{
    const bool lacksReceipts = traitsOf(record.action.kind).hasRows && record.action.guarantee == Guarantee::AtMostOnce;
    close(record, ActionStatus::Unknown,
          cause
              + (lacksReceipts
                     ? " The source keeps no receipts, so Belay cannot tell whether the change was made, and will "
                       "not send it again. Look at the data, then resolve this action."
                     : " Belay cannot tell whether it took effect, and will not send it again. Find out, then "
                       "resolve this action."));
    draft.records().doubts[{record.effect, record.action.id}] = true;
    spendRows(draft, record.action, record.action.changeCount);
    draft.log(record.action, EventType::ActionUnknown, Severity::Danger, cause);
    tellAgent(draft, record, {}, output);
}

void concludeCall(Draft& draft, ActionRecord& record, const execution::Answered& answered)
{
    const bool failed = answered.isError;
    const QString summary = answered.summary.isEmpty() ? QString(failed ? "an error" : "done") : answered.summary;
    close(record, failed ? ActionStatus::Failed : ActionStatus::Executed,
          failed ? QString("It ran and failed: %1.").arg(summary) : QString());
    draft
        .log(record.action, failed ? EventType::ActionFailed : EventType::ActionExecuted,
             failed ? Severity::Attention : Severity::Success, summary)
        .details["approved_by"] = record.action.decidedBy();
    if (record.agentId.isEmpty())
        return;

    Agent& agent = draft.edit(record.agentId);
    const QString edit = record.edited ? QString(failed ? "It ran and failed." : "It ran.")
            + " The operator changed the arguments to " + toText(record.action.params) + ".\n\n"
                                       : QString();
    Message& message =
        answerCall(draft, agent, callAwaiting(agent, record.action.id).call.id, edit + answered.text, summary);
    message.isError = failed;
    message.duration = draft.now() - record.action.decidedAt().value_or(draft.now());
    record.resultSeq = message.seq;
    if (!agent.isGuest() || !answered.result.is_object())
        return;
    message.providerData = answered.result;
    if (record.edited && member(answered.result, "content").is_array())
        message.providerData["content"].push_back({{"type", "text"}, {"text", edit.trimmed()}});
}

void callOff(Draft& draft, ActionRecord& record, const QString& note)
{
    if (record.action.phase == Phase::HandedOver)
        markUnknown(draft, record, note);
    else if (record.action.status != ActionStatus::Executing)
        withdraw(draft, record, note);
    else
        record.cancelled = true;
}

void noteRows(Event& event, const RowChanges& changes)
{
    event.details["rows"] = changes.size();
    event.details["rows_digest"] = contentDigest(changes);
}

Json reportForModel(const ActionRecord& record, const RowChanges& changes)
{
    constexpr qsizetype maxBytes = 32 * kibibyte;
    Json rows = Json::array();
    qsizetype bytes = 0;
    for (const RowChange& whole : changes) {
        const RowChange change = withoutHiddenColumns(whole);
        Json row = {{"table", change.table},
                    {"op", nameOf(change.op)},
                    {"key", change.key},
                    {"before", change.before},
                    {"after", change.after}};
        bytes += toBytes(row).size();
        if (std::ssize(rows) == rowsInReport || bytes > maxBytes)
            break;
        rows.push_back(std::move(row));
    }

    const Action& action = record.action;
    Json report = {{"id", action.id.text},       {"status", nameOf(action.status)},
                   {"action", action.action},    {"params", action.params},
                   {"summary", action.summary},  {"note", action.note},
                   {"edited", record.edited},    {"decided_by", action.decidedBy()},
                   {"changes", std::move(rows)}, {"change_count", action.changeCount}};
    if (!action.replacedBy.isEmpty())
        report["replaced_by"] = action.replacedBy.text;
    // The model wrote the text itself, and two copies of the file would only fill its context.
    if (traitsOf(action.kind).writesFile) {
        report.erase("changes");
        if (!record.edited)
            report.erase("params");
    }
    return report;
}

QString verdictFirst(const Json& report)
{
    const QStringList first{"status", "id", "change_count", "edited", "replaced_by", "summary", "note"};
    const QStringList last{"result", "output", "changes", "params"};
    QStringList keys = first;
    for (const auto& item : report.items()) {
        if (const QString key = exactText(item.key()); !first.contains(key) && !last.contains(key))
            keys << key;
    }
    QStringList members;
    for (const QString& key : keys + last) {
        if (const auto value = report.find(key.toStdString()); value != report.end())
            members << toText(key) + ':' + toText(*value);
    }
    return '{' + members.join(',') + '}';
}

} // namespace belay::rules
