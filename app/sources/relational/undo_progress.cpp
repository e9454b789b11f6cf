#include "app/sources/relational/undo_progress.h"

#include "app/sources/relational/forecast.h"
#include "app/sources/relational/values.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::relational {
namespace {

/// Within one transaction, a trigger that holds on to such a time cannot be told from one that stamps it anew.
bool isTimeOfCreation(const QString& column)
{
    static const QRegularExpression creation("creat|inserted", QRegularExpression::CaseInsensitiveOption);
    return column.contains(creation);
}

/// Whether the cell is the present, or differs from `wanted` only in times that are, as a period's start does.
bool isRestamped(const Json& cell, const Json& wanted, const Circumstances& now)
{
    const auto isPresent = [&now](const std::optional<Moment>& moment) {
        return moment && moment->isBetween(now.start, now.end, now.zone);
    };
    return isPresent(momentIn(cell))
        || std::ranges::equal(piecesOf(cell), piecesOf(wanted), [&](const Piece& piece, const Piece& old) {
               return piece.text == old.text || isPresent(piece.moment);
           });
}

} // namespace

UndoProgress::UndoProgress(const Job& job, const RowChanges& written) : m_job(job), m_now(job.session.circumstances())
{
    const Layout& layout = job.session.layout();
    for (const RowChange& change : written) {
        const bool isAdded = change.indirect && change.op == RowOperation::Insert;
        (isAdded ? m_onlyAddedTo : m_changedByAction).insert(layout.relation(change.table));
        m_hidden[change.table] << change.hidden;
        m_hidden[change.table].removeDuplicates();
        for (const QString& column : change.leftToTriggers)
            m_leftToTriggers[change.table].insert(column);
    }
    std::erase_if(m_onlyAddedTo, [this](const Relation* table) { return !table || m_changedByAction.contains(table); });
    std::ranges::copy_if(m_onlyAddedTo, std::inserter(m_ledgers, m_ledgers.end()),
                         [&layout](const Relation* table) { return insertsMoveTotals(*table, layout); });

    std::vector<const RowChange*> sought;
    for (const RowChange& change : written) {
        if (const Relation* table = layout.relation(change.table); m_onlyAddedTo.contains(table)) {
            m_added.emplace(Name(table, rowIdentity(*table, change.after)), &change);
        } else if (change.op == RowOperation::Delete) {
            add(goalFor(job, m_now, change, {}));
            m_restoredInto.insert(change.table);
        } else {
            sought.push_back(&change);
        }
    }
    addLocated(sought);
    // A later time is kept, so an action that wrote nothing but times may have nothing left to take back.
    if (std::ranges::none_of(rows, [this](const Pursuit& row) { return due(row).has_value(); })) {
        for (const Pursuit& row : rows)
            refuseIfOvertaken(row);
    }
}

Pursuit& UndoProgress::add(Goal goal)
{
    Pursuit& row = rows.emplace_back(Pursuit{std::move(goal)});
    if (!row.now.cells.is_null())
        m_byAddress[{row.table, row.now.address}] = &row;
    return row;
}

void UndoProgress::addLocated(const std::vector<const RowChange*>& written)
{
    std::map<QString, std::vector<const RowChange*>> byTable;
    for (const RowChange* change : written)
        byTable[change->table].push_back(change);
    for (const auto& [name, changes] : byTable) {
        const Relation& table = tableFor(*changes.front(), m_job.session.layout());
        std::vector<StoredRow> stored = locate(m_job.session, table, changes);
        for (std::size_t index = 0; index < changes.size(); ++index) {
            // What a trigger made and somebody has since removed, such as a job in a queue, is gone as it should be.
            const bool isGone =
                stored[index].cells.is_null() && changes[index]->indirect && changes[index]->op == RowOperation::Insert;
            if (!isGone && !m_byAddress.contains({&table, stored[index].address}))
                add(goalFor(m_job, m_now, *changes[index], std::move(stored[index])));
        }
    }
}

void UndoProgress::addRowsOfTriggers()
{
    std::vector<const RowChange*> sought;
    for (const auto& [name, change] : m_added) {
        if (!isLog(*name.first))
            sought.push_back(change);
    }
    std::erase_if(m_added, [this](const auto& entry) { return !isLog(*entry.first.first); });
    addLocated(sought);
}

