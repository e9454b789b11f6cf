#include "app/sources/postgres/undo.h"

#include "app/sources/postgres/row_sql.h"
#include "app/sources/postgres/undo_rows.h"
#include "app/sources/relational/difference.h"
#include "app/sources/relational/undo.h"
#include "models/domain/cell.h"

#include <algorithm>

namespace belay::postgres {
namespace {

/// Past this, a trigger or a cascade evidently insists on its own values.
constexpr int mostWritesOfOneRow = 8;

struct Step : UndoRow
{
    Json settled; ///< The row as its last write left it, which a trigger may have adjusted.
    Json interim; ///< What to write in place of `goal` for now, to get out of a cycle.
    bool wasLoosened = false;
    bool isMissing = false; ///< It is yet to be inserted.
    int writes = 0;
    int obstacle = 0; ///< The status of its last failure.

    [[nodiscard]] const Json& next() const { return interim.is_null() ? goal : interim; }

    /// The columns that it is due to be given.
    [[nodiscard]] QStringList dueColumns() const
    {
        QStringList columns;
        for (const auto& [name, cell] : next().items()) {
            const Json& now = member(stored.cells, name.c_str());
            if (isMissing || !(identical(now, cell) || (settled.contains(name) && identical(now, settled[name]))))
                columns << exactText(name);
        }
        return columns;
    }

    [[nodiscard]] std::optional<RowOperation> due() const
    {
        if (isMissing)
            return RowOperation::Insert;
        if (stored.cells.is_null())
            return std::nullopt;
        if (next().is_null())
            return RowOperation::Delete;
        return dueColumns().isEmpty() ? std::nullopt : std::optional(RowOperation::Update);
    }
};

using Batch = std::span<Step* const>;

/// Each `v` holds the columns' texts, then the row's heap, its place and its number in the batch.
QString statementFor(const Table& table, RowOperation operation, const QStringList& columns)
{
    const QStringList casts = castsFromV(table, columns);
    QStringList names;
    QStringList assignments;
    for (qsizetype at = 0; at < columns.size(); ++at) {
        names << quoted(columns[at]);
        assignments << names.last() + " = " + casts[at];
    }
    const QString given = "json_array_elements($1::json) v";
    const QString atItsPlace = " WHERE t.tableoid = (v.value->>-3)::oid AND t.ctid = (v.value->>-2)::tid "
                               "RETURNING t.tableoid, t.ctid, (v.value->>-1)::int";
    if (operation == RowOperation::Delete)
        return "DELETE FROM " + table.ownRows() + " t USING " + given + atItsPlace;
    if (operation == RowOperation::Update)
        return "UPDATE " + table.ownRows() + " t SET " + assignments.join(", ") + " FROM " + given + atItsPlace;
    return QString("INSERT INTO %1 AS t (%2) OVERRIDING SYSTEM VALUE SELECT %3 FROM %4 RETURNING t.tableoid, t.ctid")
        .arg(table.sql(), names.join(", "), casts.join(", "), given);
}

/// No one order suits every mix of keys, unique values and cascades. So it writes what can be written, in batches,
/// and goes round again for what was refused, or what a cascade or a trigger has since moved off its goal.
class Restorer
{
public:
    Restorer(Connection& writer, Capture& capture, std::vector<UndoRow> rows) : m_writer(writer), m_capture(capture)
    {
        for (UndoRow& row : rows) {
            capture.claim(row.stored.heap, row.stored.place);
            const bool isMissing = row.stored.cells.is_null();
            m_steps.push_back({std::move(row)});
            m_steps.back().isMissing = isMissing;
        }
    }

    void run()
    {
        m_writer.run("SET CONSTRAINTS ALL DEFERRED");
        while (std::ranges::any_of(m_steps, [](const Step& step) { return step.due().has_value(); })) {
            if (!goRound(false) && !goRound(true) && !loosen())
                refuseFirstDue();
        }
        for (const Step& step : m_steps) {
            if (!step.goal.is_null() && step.stored.cells.is_null())
                refuseUndo(step.written, "would be deleted or moved by a trigger or a cascade instead of restored");
        }
    }

