#include "app/sources/relational/undo.h"

#include "app/sources/relational/receipt_rows.h"
#include "app/sources/relational/undo_progress.h"
#include "app/sources/relational/values.h"
#include "models/base/cell.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// Past this, a trigger or a cascade evidently insists on its own values.
constexpr int mostWritesOfOneRow = 6;

using Batch = std::span<Pursuit* const>;

/// A value that no other row is likely to have, for a unique column that cannot be NULL for a moment.
Json spareValue(const Json& cell, qint64 number)
{
    constexpr qint64 pastMostPositions = 20'000;
    if (cell.is_number_integer())
        return cell.get<qint64>() < pastMostPositions ? pastMostPositions + number : 1'500'000'000 + number;
    return cell.is_string() ? Json(QString("~%1").arg(number)) : cell;
}

/// Whether Belay wrote the row because a trigger or a cascade did not do so, or did too much.
bool isCorrected(const Pursuit& row)
{
    return row.turn != Goal::Turn::Own && row.writes > 0 && row.start.cells.is_null() == row.now.cells.is_null();
}

/// No one order suits every mix of keys, unique values, cascades and triggers. So it writes what can be written, in
/// batches, and goes round again for what was refused or has since been moved off its goal.
class Restorer
{
public:
    Restorer(const Job& job, const RowChanges& written)
        : m_job(job),
          m_session(job.session),
          m_maxRows(job.maxRows + static_cast<int>(written.size())),
          m_progress(job, written)
    { }

    Preview run()
    {
        do {
            m_session.defer();
            while (advance(Goal::Turn::Added) || loosen()) { }
            if (isAnyDue())
                refuseFirstDue();
            settle();
        } while (isAnyDue());
        RowChanges changes = m_progress.changes();
        proveShifts(changes);
        return {.changes = std::move(changes), .divisible = std::ranges::none_of(m_progress.rows, isCorrected)};
    }

    using Columns = std::set<std::pair<QString, QString>>;
    Columns setByHand;

private:
    [[nodiscard]] bool isAnyDue() const
    {
        return std::ranges::any_of(m_progress.rows,
                                   [this](const Pursuit& row) { return m_progress.due(row).has_value(); });
    }

    /// Writes something in the earliest turn that has anything to write, up to `last`. False if none has.
    bool advance(Goal::Turn last)
    {
        for (const Goal::Turn turn : {Goal::Turn::Own, Goal::Turn::Side, Goal::Turn::Added}) {
            if (turn == Goal::Turn::Added && turn <= last)
                m_progress.addRowsOfTriggers();
            if (turn <= last && (goRound(turn, false) || goRound(turn, true)))
                return true;
        }
        return false;
    }

    bool goRound(Goal::Turn turn, bool splitting)
    {
        if (std::ssize(m_progress.rows) > 2 * qsizetype{m_maxRows})
            refuseRowCount(m_job.maxRows);
        // A chain, such as keys that were each raised by one, gives way from one of its ends.
        m_backwards = m_backwards != splitting;
        bool progressed = false;
        for (const RowOperation operation : {RowOperation::Delete, RowOperation::Insert, RowOperation::Update}) {
            for (auto& [shape, rows] : dueBatches(turn, operation, splitting)) {
                if (m_backwards && splitting)
                    std::ranges::reverse(rows);
                progressed = attempt(rows, operation, shape.second, splitting) || progressed;
            }
        }
        return progressed;
    }

    /// What the rows that Belay has yet to write refer to. Deleting one of those now could cascade to them.
    [[nodiscard]] std::set<std::pair<QString, QString>> neededRows(bool onlyByStaying) const
    {
        std::set<std::pair<QString, QString>> needed;
        for (const Pursuit& row : m_progress.rows) {
            const bool stays = !row.wanted.is_null();
            if (row.now.cells.is_null() || !(stays || (row.turn == Goal::Turn::Own && !onlyByStaying)))
                continue;
            for (const ForeignKey& key : row.table->foreignKeys) {
                if (!stays || identityOf(row.now.cells, key.from) != identityOf(row.wanted, key.from))
                    needed.emplace(key.parent, identityOf(row.now.cells, key.from));
            }
        }
        return needed;
    }

