#include "app/engine/rules/duplicates.h"

#include "app/engine/rules/own_rows.h"
#include "models/base/cell.h"
#include "models/base/digest.h"

namespace belay::rules {
namespace {

constexpr std::chrono::hours duplicateWindow{24};

/// A number counts by how far it moves, since a second payment starts from the balance that the first one left.
QString movementOf(const RowChange& change)
{
    Json cells = Json::object();
    for (const QString& column : changedColumns(change)) {
        if (change.generated.contains(column))
            continue;
        const Json& after = cellAt(change.after, column);
        const std::optional<double> from = cellNumber(cellAt(change.before, column));
        const std::optional<double> to = cellNumber(after);
        cells[column.toStdString()] = from && to ? Json::array({QString::number(*to - *from, 'f', 6)}) : after;
    }
    const Json key = change.op == RowOperation::Insert ? Json() : change.key;
    return digestOf(toBytes(Json::array({change.table, nameOf(change.op), key, cells})));
}

bool haveOneProposer(const ActionRecord& one, const ActionRecord& other)
{
    const QString client = ownerOf(one.action);
    return one.party.has_value() == other.party.has_value() && client == ownerOf(other.action)
        && (!client.isEmpty() || one.action.sessionId == other.action.sessionId);
}

void flagOpenTwin(ActionRecord& record, const ActionId& twin)
{
    record.likeness.flaggedOpen = true;
    record.action.remarks.prepend(QString("Possible duplicate: %1 was proposed to do the same.").arg(twin.text));
}

void flagRunTwin(ActionRecord& record, const ActionRecord& twin)
{
    record.likeness.flaggedRun = true;
    record.needsPerson = record.needsPerson || twin.recovered;
    record.action.remarks.prepend(
        QString("Possible duplicate: %1 did the same, and has been executed.").arg(twin.action.id.text));
}

} // namespace

QByteArray movementsOf(const RowChanges& changes)
{
    QByteArrayList rows;
    forEachOwnRow(changes, [&rows](const RowChange& change) { rows << movementOf(change).toLatin1(); });
    std::ranges::sort(rows);
    return rows.join();
}

Likeness likenessOf(const Action& action, const QByteArray& movements)
{
    // A coding agent runs its own calls, and repeats them all day. An action has at most one undo anyway.
    if (traitsOf(action.kind).runsAtItsAgent || !action.undoes.isEmpty())
        return {};
    return {digestOf(toBytes(Json::array({action.action, action.source, action.params}))),
            traitsOf(action.kind).hasRows && !movements.isEmpty() ? digestOf(action.source.toUtf8() + movements)
                                                                  : QString()};
}

const ActionRecord* cardRepeatedBy(Draft& draft, const ReviewedProposal& proposal, const ActionRecord& origin,
                                   const ActionId& except)
{
    const Likeness likeness{proposal.likeness.request};
    for (const ActionRecord* record : draft.records().actionsLike(likeness)) {
        const Action& action = record->action;
        // Calls that a rule allows may well be meant to run side by side.
        const bool waits =
            traitsOf(action.kind).hasRows ? isOpen(action.status) : action.status == ActionStatus::Proposed;
        if (waits && action.id != except && action.definition == proposal.definition
            && haveOneProposer(*record, origin)) {
            draft.log(action, EventType::ProposalRepeated, Severity::Info, "already has this card").actor =
                origin.action.proposedBy;
            return record;
        }
    }
    return nullptr;
}

ActionId flagDuplicates(Draft& draft, ActionRecord& record)
{
    const ActionRecord* run = nullptr;
    ActionId open;
    for (const ActionRecord* twin : draft.records().actionsLike(record.likeness)) {
        if (twin->ranAt && draft.now() < *twin->ranAt + duplicateWindow && twin->action.undoneBy.isEmpty())
            run = twin;
        if (twin == &record || !isOpen(twin->action.status))
            continue;
        if (open.isEmpty())
            open = twin->action.id;
        // Either may be decided first.
        if (twin->action.status == ActionStatus::Proposed && !twin->likeness.flaggedOpen)
            flagOpenTwin(draft.edit(twin->action.id), record.action.id);
    }
    if (!open.isEmpty())
        flagOpenTwin(record, open);
    if (run)
        flagRunTwin(record, *run);
    return run && open.isEmpty() ? run->action.id : open;
}

void noteRuns(Draft& draft)
{
    // The cards that this adds to the change are open, so the loop passes over them.
    for (auto& [id, record] : draft.records().actions) {
        const ActionRecord* before = draft.records().below->find(id);
        if (record.action.status != ActionStatus::Executed
            || (before && before->action.status == ActionStatus::Executed))
            continue;
        record.ranAt = draft.now();
        for (const ActionRecord* twin : draft.records().actionsLike(record.likeness)) {
            const bool waits = twin->action.status == ActionStatus::Proposed || isHeld(twin->action.phase);
            if (waits && !twin->likeness.flaggedRun)
                flagRunTwin(draft.edit(twin->action.id), record);
        }
    }
}

} // namespace belay::rules