    [[nodiscard]] std::vector<Write> writes() const
    {
        std::map<const Table*, Write> byTable;
        for (const Step& step : m_steps) {
            Write& write = byTable.try_emplace(step.table, Write{step.table}).first->second;
            for (const auto& [name, cell] : step.goal.items())
                write.recipes[exactText(name)].constants.insert(cellText(cell));
        }
        std::vector<Write> writes;
        for (auto& [table, write] : byTable) {
            writes.push_back(write);
            write.inserts = true;
            writes.push_back(std::move(write));
        }
        return writes;
    }

private:
    /// Whether anything was written.
    bool goRound(bool splitting)
    {
        // A chain, such as keys that were each raised by one, gives way from one of its ends.
        m_backwards = m_backwards != splitting;
        bool progressed = false;
        for (const RowOperation operation : {RowOperation::Delete, RowOperation::Insert, RowOperation::Update}) {
            bool wrote = false;
            for (auto& [shape, steps] : dueBatches(operation)) {
                if (m_backwards)
                    std::ranges::reverse(steps);
                wrote = attempt(steps, statementFor(*steps.front()->table, operation, shape.second), shape.second,
                                splitting)
                    || wrote;
            }
            if (wrote)
                refresh(pointers());
            progressed = progressed || wrote;
        }
        return progressed;
    }

    /// A row is not deleted while that would cascade to another one here.
    std::map<std::pair<Oid, QStringList>, std::vector<Step*>> dueBatches(RowOperation operation)
    {
        std::multimap<Referent, const Step*> followers;
        for (const Step& step : m_steps) {
            for (const ForeignKey& key : step.table->foreignKeys) {
                if (const auto referent = referentOf(key, step.stored.cells); referent && key.followsDelete)
                    followers.emplace(*referent, &step);
            }
        }
        std::map<std::pair<Oid, QStringList>, std::vector<Step*>> batches;
        for (Step& step : m_steps) {
            const auto isFollowed = [&](const Referent& referent) {
                const auto [first, last] = followers.equal_range(referent);
                return std::any_of(first, last, [&step](const auto& entry) { return entry.second != &step; });
            };
            if (step.due() != operation || step.writes >= mostWritesOfOneRow)
                continue;
            if (operation != RowOperation::Delete
                || std::ranges::none_of(referentsIn(*step.table, step.stored.cells), isFollowed))
                batches[{step.table->oid, step.dueColumns()}].push_back(&step);
        }
        return batches;
    }

    bool attempt(Batch batch, const QString& sql, const QStringList& columns, bool splitting)
    {
        Json given = Json::array();
        for (const Step* step : batch) {
            Json& row = given.emplace_back(textsOf(step->next(), columns));
            row.insert(row.end(), {Json(step->stored.heap), Json(step->stored.place), Json(given.size() - 1)});
        }
        m_writer.run("SAVEPOINT restoring");
        Json returned;
        try {
            returned = m_writer.rows(sql, Json::array({toText(given)}));
        } catch (const Failure& failure) {
            if (classOf(failure.status) != stateOf("23"))
                throw;
            m_writer.run("ROLLBACK TO restoring; RELEASE restoring");
            for (Step* step : batch)
                step->obstacle = failure.status;
            if (!splitting || batch.size() == 1)
                return false;
            const bool first = attempt(batch.first(batch.size() / 2), sql, columns, true);
            return attempt(batch.subspan(batch.size() / 2), sql, columns, true) || first;
        }
        m_writer.run("RELEASE restoring");
        settle(batch, returned);
        return !returned.empty();
    }

    /// A row that something else has just moved is not returned, and stays due.
    void settle(Batch batch, const Json& returned)
    {
        const bool inserted = batch.front()->isMissing;
        if (inserted && returned.size() != batch.size())
            refuseUndo(batch.front()->written, "or another of its table is turned away by a trigger");
        std::vector<Step*> written;
        for (const Json& row : returned) {
            Step& step = *written.emplace_back(batch[inserted ? written.size() : row[2].get<std::size_t>()]);
            step.stored = {row[0].get<Oid>(), row[1].get<Place>(), step.next()};
            step.isMissing = false;
            ++step.writes;
            m_capture.claim(step.stored.heap, step.stored.place);
        }
        std::erase_if(written, [](const Step* step) { return step->stored.cells.is_null(); });
        // What a cascade in the same statement did to the row is still to be put right, so only triggers' columns
        // settle.
        refresh(written);
        for (Step* step : written) {
            step->settled = std::exchange(step->interim, nullptr).is_null() ? step->stored.cells : Json();
            for (const ForeignKey& key : step->table->foreignKeys) {
                for (const QString& column :
                     key.parent == step->table->oid && step->settled.is_object() ? key.from : QStringList())
                    step->settled.erase(column.toStdString());
            }
        }
    }

