#include "app/sources/relational/given_rows.h"

#include "app/sources/relational/undo_goals.h"
#include "app/sources/relational/values.h"
#include "app/sources/relational/writes.h"
#include "models/base/cell.h"

#include <algorithm>

namespace belay::relational {
namespace {

/// Keys and unique values are freed before they are taken again, and a row is there before anything refers to it.
enum class Stage { FreeingDeletes, PlainUpdates, Inserts, RepointingUpdates, LastDeletes };

[[noreturn]] void refuseGiven(const RowChange& row, const QString& problem)
{
    fail(ErrorCode::Conflict,
         QString("These rows cannot be written by themselves: %1 %2.")
             .arg(rowCalled(row.table, row.key,
                            row.op == RowOperation::Insert ? row.hidden + row.generated : row.hidden),
                  problem));
}

class GivenRowsWriter
{
public:
    explicit GivenRowsWriter(const Job& job) : m_job(job), m_layout(job.session.layout()), m_rows(job.script.plan.rows)
    {
        for (const Step& step : job.script.effects) {
            m_keepsIds = m_keepsIds || !step.binds.isEmpty();
            const std::vector<Token> tokens = tokenize(step.sql, m_layout.lexicon);
            for (const Write& write : writesIn(tokens, m_layout)) {
                Assigned& assigned = m_assigned[write.table];
                assigned.isInsertedInto = assigned.isInsertedInto || write.op == RowOperation::Insert;
                for (const auto& value : write.values)
                    assigned.columns.insert(value.first);
            }
        }
        for (const RowChange& row : m_rows) {
            m_keepsIds = m_keepsIds || !row.refersToNew.empty();
            m_hidden[row.table] << row.hidden;
            m_hidden[row.table].removeDuplicates();
            if (const Relation& table = tableOf(row); repoints(row, table))
                m_outlastUpdates.merge(ancestorsOf(table));
        }
    }

    RowChanges run()
    {
        std::map<Shape, std::vector<const RowChange*>> batches;
        for (const RowChange& row : m_rows)
            batches[shapeOf(row)].push_back(&row);
        std::vector<CapturedRow> captured = m_job.session.capture(m_job.maxRows, [&] {
            m_job.session.defer();
            for (const auto& [shape, rows] : batches)
                write(std::get<QStringList>(shape), rows);
            m_job.session.settle();
        });
        RowChanges changes;
        changes.reserve(captured.size());
        for (CapturedRow& row : captured) {
            RowChange& change = changes.emplace_back(std::move(row.change));
            change.hidden << m_hidden[change.table];
            change.hidden.removeDuplicates();
        }
        verify(batches, changes);
        return changes;
    }

private:
    /// The stage, the table's place within that, the table, and the columns to write.
    using Shape = std::tuple<Stage, qsizetype, QString, QStringList>;

    struct Assigned
    {
        std::set<QString> columns;
        bool isInsertedInto = false;
    };

    [[nodiscard]] const Relation& tableOf(const RowChange& row) const
    {
        const Relation* table = m_layout.relation(row.table);
        if (!table || table->columnNames() != row.columns)
            refuseGiven(row, "is in a table that has changed since");
        if (!m_job.script.effects.empty() && !m_assigned.contains(table))
            refuseGiven(row, "is written through a view, a rule or a procedure");
        return *table;
    }

    static bool repoints(const RowChange& row, const Relation& table)
    {
        return row.op == RowOperation::Update && std::ranges::any_of(table.foreignKeys, [&row](const ForeignKey& key) {
                   return identityOf(row.before, key.from) != identityOf(row.after, key.from);
               });
    }

    /// The tables that it refers to, at any remove.
    std::set<QString> ancestorsOf(const Relation& table)
    {
        const auto [known, isNew] = m_ancestors.try_emplace(&table);
        for (std::vector<const Relation*> unvisited(isNew ? 1 : 0, &table); !unvisited.empty();) {
            const Relation* next = unvisited.back();
            unvisited.pop_back();
            for (const ForeignKey& key : next->foreignKeys) {
                if (const Relation* parent = m_layout.relation(key.parent);
                    parent && known->second.insert(key.parent).second)
                    unvisited.push_back(parent);
            }
        }
        return known->second;
    }

    [[nodiscard]] bool isToBeWritten(const RowChange& row, const Relation& table, const QString& column) const
    {
        const bool isFixed = !row.generated.contains(column);
        if (table.column(column)->computed)
            return false;
        // A new id stays that of the first preview if other rows may hold it too.
        if (row.op == RowOperation::Insert && table.key.contains(column) && (isFixed || m_keepsIds))
            return true;
        if (m_job.script.effects.empty())
            return isFixed;
        // A row that is replaced is an update that also has the defaults of the columns that were left out.
        const Assigned& assigned = m_assigned.at(&table);
        return assigned.columns.contains(column)
            || (isFixed && assigned.isInsertedInto && row.op == RowOperation::Update);
    }

