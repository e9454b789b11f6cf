#include "app/sources/sqlite/undo.h"

#include "app/sources/relational/undo.h"
#include "app/sources/sqlite/net_changes.h"
#include "app/sources/sqlite/references.h"
#include "app/sources/sqlite/writes.h"
#include "models/domain/cell.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

using relational::refuseUndo;

/// A full-text index without a copy of its text has no rows to put back, and only its triggers can keep it true.
/// Temporary triggers fire even when the others are off, so those steps of each trigger become one.
void keepMirrorsInStep(Database& database, const Schema& schema)
{
    for (const auto& entry : schema.triggers) {
        const QString& sql = entry.second.sql;
        QString steps;
        for (const Write& write : writesOf(entry.second, schema)) {
            const qsizetype start = write.statement.front().start;
            if (write.table->isFullText && !schema.shadowTables.contains(folded(write.table->name) + "_content"))
                steps += sql.mid(start, write.statement.back().end - start) + ';';
        }
        if (steps.isEmpty())
            continue;
        const std::vector<Token> tokens = tokenize(sql);
        const qsizetype start = tokens.at(1).start;
        const QString head = sql.mid(start, tokens.at(beginOfSteps(tokens)).end - start);
        database.run(QString("CREATE TEMP %1 %2 END").arg(head, steps));
    }
}

Json storedPart(const Table& table, const Json& row, const QStringList& columns)
{
    Json part = Json::object();
    for (const QString& column : columns) {
        if (!table.columns[table.indexOf(column)].computed)
            part[column.toStdString()] = member(row, column.toUtf8().constData());
    }
    return part;
}

QStringList keysOf(const Json& row)
{
    QStringList names;
    for (const auto& cell : row.items())
        names << exactText(cell.key());
    return names;
}

class Undo
{
public:
    Undo(Database& database, const Schema& schema)
        : m_schema(schema), m_rows(database), m_references(m_rows, schema) { }

    /// Finds the row and makes sure that nobody has built on it. `written` must outlive the Undo.
    void add(RowChange& written)
    {
        const Table& table = tableOf(written);
        written.hidden << hiddenNames(table);
        Step step{&table, &written};
        if (written.op != RowOperation::Delete) {
            step.row = locate(table, written);
            // A rowid may have passed to another row, which only the whole row can show.
            const bool whole = written.key.contains(spareRowid(table).toStdString());
            const QStringList columns = whole ? written.columns : relational::alteredColumns(written);
            relational::requireAsWritten(written, step.row, keysOf(storedPart(table, written.after, columns)));
        }
        if (written.op == RowOperation::Insert)
            requireNewColumnsUnused(step);
        m_references.watch(table, written, step.row);
        m_steps.push_back(std::move(step));
    }

    /// Removes, then updates, then inserts, so that each unique value is free before its old row needs it.
    void run()
    {
        for (const Step& step : m_steps) {
            if (step.written->op == RowOperation::Insert)
                m_rows.remove(*step.table, step.row);
        }
        std::vector<Step> missing;
        std::for_each(m_steps.rbegin(), m_steps.rend(), [&](Step& step) {
            if (step.written->op == RowOperation::Update && !restoreInPlace(step))
                missing.push_back(std::move(step));
        });
        for (Step& step : m_steps) {
            if (step.written->op == RowOperation::Delete) {
                step.row = step.written->key;
                step.row.update(step.written->before);
                missing.push_back(std::move(step));
            }
        }
        for (const Step& step : missing)
            reinsert(step);
        m_references.verify();
    }

private:
    struct Step
    {
        const Table* table = nullptr;
        const RowChange* written = nullptr;
        Json row;
    };

    [[nodiscard]] const Table& tableOf(const RowChange& written) const
    {
        const Table* table = m_schema.find(written.table);
        if (!table || (table->kind != Table::Kind::Ordinary && !table->isFullText))
            refuseUndo(written, "was in a table that no longer exists");
        for (const QString& column : written.columns) {
            const int index = table->indexOf(column);
            if (index < 0 || table->columns[index].name != column)
                refuseUndo(written, "had a column that has been dropped or renamed since");
        }
        return *table;
    }