bool UndoProgress::onlyGrows(const Relation& table) const
{
    return m_grownByUndo.contains(&table) && !m_changedByAction.contains(&table) && !m_changedByUndo.contains(&table);
}

/// A table to which both the action and its undo only add rows through triggers. What the undo's triggers add to any
/// other, such as a second invoice for an order that is paid again, is a row too many.
bool UndoProgress::isLog(const Relation& table) const
{
    return onlyGrows(table) && (m_onlyAddedTo.contains(&table) || m_appendOnly.contains(&table))
        && !m_ledgers.contains(&table);
}

bool UndoProgress::takeForLog(const Relation& table)
{
    const bool holdsCompanions = std::ranges::any_of(
        table.foreignKeys, [this](const ForeignKey& key) { return m_restoredInto.contains(key.parent); });
    return onlyGrows(table) && !holdsCompanions && !m_ledgers.contains(&table) && m_appendOnly.insert(&table).second;
}

/// For an old row that a trigger or a cascade has touched.
Pursuit& UndoProgress::track(const CapturedRow& captured)
{
    const RowChange& change = captured.change;
    const Relation& table = tableFor(change, m_job.session.layout());
    if (const auto known = m_byAddress.find({&table, captured.oldAddress}); known != m_byAddress.end())
        return *known->second;
    const StoredRow stored{captured.oldAddress, change.key, change.before};
    if (const auto added = m_added.extract({&table, rowIdentity(table, change.before)}))
        return add(goalFor(m_job, m_now, *added.mapped(), stored));
    Goal goal{&table, change, Goal::Turn::Side, stored, stored, storedPart(table, change.before), change.columns};
    goal.written.after = nullptr;
    // A foreign key that cascades back must not carry off a row that the action never touched.
    for (const QString& column :
         change.op == RowOperation::Update ? m_leftToTriggers[change.table] : std::set<QString>()) {
        if (!table.isReference(column) && !table.key.contains(column))
            goal.wanted.erase(column.toStdString());
    }
    return add(std::move(goal));
}

void UndoProgress::absorb(std::vector<CapturedRow> captured)
{
    std::vector<std::pair<Pursuit*, CapturedRow*>> moves;
    std::vector<CapturedRow*> inserted;
    for (CapturedRow& row : captured) {
        const bool isInsert = row.change.op == RowOperation::Insert;
        const Relation* table = m_job.session.layout().relation(row.change.table);
        (isInsert && row.change.indirect ? m_grownByUndo : m_changedByUndo).insert(table);
        m_hidden[row.change.table] << row.change.hidden;
        m_hidden[row.change.table].removeDuplicates();
        if (isInsert)
            inserted.push_back(&row);
        else
            moves.emplace_back(&track(row), &row);
    }
    // One row may take the address that another has left.
    for (const auto& [row, move] : moves)
        m_byAddress.erase({row->table, row->now.address});
    for (const auto& [row, move] : moves) {
        row->now = {move->newAddress, keyAfter(move->change), move->change.after};
        row->knownDue.reset();
        if (!row->now.cells.is_null())
            m_byAddress[{row->table, row->now.address}] = row;
    }
    adoptNewRows(inserted);
    m_now = m_job.session.circumstances();
}