    std::map<std::pair<QString, QStringList>, std::vector<Pursuit*>> dueBatches(Goal::Turn turn, RowOperation operation,
                                                                                bool splitting)
    {
        const auto needed =
            operation == RowOperation::Delete && !m_isLoosened ? neededRows(splitting) : decltype(neededRows(true))();
        std::map<std::pair<QString, QStringList>, std::vector<Pursuit*>> batches;
        for (Pursuit& row : m_progress.rows) {
            if (row.turn > turn || row.writes + row.generation >= mostWritesOfOneRow
                || m_progress.due(row) != operation)
                continue;
            if (needed.empty() || !needed.contains({row.table->name, identityOf(row.now.cells, row.table->key)}))
                batches[{row.table->name, m_progress.dueColumns(row)}].push_back(&row);
        }
        return batches;
    }

    bool attempt(Batch batch, RowOperation operation, const QStringList& columns, bool splitting)
    {
        std::vector<Pursuit*> rows;
        std::vector<StoredRow> given;
        for (Pursuit* row : batch) {
            // The triggers of an earlier batch may have seen to it.
            if (m_progress.due(*row) != operation || m_progress.dueColumns(*row) != columns)
                continue;
            noteShifts(*row, columns);
            rows.push_back(row);
            given.push_back({row->now.address, row->written.key, row->interim.is_null() ? row->wanted : row->interim});
        }
        if (rows.empty())
            return false;
        m_session.control("SAVEPOINT restoring");
        std::vector<CapturedRow> captured;
        try {
            captured =
                m_session.capture(m_maxRows, [&] { m_session.write(*rows.front()->table, operation, columns, given); });
        } catch (const Failure& failure) {
            const bool isForbidden =
                failure.cause == Failure::Cause::Rejection || failure.error.code == ErrorCode::Configuration;
            const bool isLog =
                operation == RowOperation::Delete && isForbidden && m_progress.takeForLog(*rows.front()->table);
            if (!isLog && !failure.isConstraint())
                throw;
            m_session.control("ROLLBACK TO restoring; RELEASE restoring");
            if (isLog)
                return true;
            for (Pursuit* row : rows)
                row->obstacle = failure;
            if (!splitting || rows.size() == 1)
                return false;
            const bool first = attempt(Batch(rows).first(rows.size() / 2), operation, columns, true);
            return attempt(Batch(rows).subspan(rows.size() / 2), operation, columns, true) || first;
        }
        m_session.control("RELEASE restoring");
        int generation = 0;
        for (Pursuit* row : rows) {
            generation = std::max(generation, row->generation + 1);
            ++row->writes;
            row->obstacle.reset();
        }
        const std::size_t known = m_progress.rows.size();
        for (const QString& column : operation == RowOperation::Update ? columns : QStringList())
            setByHand.emplace(rows.front()->table->name, column);
        m_progress.absorb(std::move(captured));
        for (std::size_t index = known; index < m_progress.rows.size(); ++index)
            m_progress.rows[index].generation = generation;
        for (Pursuit* row : rows) {
            row->interim = nullptr;
            for (const QString& column :
                 operation == RowOperation::Insert ? m_progress.dueColumns(*row) : QStringList())
                m_rewritten.emplace(row->table->name, column);
        }
        return true;
    }

