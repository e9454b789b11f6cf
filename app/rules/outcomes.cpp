#include "app/rules/outcomes.h"

#include "app/rules/turns.h"
#include "models/domain/codec.h"

namespace belay::rules {

void close(ActionRecord& record, ActionStatus status, const QString& note)
{
    record.action.status = status;
    record.action.note = note;
    record.action.held = false;
    record.token.reset();
    record.retryAt.reset();
}

void tellAgent(Draft& draft, const ActionRecord& record, const RowChanges& written)
{
    if (record.agentId.isEmpty())
        return;
    Agent& agent = draft.edit(record.agentId);
    const QString callId = callAwaiting(agent, record.action.id).call.id;
    answerCall(draft, agent, callId, reportForModel(record, written), nameOf(record.action.status));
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

void noteRows(Event& event, const RowChanges& changes)
{
    event.details["rows"] = changes.size();
    event.details["rows_digest"] = contentDigest(changes);
}

QString reportForModel(const ActionRecord& record, const RowChanges& changes)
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
                   {"edited", record.edited},    {"decided_by", action.decidedBy},
                   {"changes", std::move(rows)}, {"change_count", action.changeCount}};
    if (!action.replacedBy.isEmpty())
        report["replaced_by"] = action.replacedBy.text;
    return toText(report);
}

} // namespace belay::rules