/// A new row is the missing one with its key. Failing that, one that Belay wrote and a trigger has rewritten is one of
/// those that it meant to write. Any other is a row too many.
void UndoProgress::adoptNewRows(const std::vector<CapturedRow*>& inserted)
{
    if (inserted.empty())
        return;
    std::multimap<Name, Pursuit*> missing;
    for (Pursuit& row : rows) {
        if (row.now.cells.is_null() && !row.wanted.is_null())
            missing.emplace(Name(row.table, rowIdentity(*row.table, row.wanted)), &row);
    }
    const auto place = [this](Pursuit& row, const CapturedRow& found) {
        row.now = {found.newAddress, found.change.key, found.change.after};
        row.knownDue.reset();
        m_byAddress[{row.table, row.now.address}] = &row;
    };
    std::vector<CapturedRow*> strangers;
    for (CapturedRow* found : inserted) {
        const Relation& table = tableFor(found->change, m_job.session.layout());
        if (const auto match = missing.extract({&table, rowIdentity(table, found->change.after)}))
            place(*match.mapped(), *found);
        else
            strangers.push_back(found);
    }
    std::map<const Relation*, std::deque<Pursuit*>> meant;
    for (Pursuit& row : rows) {
        if (row.now.cells.is_null() && !row.wanted.is_null() && row.writes > 0)
            meant[row.table].push_back(&row);
    }
    for (const CapturedRow* found : strangers) {
        const Relation* table = m_job.session.layout().relation(found->change.table);
        if (std::deque<Pursuit*>& waiting = meant[table]; !found->change.indirect && !waiting.empty()) {
            place(*waiting.front(), *found);
            waiting.pop_front();
        } else {
            place(add({table, found->change, Goal::Turn::Added}), *found);
        }
    }
}

QStringList UndoProgress::dueColumns(const Pursuit& row) const
{
    if (!row.interim.is_null())
        return columnsOffGoal(row);
    if (!row.knownDue || row.knownDue->first != row.writes)
        row.knownDue.emplace(row.writes, columnsOffGoal(row));
    return row.knownDue->second;
}

QStringList UndoProgress::columnsOffGoal(const Pursuit& row) const
{
    const Json& next = row.interim.is_null() ? row.wanted : row.interim;
    QStringList columns;
    for (const auto& item : next.items()) {
        const Json& cell = member(row.now.cells, item.key().c_str());
        if (!row.now.cells.is_null() && sameValue(cell, item.value()))
            continue;
        const QString column = exactText(item.key());
        if (!row.now.cells.is_null() && row.interim.is_null()) {
            if (row.shifted.contains(column) && sameNumber(cell, item.value()))
                continue;
            // A trigger that has stamped the row would only do so again.
            const bool isUntouched = sameValue(cell, cellAt(row.start.cells, column));
            const bool isSettled = (row.writes > 1 && !isTimeOfCreation(column))
                || (row.stamps.contains(column) && (row.writes > 0 || !isUntouched));
            if (isSettled && isRestamped(cell, item.value(), m_now))
                continue;
            if ((row.writes > 0 || !isUntouched) && row.table->isAmong(m_job.ignored, column))
                continue;
        }
        columns << column;
    }
    return columns;
}

std::optional<RowOperation> UndoProgress::due(const Pursuit& row) const
{
    if (row.now.cells.is_null())
        return row.wanted.is_null() ? std::nullopt : std::optional(RowOperation::Insert);
    if (row.wanted.is_null() && row.interim.is_null())
        return isLog(*row.table) ? std::nullopt : std::optional(RowOperation::Delete);
    return dueColumns(row).isEmpty() ? std::nullopt : std::optional(RowOperation::Update);
}

RowChanges UndoProgress::changes() const
{
    RowChanges changes;
    for (const Pursuit& row : rows) {
        const bool isNew = row.start.cells.is_null();
        if (isNew ? row.now.cells.is_null() : row.start.cells == row.now.cells && row.writes == 0)
            continue;
        RowChange change{.table = row.table->name,
                         .op = isNew                   ? RowOperation::Insert
                             : row.now.cells.is_null() ? RowOperation::Delete
                                                       : RowOperation::Update,
                         .key = isNew ? row.now.key : row.start.key,
                         .before = row.start.cells,
                         .after = row.now.cells,
                         .columns = row.table->columnNames(),
                         .hidden = row.table->hiddenColumns() + m_hidden.at(row.table->name)};
        change.hidden.removeDuplicates();
        change.indirect = row.turn != Goal::Turn::Own && (row.writes == 0 || change.op == RowOperation::Update);
        for (const QString& name : isNew ? namesIn(change.key) : QStringList()) {
            if (!row.table->column(name))
                change.generated << name;
        }
        changes.push_back(std::move(change));
    }
    std::ranges::stable_sort(changes, {},
                             [](const RowChange& change) { return std::tie(change.indirect, change.table); });
    return changes;
}

} // namespace belay::relational
