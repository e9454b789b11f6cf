#include "app/engine/store/card_seals.h"

#include "app/engine/store/event_chain.h"
#include "models/base/cell.h"
#include "models/base/digest.h"

#include <QCryptographicHash>

namespace belay::store {
namespace {

/// Digests in stored chains depend on this list, so it never changes.
QString cardDigest(const Action& action)
{
    Json checks = Json::array();
    for (const CheckResult& check : action.checks)
        checks.push_back(Json::array({check.name, check.passed}));
    return digestOf(toBytes(Json::array({action.id.text, nameOf(action.kind), action.action, action.description,
                                         action.source, action.params, action.sessionId.text, action.proposedBy,
                                         action.requestedBy, encode(action.editedBy), action.agent, action.guestOwner,
                                         action.digest, checks, action.changeCount, action.summary,
                                         action.replaces.text, action.undoes.text, toIsoText(action.createdAt)})));
}

QString reasonDigest(const ActionRecord& record)
{
    return digestOf(toBytes(Json::array({record.reasonSalt, record.action.reason})));
}

QString detailOf(const Event& event, const char* name)
{
    return stringIn(member(event.details, name));
}

bool isRecovery(const Event& event)
{
    return (event.type == EventType::ActionExecuted || event.type == EventType::ActionUnknown)
        && member(event.details, "recovered") == true;
}

Statement rowsOf(Database& database)
{
    return database.prepare(
        "SELECT record, table_name, row_key FROM changes WHERE action = ? AND change_set = ? ORDER BY position");
}

ChangeSet setOf(const Event& event)
{
    return event.type == EventType::ActionExecuted ? ChangeSet::Written : ChangeSet::Previewed;
}

/// Of the very bytes, so it covers a row's marks and the columns that filters read, too.
QString storedRowsDigest(Database& database, const Event& event)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    Statement row = rowsOf(database);
    row.bindAll(event.actionId.text, nameOf(setOf(event)));
    while (row.next()) {
        for (const int column : {0, 1, 2}) {
            hash.addData(QByteArray::number(row.bytes(column).size()).append(' '));
            hash.addData(row.bytes(column));
        }
    }
    return QString::fromLatin1(hash.result().toHex());
}

std::optional<ActionStatus> statusAfter(const Event& event)
{
    static const std::map<EventType, ActionStatus> statuses{
        {EventType::ActionProposed, ActionStatus::Proposed},   {EventType::ActionApproved, ActionStatus::Approved},
        {EventType::ActionRejected, ActionStatus::Rejected},   {EventType::ActionEdited, ActionStatus::Withdrawn},
        {EventType::ActionWithdrawn, ActionStatus::Withdrawn}, {EventType::ActionExecuted, ActionStatus::Executed},
        {EventType::ActionFailed, ActionStatus::Failed},       {EventType::ActionStale, ActionStatus::Stale},
        {EventType::ActionUnknown, ActionStatus::Unknown},     {EventType::ActionExpired, ActionStatus::Expired}};
    if (event.type == EventType::ActionResolved)
        return enumNamed<ActionStatus>(detailOf(event, "outcome"));
    const auto found = statuses.find(event.type);
    return found == statuses.end() ? std::nullopt : std::optional(found->second);
}

std::optional<CardDecision::Kind> decisionIn(const Event& event)
{
    if (event.type == EventType::ActionApproved)
        return CardDecision::Kind::Approved;
    if (event.type == EventType::ActionRejected)
        return CardDecision::Kind::Rejected;
    return event.type == EventType::ActionEdited ? std::optional(CardDecision::Kind::Edited) : std::nullopt;
}

/// What an action's events say of it.
struct Testimony
{
    std::optional<Event> first; ///< Its proposal, or its recovery if that was lost.
    std::optional<ActionStatus> status;
    std::vector<CardDecision> decisions;
    QString undoneBy;
    qint64 rows = 0;

    void hear(const Event& event)
    {
        if (!first && (event.type == EventType::ActionProposed || isRecovery(event)))
            first = event;
        if (event.type == EventType::ActionUndone && undoneBy.isEmpty())
            undoneBy = detailOf(event, "undone_by");
        // Anyone who can write to the store can add events after a noted head, so they cannot amend what has run.
        if (status == ActionStatus::Executed)
            return;
        if (const Json& count = member(event.details, "rows"); event.details.contains("rows_digest"))
            rows += count.is_number_integer() ? count.get<qint64>() : 0;
        if (const std::optional<ActionStatus> next = statusAfter(event))
            status = next;
        if (const std::optional<CardDecision::Kind> kind = decisionIn(event)) {
            decisions.push_back({*kind, event.actor, event.time});
        } else if (isRecovery(event)) {
            decisions.clear();
            if (const std::optional<Timestamp> at = fromIsoText(detailOf(event, "approved_at")))
                decisions.push_back({CardDecision::Kind::Approved, detailOf(event, "approved_by"), *at});
        }
    }