    /// Rows that swapped unique values, or that refer to each other, wait for one another. NULL gets them out.
    bool loosen()
    {
        bool loosened = !std::exchange(m_isLoosened, true) && isAnyDue();
        qint64 number = 0;
        for (Pursuit& row : m_progress.rows) {
            const std::optional<RowOperation> due = m_progress.due(row);
            row.interim = nullptr;
            if (!due || !row.obstacle || std::exchange(row.wasLoosened, true))
                continue;
            const QStringList columns =
                due == RowOperation::Update ? m_progress.dueColumns(row) : row.table->columnNames();
            Json interim = due == RowOperation::Insert ? row.wanted : Json();
            for (const QString& name : columns) {
                const Column& column = *row.table->column(name);
                const bool isReference = row.table->isReference(name);
                const bool isTaken = due == RowOperation::Update && row.obstacle->cause == Failure::Cause::Duplicate;
                if (column.computed || !(isTaken ? row.table->uniqueColumns.contains(name) : isReference))
                    continue;
                if (!column.notNull && !row.table->key.contains(name))
                    interim[name.toStdString()] = nullptr;
                else if (isTaken && !isReference)
                    interim[name.toStdString()] = spareValue(cellAt(row.now.cells, name), ++number);
            }
            row.interim = std::move(interim);
            if (!m_progress.due(row) || row.interim == row.wanted)
                row.interim = nullptr;
            loosened = loosened || !row.interim.is_null();
        }
        return loosened;
    }

    void settle()
    {
        try {
            m_progress.absorb(m_session.capture(m_maxRows, [this] { m_session.settle(); }));
        } catch (const Failure& failure) {
            if (!failure.isConstraint())
                throw;
            fail(ErrorCode::Conflict, undoRefusal + (' ' + failure.error.message));
        }
    }

    [[noreturn]] static void refuseShift(const Pursuit& row, const QString& column)
    {
        refuseUndo(row.written,
                   QString("has changed since, and it cannot be told what %1 would be without the action")
                       .arg(row.written.hidden.contains(column) ? "a hidden column" : column));
    }

    /// If a trigger has its own idea of where such a number belongs, it is no sum.
    void noteShifts(const Pursuit& row, const QStringList& columns)
    {
        for (const QString& column : row.shifted) {
            if (columns.contains(column) && !sameNumber(cellAt(row.now.cells, column), cellAt(row.start.cells, column)))
                refuseShift(row, column);
            m_shiftedByHand = m_shiftedByHand || columns.contains(column);
        }
    }

    /// A balance can be moved back by the action's step, but a latest price or a maximum cannot. They are told apart
    /// by doing the action again, which must bring the number to where it was. It must also give the action's rows the
    /// values that they had, which a counter that hands out numbers would not.
    void proveShifts(const RowChanges& changes)
    {
        if (!m_shiftedByHand)
            return;
        m_session.control("SAVEPOINT proving");
        m_session.defer();
        Restorer redo(m_job, changes);
        while (redo.advance(Goal::Turn::Own)) { }
        for (const Pursuit& row : m_progress.rows) {
            for (const QString& column : row.written.generated)
                redo.m_rewritten.erase({row.table->name, column});
        }
        std::map<std::pair<const Relation*, Json>, const Json*> redone;
        for (const Pursuit& row : redo.m_progress.rows)
            redone[{row.table, row.start.address}] = &row.now.cells;
        for (const Pursuit& row : m_progress.rows) {
            const auto again = redone.find({row.table, row.now.address});
            for (const QString& column : row.shifted) {
                if (again == redone.end() || !redo.m_rewritten.empty()
                    || !sameNumber(cellAt(*again->second, column), cellAt(row.start.cells, column)))
                    refuseShift(row, column);
            }
        }
        m_session.control("ROLLBACK TO proving; RELEASE proving");
    }

    /// Fails if a row that is not the action's refers to what this one had before the undo.
    void refuseIfNeeded(const Pursuit& parent) const
    {
        for (const auto& [name, table] : m_session.layout().relations) {
            for (const ForeignKey& key : table->foreignKeys) {
                if (key.parent != parent.table->name || parent.start.cells.is_null()
                    || identityOf(parent.start.cells, key.to) == identityOf(parent.wanted, key.to))
                    continue;
                Json reference;
                for (qsizetype part = 0; part < key.from.size(); ++part)
                    reference[key.from[part].toStdString()] = cellAt(parent.start.cells, key.to[part]);
                for (const StoredRow& child : m_session.find(*table, key.from, {reference}))
                    refuseUndo(parent.written,
                               "is now needed by " + rowCalled(name, child.key, table->hiddenColumns()));
            }
        }
    }