    /// Null if the row is gone. A key with a NULL in it may fit several rows, and then any one that is alike will do.
    Json locate(const Table& table, const RowChange& written)
    {
        const Json key = relational::keyAfter(written);
        std::vector<Json> found = m_rows.find(table, key);
        if (found.size() > 1) {
            std::erase_if(found, [&](const Json& row) {
                return m_claimed.contains({&table, addressOf(table, row)})
                    || storedPart(table, row, written.columns) != storedPart(table, written.after, written.columns);
            });
        }
        if (found.empty() || !m_claimed.emplace(&table, addressOf(table, found.front())).second)
            return nullptr;
        return found.front();
    }

    void requireNewColumnsUnused(const Step& step)
    {
        for (const Column& column : step.table->columns) {
            if (column.computed || step.written->columns.contains(column.name))
                continue;
            const QString unused = column.defaultSql.isEmpty() ? QString("NULL") : column.defaultSql;
            const QString sql =
                QString("SELECT 1 FROM main.%1 AS it WHERE %2 AND it.%3 IS NOT (%4)")
                    .arg(quoted(step.table->name), addressCondition(*step.table, "it"), quoted(column.name), unused);
            if (!m_rows.run(sql, addressOf(*step.table, step.row)).empty())
                refuseUndo(*step.written, "has a value in a column that has been added since");
        }
    }

    /// Rows that swapped unique values block each other. Such a row is removed, and left in `step` as it should be.
    bool restoreInPlace(Step& step)
    {
        const Json old = storedPart(*step.table, step.written->before, relational::alteredColumns(*step.written));
        try {
            if (!old.empty())
                m_rows.update(*step.table, step.row, old);
            return true;
        } catch (const Failure& failure) {
            if (primaryStatus(failure) != SQLITE_CONSTRAINT)
                throw;
        }
        m_rows.remove(*step.table, step.row);
        step.row.update(old);
        return false;
    }

    void reinsert(const Step& step)
    {
        const Table& table = *step.table;
        Json row = step.row;
        for (const Column& column : table.columns) {
            if (column.computed)
                row.erase(column.name.toStdString());
        }
        // SQLite hands out a freed rowid again. Unless it is an index's, it means nothing, and any other will do.
        const std::string rowid = spareRowid(table).toStdString();
        if (!table.isFullText && row.contains(rowid) && !m_rows.find(table, {{rowid, row[rowid]}}).empty())
            row.erase(rowid);
        try {
            m_rows.insert(table, row);
        } catch (const Failure& failure) {
            if (primaryStatus(failure) != SQLITE_CONSTRAINT)
                throw;
            const bool taken =
                failure.status == SQLITE_CONSTRAINT_PRIMARYKEY || failure.status == SQLITE_CONSTRAINT_UNIQUE;
            refuseUndo(*step.written,
                       taken ? "had a key or a unique value that another row now has"
                             : "had values that its table's constraints no longer allow");
        }
    }

    const Schema& m_schema;
    RowAccess m_rows;
    References m_references;
    std::vector<Step> m_steps;
    std::set<std::pair<const Table*, Json>> m_claimed;
};

} // namespace

Preview runUndo(Database& database, const Schema& schema, RowChanges written, int maxRows)
{
    database.configure(SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
    database.configure(SQLITE_DBCONFIG_ENABLE_FKEY, false);
    keepMirrorsInStep(database, schema);

    Capture capture(database, schema, maxRows + static_cast<int>(written.size()));
    Undo undo(database, schema);
    for (RowChange& change : written)
        undo.add(change);
    undo.run();

    std::vector<RowEvent> events = capture.finish();
    const std::vector<std::set<int>> nothingSetWhenRun(events.size());
    Preview preview{.changes = netChanges(std::move(events), nothingSetWhenRun, {})};
    relational::keepHidden(preview.changes, written);
    return preview;
}

} // namespace belay::sqlite
