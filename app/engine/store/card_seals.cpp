#include "app/engine/store/card_seals.h"

#include "app/engine/rules/retention.h"
#include "app/engine/store/event_chain.h"
#include "app/engine/store/rows_digest.h"
#include "app/engine/store/stored.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/digest.h"

namespace belay::store {
namespace {

/// Digests in stored chains depend on this list, so it never changes. It holds nothing that an erasure blanks.
QString cardDigest(const Action& action)
{
    Json checks = Json::array();
    for (const CheckResult& check : action.checks)
        checks.push_back(Json::array({check.name, check.passed}));
    return digestOf(toBytes(Json::array({action.id.text,
                                         nameOf(action.kind),
                                         action.action,
                                         action.description,
                                         action.source,
                                         action.undoes.isEmpty() ? Json() : action.params,
                                         action.sessionId.text,
                                         action.proposedBy,
                                         action.requestedBy,
                                         encode(action.editedBy),
                                         action.agent,
                                         action.guestOwner,
                                         action.digest,
                                         checks,
                                         action.changeCount,
                                         action.summary,
                                         action.replaces.text,
                                         action.undoes.text,
                                         toIsoText(action.createdAt),
                                         encode(action.concerns),
                                         action.leftOut})));
}

QString reasonDigest(const ActionRecord& record)
{
    const Action& action = record.action;
    return digestOf(
        toBytes(Json::array({record.reasonSalt, action.reason, action.title, action.titleBy, action.request})));
}

/// What goes only with the card's own erasure, and not with its session.
QString wordingDigest(const Action& action)
{
    return digestOf(toBytes(Json::array({action.computedTitle, encode(action.edits), action.params})));
}

QString commentsDigest(const ActionRecord& record)
{
    return digestOf(toBytes(Json::array({record.reasonSalt, encode(record.action.comments)})));
}

bool hasNoWords(const Action& action)
{
    return action.reason.isEmpty() && action.request.isEmpty() && action.titleBy.isEmpty()
        && action.title == action.computedTitle;
}

bool hasNoValues(const ActionRecord& record)
{
    ActionRecord blank = record;
    rules::eraseValues(blank);
    return stored(blank) == stored(record);
}

/// These change while a card is open, so each event that moves it on has them as they then are.
QString remarksDigest(const Action& action)
{
    return digestOf(toBytes(Json::array({encode(action.remarks), action.note})));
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

ChangeSet setOf(const Event& event)
{
    return event.type == EventType::ActionExecuted ? ChangeSet::Written : ChangeSet::Previewed;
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
    Json approvals = Json::array(); ///< Null once it was recovered, since that keeps no votes.
    QString undoneBy;
    QString remarks;  ///< Their digest when it got its status. Empty in a store of format 1.
    QString comments; ///< Their latest digest. Empty if there have been none.
    qint64 rows = 0;
    std::optional<Timestamp> rowsRemovedAt;
    bool isErased = false;

    void hear(const Event& event)
    {
        isErased = isErased || event.type == EventType::ActionErased;
        if (!rowsRemovedAt && (isErased || event.type == EventType::RowsRemoved))
            rowsRemovedAt = event.time;
        if (event.details.contains("comments_digest"))
            comments = detailOf(event, "comments_digest");
        if (!first && (event.type == EventType::ActionProposed || isRecovery(event)))
            first = event;
        if (event.type == EventType::ActionUndone && undoneBy.isEmpty())
            undoneBy = detailOf(event, "undone_by");
        // Anyone who can write to the store can add events after a noted head, so they cannot amend what has run.
        if (status == ActionStatus::Executed)
            return;
        if (const Json& count = member(event.details, "rows"); event.details.contains("rows_digest"))
            rows += count.is_number_integer() ? count.get<qint64>() : 0;
        if (const std::optional<ActionStatus> next = statusAfter(event)) {
            status = next;
            remarks = detailOf(event, "remarks_digest");
        }
        if (event.details.contains("approvals"))
            approvals = event.details["approvals"];
        if (const std::optional<CardDecision::Kind> kind = decisionIn(event)) {
            decisions.push_back({*kind, event.actor, event.time});
        } else if (isRecovery(event)) {
            decisions.clear();
            approvals = nullptr;
            if (const std::optional<Timestamp> at = fromIsoText(detailOf(event, "approved_at")))
                decisions.push_back({CardDecision::Kind::Approved, detailOf(event, "approved_by"), *at});
        }
    }

    [[nodiscard]] bool confirms(const std::vector<Approval>& recorded) const
    {
        const auto told = decode<std::vector<Approval>>(approvals);
        return approvals.is_null() || (told && encode(*told) == encode(recorded));
    }

    /// A card from a store of format 1 kept only its last decision.
    [[nodiscard]] bool confirms(const std::vector<CardDecision>& recorded) const
    {
        const bool isUnsealed = !first->details.contains("card_digest");
        return recorded == decisions
            || (isUnsealed && recorded.size() == 1 && !decisions.empty() && recorded.back() == decisions.back());
    }
};

Testimony testimonyOn(AuditReader& audit, const QString& action)
{
    Testimony told;
    audit.eachEventOf(action, [&told](const StoredEvent& row) { told.hear(eventOf(row)); });
    return told;
}

/// Events from a store of format 1 have no digest of the card, but they say most of it.
bool matchesUnsealed(AuditReader& audit, const Action& action, const Event& proposal)
{
    QString proposer = proposal.actor;
    if (!action.replaces.isEmpty()) {
        const std::optional<ActionRecord> earlier = audit.findAction(action.replaces);
        proposer = earlier ? earlier->action.proposedBy : QString();
    }
    return action.proposedBy == proposer && action.requestedBy.isEmpty() && action.editedBy.isEmpty()
        && action.title.isEmpty() && action.computedTitle.isEmpty() && action.request.isEmpty() && action.edits.empty()
        && action.sessionId == proposal.sessionId && action.createdAt == proposal.time
        && action.action == detailOf(proposal, "action") && action.source == detailOf(proposal, "source")
        && action.digest == detailOf(proposal, "digest") && action.replaces.text == detailOf(proposal, "replaces")
        && action.undoes.text == detailOf(proposal, "undoes")
        && (action.erased || !proposal.details.contains("params") || action.params == proposal.details["params"]);
}

bool matchesProposal(AuditReader& audit, const ActionRecord& record, const Event& first)
{
    const Action& action = record.action;
    if (!first.details.contains("card_digest"))
        return matchesUnsealed(audit, action, first);
    if (cardDigest(action) != detailOf(first, "card_digest"))
        return false;
    return action.erased
        || (wordingDigest(action) == detailOf(first, "wording_digest")
            && (reasonDigest(record) == detailOf(first, "reason_digest")
                || (hasNoWords(action) && audit.wasDeleted(action.sessionId))));
}

/// Names the part of the action that differs from its events, if any does.
QString alteredPart(AuditReader& audit, const StoredAction& kept)
{
    const auto record = readRecord<ActionRecord>(kept.record);
    const Action& action = record.action;
    const Testimony told = testimonyOn(audit, kept.id);

    if (action.erased != told.isErased || action.rowsRemovedAt != told.rowsRemovedAt
        || (action.erased && !hasNoValues(record)))
        return "erasure";
    if (!told.first || action.id.text != kept.id || !matchesProposal(audit, record, *told.first))
        return "proposal";
    const ActionStatus status = action.status == ActionStatus::Executing ? ActionStatus::Approved : action.status;
    if (status != told.status || nameOf(action.status) != kept.status || action.undoneBy.text != told.undoneBy)
        return "outcome";
    if (!told.confirms(action.decisions) || !told.confirms(action.approvals))
        return "decision";
    if (kept.rows != (told.rowsRemovedAt ? 0 : told.rows))
        return "list of rows";
    if (action.erased)
        return {};
    // Deleting a session takes some of them away, and the salt with them.
    const bool keepsComments =
        told.comments.isEmpty() ? action.comments.empty() : told.comments == commentsDigest(record);
    if (!keepsComments && !(record.reasonSalt.isEmpty() && audit.wasDeleted(action.sessionId)))
        return "discussion";
    const bool hasEnded = status != ActionStatus::Proposed && status != ActionStatus::Approved;
    if (hasEnded && !told.remarks.isEmpty() && told.remarks != remarksDigest(action))
        return "note";
    return {};
}

} // namespace

void sealCards(Change& change, const std::vector<StoredChanges>& rows)
{
    std::map<std::pair<ActionId, ChangeSet>, Json> seals;
    for (const StoredChanges& kept : rows) {
        RowsDigest digest;
        for (const StoredChange& row : kept.rows)
            digest.add(row);
        seals[{kept.action, kept.set}] = digest.seals();
    }
    for (const ActionRows& given : change.rows) {
        if (given.ahead)
            seals[{given.action, given.set}] = given.ahead->seals;
    }
    for (Event& event : change.events) {
        if (event.details.contains("rows_digest"))
            event.details.update(seals.at({event.actionId, setOf(event)}));
        if (!statusAfter(event) && event.type != EventType::ActionCommented)
            continue;
        const ActionRecord& record = *change.records.find(event.actionId);
        if (!record.action.comments.empty())
            event.details["comments_digest"] = commentsDigest(record);
        event.details["remarks_digest"] = remarksDigest(record.action);
        if (event.type != EventType::ActionProposed && !isRecovery(event))
            continue;
        event.details["card_digest"] = cardDigest(record.action);
        event.details["wording_digest"] = wordingDigest(record.action);
        event.details["reason_digest"] = reasonDigest(record);
    }
}

bool rowsMatch(AuditReader& audit, const Event& event)
{
    // In format 1 only their content had a digest.
    const bool isSealed = event.details.contains("stored_rows_digest");
    RowsDigest digest;
    RowChanges changes;
    bool areFiledRight = true;
    audit.eachRowOf(event.actionId, setOf(event), [&](const StoredChange& row) {
        digest.add(row);
        if (isSealed)
            return;
        const RowChange& change = changes.emplace_back(readRecord<RowChange>(row.record));
        areFiledRight = areFiledRight && change.table.toUtf8() == row.table && keyText(change.key).toUtf8() == row.key;
    });
    const bool areIntact = isSealed ? digest.text() == detailOf(event, "stored_rows_digest")
                                    : areFiledRight && contentDigest(changes) == detailOf(event, "rows_digest");
    if (areIntact && digest.ofContexts() == detailOf(event, "contexts_digest"))
        return true;

    const Testimony told = testimonyOn(audit, event.actionId.text);
    if (digest.isEmpty())
        return told.rowsRemovedAt.has_value();
    const bool needsNoContexts = setOf(event) == ChangeSet::Previewed && told.status && !isOpen(*told.status);
    return areIntact && needsNoContexts && digest.ofContexts().isEmpty();
}

QString flawInCards(AuditReader& audit)
{
    if (const ActionId missing = audit.missingAction(); !missing.isEmpty())
        return QString("Action %1 is missing.").arg(missing.text);
    QString flaw;
    audit.eachAction([&](const StoredAction& kept) {
        try {
            if (const QString part = alteredPart(audit, kept); !part.isEmpty())
                flaw = QString("The %1 of action %2 is not what its events say.").arg(part, kept.id);
        } catch (const Failure& failure) {
            if (failure.verdict)
                throw;
            flaw = QString("Action %1 cannot be read: %2").arg(kept.id, failure.detail);
        }
        return flaw.isEmpty();
    });
    return flaw;
}

} // namespace belay::store