    Shape shapeOf(const RowChange& row)
    {
        const Relation& table = tableOf(row);
        // A table has more ancestors than its parents have, unless they form a circle.
        std::set<QString> line = ancestorsOf(table);
        line.insert(table.name);
        const qsizetype depth = std::ssize(line);
        if (row.op == RowOperation::Delete)
            return {m_outlastUpdates.contains(table.name) ? Stage::LastDeletes : Stage::FreeingDeletes,
                    -depth,
                    table.name,
                    {}};
        QStringList columns = changedColumns(row);
        columns.removeIf([&](const QString& column) { return !isToBeWritten(row, table, column); });
        // A statement that changes nothing itself may still be there to set off a trigger.
        if (columns.isEmpty())
            columns = standInColumns(row, table);
        if (row.op == RowOperation::Insert)
            return {Stage::Inserts, depth, table.name, columns};
        return {repoints(row, table) ? Stage::RepointingUpdates : Stage::PlainUpdates, depth, table.name, columns};
    }

    [[nodiscard]] QStringList standInColumns(const RowChange& row, const Relation& table) const
    {
        QStringList columns = namesIn(storedPart(table, row.after));
        QStringList assigned = columns;
        assigned.removeIf([&](const QString& column) { return !isToBeWritten(row, table, column); });
        return assigned.isEmpty() ? columns : assigned;
    }

    void write(const QStringList& columns, const std::vector<const RowChange*>& rows)
    {
        const Relation& table = tableOf(*rows.front());
        const RowOperation operation = rows.front()->op;
        const std::vector<StoredRow> found =
            operation == RowOperation::Insert ? std::vector<StoredRow>(rows.size()) : find(table, rows);
        std::vector<StoredRow> given;
        given.reserve(rows.size());
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const RowChange& row = *rows[index];
            if (operation != RowOperation::Insert)
                requireAsBefore(row, found[index].cells, columns);
            given.push_back({found[index].address, row.key, row.after});
        }
        m_job.session.write(table, operation, columns, given);
    }

    [[nodiscard]] std::vector<StoredRow> find(const Relation& table, const std::vector<const RowChange*>& rows) const
    {
        RowChanges present;
        std::vector<const RowChange*> sought;
        present.reserve(rows.size());
        sought.reserve(rows.size());
        for (const RowChange* row : rows)
            sought.push_back(
                &present.emplace_back(RowChange{.table = row->table, .key = row->key, .after = row->before}));
        return locate(m_job.session, table, sought);
    }

    /// The new value may have been worked out from the old one.
    static void requireAsBefore(const RowChange& row, const Json& now, const QStringList& columns)
    {
        if (now.is_null())
            refuseGiven(row, "has been deleted or changed since");
        for (const QString& column : columns) {
            const Json& was = cellAt(row.before, column);
            if (sameValue(cellAt(now, column), was))
                continue;
            refuseGiven(row,
                        row.hidden.contains(column) ? QString("has changed since")
                                                    : QString("has changed since, and %1 is now %2, not %3")
                                                          .arg(column, briefly(cellAt(now, column)), briefly(was)));
        }
    }

    /// A trigger that works on what it is given, as one that hashes does, would have done so twice.
    static void verify(const std::map<Shape, std::vector<const RowChange*>>& batches, const RowChanges& changes)
    {
        std::map<std::pair<QString, Json>, const RowChange*> updated;
        std::map<QString, std::vector<const RowChange*>> inserted;
        for (const RowChange& change : changes) {
            if (change.op == RowOperation::Update)
                updated[{change.table, change.key}] = &change;
            else if (change.op == RowOperation::Insert)
                inserted[change.table].push_back(&change);
        }
        for (const auto& [shape, rows] : batches) {
            const auto& columns = std::get<QStringList>(shape);
            std::set<QString> made;
            if (std::get<Stage>(shape) == Stage::Inserts) {
                for (const RowChange* change : inserted[std::get<QString>(shape)])
                    made.insert(identityOf(change->after, columns));
            }
            for (const RowChange* row : rows) {
                const auto update = updated.find({row->table, row->key});
                const QString wanted = identityOf(row->after, columns);
                if (row->op == RowOperation::Insert
                        ? !made.contains(wanted)
                        : update != updated.end() && identityOf(update->second->after, columns) != wanted)
                    refuseGiven(*row, "gets other values from a trigger than the card shows");
            }
        }
    }

    const Job& m_job;
    const Layout& m_layout;
    const RowChanges& m_rows;
    std::map<const Relation*, Assigned> m_assigned;
    std::map<const Relation*, std::set<QString>> m_ancestors;
    std::set<QString> m_outlastUpdates;      ///< Tables whose rows may be referred to until an update points elsewhere.
    std::map<QString, QStringList> m_hidden; ///< An earlier action may have copied hidden values into these columns.
    bool m_keepsIds = false;
};

} // namespace

RowChanges writeGivenRows(const Job& job)
{
    return GivenRowsWriter(job).run();
}

} // namespace belay::relational