    /// A card from a store of format 1 kept only its last decision.
    [[nodiscard]] bool confirms(const std::vector<CardDecision>& recorded) const
    {
        const bool isUnsealed = !first->details.contains("card_digest");
        return recorded == decisions
            || (isUnsealed && recorded.size() == 1 && !decisions.empty() && recorded.back() == decisions.back());
    }
};

bool hasRow(Database& database, const char* select, const QString& value)
{
    Statement row = database.prepare(select);
    row.bind(value);
    return row.next();
}

/// Events from a store of format 1 have no digest of the card, but they say most of it.
bool matchesUnsealed(Database& database, const Action& action, const Event& proposal)
{
    QString proposer = proposal.actor;
    if (!action.replaces.isEmpty()) {
        Statement earlier = database.prepare("SELECT record FROM actions WHERE id = ?");
        earlier.bind(action.replaces.text);
        proposer = earlier.next() ? earlier.record<ActionRecord>(0).action.proposedBy : QString();
    }
    return action.proposedBy == proposer && action.requestedBy.isEmpty() && action.editedBy.isEmpty()
        && action.sessionId == proposal.sessionId && action.createdAt == proposal.time
        && action.action == detailOf(proposal, "action") && action.source == detailOf(proposal, "source")
        && action.digest == detailOf(proposal, "digest") && action.replaces.text == detailOf(proposal, "replaces")
        && action.undoes.text == detailOf(proposal, "undoes")
        && (!proposal.details.contains("params") || action.params == proposal.details["params"]);
}

bool matchesProposal(Database& database, const ActionRecord& record, const Event& first)
{
    const Action& action = record.action;
    if (!first.details.contains("card_digest"))
        return matchesUnsealed(database, action, first);
    constexpr auto deletion = "SELECT 1 FROM events WHERE session <> '' AND session = ? AND type = 'session_deleted'";
    return cardDigest(action) == detailOf(first, "card_digest")
        && (reasonDigest(record) == detailOf(first, "reason_digest")
            || (action.reason.isEmpty() && hasRow(database, deletion, action.sessionId.text)));
}

/// Names the part of the action that differs from its events, if any does.
QString alteredPart(Database& database, const Statement& stored)
{
    const auto record = stored.record<ActionRecord>(2);
    const Action& action = record.action;
    Testimony told;
    Statement events = database.prepare(std::string("SELECT ") + eventColumns
                                        + " FROM events WHERE action <> '' AND action = ? ORDER BY seq");
    events.bind(stored.text(0));
    while (events.next())
        told.hear(eventIn(events));

    if (!told.first || action.id.text != stored.text(0) || !matchesProposal(database, record, *told.first))
        return "proposal";
    const ActionStatus status = action.status == ActionStatus::Executing ? ActionStatus::Approved : action.status;
    if (status != told.status || nameOf(action.status) != stored.text(1) || action.undoneBy.text != told.undoneBy)
        return "outcome";
    if (!told.confirms(action.decisions))
        return "decision";
    return stored.integer(3) == told.rows ? QString() : "list of rows";
}

} // namespace

void sealCards(Database& database, Change& change)
{
    for (Event& event : change.events) {
        if (event.details.contains("rows_digest"))
            event.details["stored_rows_digest"] = storedRowsDigest(database, event);
        if (event.type != EventType::ActionProposed && !isRecovery(event))
            continue;
        const ActionRecord& record = *change.records.find(event.actionId);
        event.details["card_digest"] = cardDigest(record.action);
        event.details["reason_digest"] = reasonDigest(record);
    }
}

bool rowsMatch(Database& database, const Event& event)
{
    if (event.details.contains("stored_rows_digest"))
        return storedRowsDigest(database, event) == detailOf(event, "stored_rows_digest");
    Statement row = rowsOf(database);
    row.bindAll(event.actionId.text, nameOf(setOf(event)));
    RowChanges changes;
    while (row.next()) {
        const RowChange& change = changes.emplace_back(row.record<RowChange>(0));
        if (change.table != row.text(1) || keyText(change.key) != row.text(2))
            return false;
    }
    return contentDigest(changes) == detailOf(event, "rows_digest");
}

QString flawInCards(Database& database)
{
    Statement missing = database.prepare(
        "SELECT action FROM events WHERE action <> '' AND action NOT IN (SELECT id FROM actions) LIMIT 1");
    if (missing.next())
        return QString("Action %1 is missing.").arg(missing.text(0));
    Statement stored = database.prepare("SELECT id, status, record, (SELECT count(*) FROM changes WHERE action = id) "
                                        "FROM actions ORDER BY number");
    while (stored.next()) {
        try {
            if (const QString part = alteredPart(database, stored); !part.isEmpty())
                return QString("The %1 of action %2 is not what its events say.").arg(part, stored.text(0));
        } catch (const Failure& failure) {
            return QString("Action %1 cannot be read: %2").arg(stored.text(0), failure.detail);
        }
    }
    return {};
}

} // namespace belay::store