    /// Fails if the row lacks a parent that the undo itself has taken away.
    void refuseIfOrphaned(const Pursuit& child) const
    {
        for (const ForeignKey& key : child.wanted.is_null() ? std::vector<ForeignKey>() : child.table->foreignKeys) {
            // SQLite takes the text '3' for the key 3.
            const auto refersTo = [&](const Json& cells) {
                return std::ranges::equal(key.from, key.to, [&](const QString& from, const QString& to) {
                    return !cells.is_null() && cellText(cellAt(child.wanted, from)) == cellText(cellAt(cells, to));
                });
            };
            for (const Pursuit& parent : m_progress.rows) {
                if (parent.table->name == key.parent && refersTo(parent.start.cells) && !refersTo(parent.now.cells))
                    refuseUndo(parent.written,
                               "is now needed by "
                                   + rowCalled(child.table->name, child.start.key, child.written.hidden));
            }
        }
    }

    [[noreturn]] void refuseFirstDue() const
    {
        using enum Failure::Cause;
        // A row that has a value or a trigger in its way keeps those that refer to it waiting too, so it is the cause.
        const Pursuit& row = *std::ranges::max_element(m_progress.rows, {}, [this](const Pursuit& each) {
            return std::tuple(m_progress.due(each).has_value(), each.obstacle && each.obstacle->cause != Reference,
                              each.obstacle.has_value(), each.writes);
        });
        if (row.obstacle && row.obstacle->cause == Duplicate)
            refuseUndo(row.written, "had a key or a unique value that another row now has");
        if (row.obstacle && row.obstacle->cause == Reference) {
            refuseIfNeeded(row);
            refuseIfOrphaned(row);
            refuseUndo(row.written,
                       row.wanted.is_null() ? "is now needed by another row"
                                            : "referred to a row that is gone. Put that row back first");
        }
        if (row.obstacle)
            refuseUndo(row.written, "cannot be put back. " + row.obstacle->error.message.chopped(1));
        if (m_progress.due(row) != RowOperation::Update)
            refuseUndo(row.written,
                       row.wanted.is_null() ? "is kept or made again by a trigger" : "is turned away by a trigger");
        const QString column = m_progress.dueColumns(row).front();
        if (row.written.hidden.contains(column) || row.table->column(column)->hidden)
            refuseUndo(row.written, "has a hidden column that a trigger rewrites");
        refuseUndo(row.written,
                   QString("cannot get back %1 as its %2, which a trigger rewrites to %3. If that value does not "
                           "matter, list %4.%2 under the source's \"ignore\"")
                       .arg(briefly(cellAt(row.wanted, column)), column, briefly(cellAt(row.now.cells, column)),
                            row.table->name));
    }

    const Job& m_job;
    Session& m_session;
    int m_maxRows;
    UndoProgress m_progress;
    Columns m_rewritten; ///< By a trigger, in the rows that were inserted.
    bool m_backwards = false;
    bool m_isLoosened = false;
    bool m_shiftedByHand = false;
};

} // namespace

Preview undo(const Job& job, const RowChanges& written)
{
    job.session.control("SAVEPOINT undoing");
    try {
        return Restorer(job, written).run();
    } catch (const Failure& failure) {
        if (failure.error.code != ErrorCode::Conflict || job.deadline.hasPassed())
            throw;
        RowChanges withHistory;
        try {
            job.session.control("ROLLBACK TO undoing");
            withHistory = laterHistoryOf(job.session, written);
        } catch (const Failure&) {
            // A trigger may have ended the whole transaction.
            throw Failure(failure);
        }
        if (withHistory.empty())
            throw;
        withHistory.insert(withHistory.begin(), written.begin(), written.end());
        return Restorer(job, withHistory).run();
    }
}

std::set<std::pair<QString, QString>> rehearseUndo(const Job& job, const RowChanges& written)
{
    Restorer restorer(job, written);
    restorer.run();
    return restorer.setByHand;
}

} // namespace belay::relational