    /// Reads the rows anew, wherever they have moved.
    void refresh(const std::vector<Step*>& steps)
    {
        std::map<Oid, std::map<Place, Step*>> byHeap;
        for (Step* step : steps) {
            if (!step->stored.cells.is_null())
                byHeap[step->stored.heap][step->stored.place] = step;
        }
        for (const auto& [heap, byPlace] : byHeap) {
            Places places;
            for (const auto& [place, step] : byPlace)
                places.insert(place);
            const std::map<Place, Place> moves = followRows(m_writer, heap, places);
            std::map<Place, Step*> byNewPlace;
            places.clear();
            for (const auto& [place, step] : byPlace) {
                byNewPlace[*places.insert(moves.contains(place) ? moves.at(place) : place).first] = step;
                step->stored.cells = nullptr;
            }
            for (StoredRow& row :
                 storedRows(m_writer, *byPlace.begin()->second->table, "t.tableoid = $1 AND t.ctid = ANY ($2::tid[])",
                            Json::array({heap, arrayOf(places)}))) {
                Step* step = byNewPlace.at(row.place);
                step->stored = std::move(row);
            }
        }
    }

    /// Rows that swapped unique values, or that refer to each other, wait for one another. NULL gets them out.
    bool loosen()
    {
        bool loosened = false;
        for (Step& step : m_steps) {
            if (!step.due() || std::exchange(step.wasLoosened, true))
                continue;
            QStringList columns = step.isMissing ? QStringList() : step.dueColumns();
            for (const ForeignKey& key :
                 step.due() == RowOperation::Update ? std::vector<ForeignKey>() : step.table->foreignKeys)
                columns << key.from;
            Json interim = step.isMissing ? step.goal : Json();
            for (const QString& name : columns) {
                if (const Column* column = step.table->column(name); !column->notNull && !column->computed)
                    interim[name.toStdString()] = nullptr;
            }
            step.interim = std::move(interim);
            if (!step.due() || step.interim == step.goal)
                step.interim = nullptr;
            loosened = loosened || !step.interim.is_null();
        }
        return loosened;
    }

    [[noreturn]] void refuseFirstDue() const
    {
        // A row that has a key or a value in its way keeps those that refer to it waiting too, so it is the cause.
        const Step& step = *std::ranges::max_element(m_steps, {}, [](const Step& each) {
            return std::tuple(each.due().has_value(), each.obstacle == stateOf("23505"), each.obstacle != 0);
        });
        if (step.obstacle == stateOf("23505"))
            refuseUndo(step.written, "had a key or a unique value that another row now has");
        if (step.goal.is_null() && step.obstacle == stateOf("23503"))
            refuseUndo(step.written, "is now needed by another row");
        if (step.obstacle == stateOf("23503"))
            refuseUndo(step.written, "referred to a row that is gone");
        refuseUndo(step.written, "cannot be put back as it was, because of a constraint or a trigger");
    }

    std::vector<Step*> pointers()
    {
        std::vector<Step*> all;
        all.reserve(m_steps.size());
        for (Step& step : m_steps)
            all.push_back(&step);
        return all;
    }

    Connection& m_writer;
    Capture& m_capture;
    std::vector<Step> m_steps;
    bool m_backwards = false;
};

} // namespace

std::vector<Write> restoreRows(Connection& writer, const Schema& schema, const RowChanges& written, Capture& capture)
{
    Restorer restorer(writer, capture, rowsToRestore(writer, schema, written));
    restorer.run();
    try {
        writer.run("SET CONSTRAINTS ALL IMMEDIATE");
    } catch (const Failure& failure) {
        if (classOf(failure.status) != stateOf("23"))
            throw;
        fail(ErrorCode::Conflict, "This cannot be undone. " + failure.error.message);
    }
    return restorer.writes();
}

} // namespace belay::postgres
