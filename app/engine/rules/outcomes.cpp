#include "app/engine/rules/outcomes.h"

#include "app/engine/rules/budget.h"
#include "app/engine/rules/calls.h"
#include "app/engine/rules/reports.h"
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

QString auditedPartOf(const QString& trouble, const Action& action)
{
    const qsizetype end = traitsOf(action.kind).hasRows ? trouble.indexOf(". ") : -1;
    return end < 0 ? trouble : trouble.left(end + 1);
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
    draft.log(record.action, EventType::ActionUnknown, Severity::Danger, auditedPartOf(cause, record.action));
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
    QString edit = record.edited ? QString(failed ? "It ran and failed." : "It ran.")
            + " The operator changed the arguments to " + toText(record.action.params) + ".\n\n"
                                 : QString();
    for (const Comment& comment : record.action.comments) {
        if (comment.kind == Comment::Kind::Approval)
            edit += QString("%1 approved it with the note %2.\n\n").arg(comment.by, toText(comment.text));
    }
    Message& message =
        answerCall(draft, agent, callAwaiting(agent, record.action.id).call.id, edit + answered.text, summary);
    message.isError = failed;
    message.duration = draft.now() - record.action.decidedAt().value_or(draft.now());
    record.resultSeq = message.seq;
    if (!agent.isGuest() || !answered.result.is_object())
        return;
    message.providerData = answered.result;
    if (!edit.isEmpty() && member(answered.result, "content").is_array())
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

void noteRows(Event& event, const RowSet& rows)
{
    event.details["rows"] = rows.count;
    event.details["rows_digest"] = rows.digest;
}

} // namespace belay::rules
