#include "app/sources/postgres/undo_rows.h"

#include "app/sources/postgres/guard.h"
#include "app/sources/postgres/row_sql.h"
#include "app/sources/relational/difference.h"
#include "app/sources/relational/undo.h"

#include <algorithm>

namespace belay::postgres {
namespace {

QStringList storedColumns(const Table& table, QStringList columns)
{
    columns.removeIf([&table](const QString& name) { return table.column(name)->computed; });
    return columns;
}

Json partOf(const Json& row, const QStringList& columns)
{
    Json part = Json::object();
    for (const QString& column : columns)
        part[column.toStdString()] = member(row, column.toUtf8().constData());
    return part;
}

/// It compares the rows' texts, which works for NULL and for types without equality, but uses no index.
QString isAlikeToOneOf(const Table& table, const QStringList& columns)
{
    return QString("ROW(%1)::text IN (SELECT ROW(%2)::text FROM json_array_elements($1::json) v)")
        .arg(columnsOfT(columns), castsFromV(table, columns).join(", "));
}

/// The changes that a foreign key may have made, by the value that they referred to.
std::multimap<Referent, std::size_t> followersIn(const Schema& schema, const RowChanges& written)
{
    std::multimap<Referent, std::size_t> followers;
    for (std::size_t index = 0; index < written.size(); ++index) {
        const Table* table = schema.named(written[index].table);
        if (!table)
            continue;
        for (const ForeignKey& key : table->foreignKeys) {
            const std::optional<Referent> old = referentOf(key, written[index].before);
            if ((key.followsDelete || key.followsUpdate) && old && old != referentOf(key, written[index].after))
                followers.emplace(*old, index);
        }
    }
    return followers;
}

/// The rows that a statement wrote itself, and those that a foreign key then did. The others are triggers' work.
std::set<std::size_t> directOrCascaded(const Schema& schema, const RowChanges& written)
{
    const std::multimap<Referent, std::size_t> followers = followersIn(schema, written);
    std::set<std::size_t> chosen;
    std::set<QString> withMoves;
    std::vector<std::size_t> unvisited;
    for (std::size_t index = 0; index < written.size(); ++index) {
        if (!written[index].indirect)
            unvisited.push_back(index);
    }
    while (!unvisited.empty()) {
        const RowChange& change = written[unvisited.back()];
        const bool isNew = chosen.insert(unvisited.back()).second;
        unvisited.pop_back();
        const Table* table = schema.named(change.table);
        if (!isNew || !table)
            continue;
        for (const Referent& referent : referentsIn(*table, change.before)) {
            const auto [first, last] = followers.equal_range(referent);
            std::for_each(first, last, [&unvisited](const auto& entry) { unvisited.push_back(entry.second); });
        }
        if (change.indirect && change.op == RowOperation::Delete && table->kind == Table::Kind::Partitioned)
            withMoves.insert(change.table);
    }
    // A row that a cascade moves to another partition shows as deleted and inserted.
    for (std::size_t index = 0; index < written.size(); ++index) {
        if (written[index].op == RowOperation::Insert && withMoves.contains(written[index].table))
            chosen.insert(index);
    }
    return chosen;
}

UndoRow undoRowOf(const Schema& schema, const RowChange& written)
{
    const Table* table = schema.named(written.table);
    if (!table || table->kind == Table::Kind::View || table->kind == Table::Kind::Foreign)
        refuseUndo(written, "was in a table that no longer exists");
    if (!std::ranges::all_of(written.columns + table->key, [&](const QString& name) {
            return table->column(name) && written.columns.contains(name);
        }))
        refuseUndo(written, "had a column that has been dropped or renamed since");
    QStringList missing{"SELECT", std::array{"DELETE", "UPDATE", "INSERT"}.at(static_cast<std::size_t>(written.op))};
    missing.removeIf([table](const QString& right) { return table->rights.contains(right); });
    if (!missing.isEmpty())
        refuseWithoutGrant(missing, *table, schema);

    UndoRow row{table, written};
    row.written.hidden << table->hiddenColumns();
    if (written.op != RowOperation::Insert)
        row.goal = partOf(written.before, storedColumns(*table, alteredColumns(written)));
    return row;
}

/// By key; without one, any row that is alike will do. All of `rows` are from one table.
void locate(Connection& writer, const std::vector<UndoRow*>& rows)
{
    const Table& table = *rows.front()->table;
    const QStringList columns = table.key.isEmpty() ? storedColumns(table, rows.front()->written.columns) : table.key;
    Json wanted = Json::array();
    for (const UndoRow* row : rows)
        wanted.push_back(textsOf(row->written.after, columns));
    std::multimap<Json, StoredRow> found;
    for (StoredRow& stored :
         storedRows(writer, table, table.key.isEmpty() ? isAlikeToOneOf(table, columns) : isOneOf(table, columns),
                    Json::array({toText(wanted)}))) {
        const Json texts = textsOf(stored.cells, columns);
        found.emplace(texts, std::move(stored));
    }
    for (UndoRow* row : rows) {
        if (auto match = found.extract(textsOf(row->written.after, columns)))
            row->stored = std::move(match.mapped());
        requireAsWritten(row->written, row->stored.cells, storedColumns(table, alteredColumns(row->written)));
    }
}

/// A column that was added since must still hold what the rows of that time were given.
void requireNewColumnsUnused(Connection& writer, const std::vector<UndoRow>& rows)
{
    std::map<std::pair<Oid, QString>, Json> given;
    for (const UndoRow& row : rows) {
        for (const Column& column : row.table->columns) {
            if (!row.goal.is_null() || column.computed || row.written.columns.contains(column.name))
                continue;
            const auto [entry, isNew] = given.try_emplace({row.stored.heap, column.name});
            if (isNew) {
                entry->second = writer.value(QString("SELECT array_to_string(attmissingval, '')::%1 FROM pg_attribute "
                                                     "WHERE attrelid = $1 AND attname = $2")
                                                 .arg(column.type),
                                             Json::array({row.stored.heap, column.name}));
            }
            const Json& cell = row.stored.cells.at(column.name.toStdString());
            if (!cell.is_null() && !identical(cell, entry->second))
                refuseUndo(row.written, "has a value in a column that has been added since");
        }
    }
}

/// Looks for the other rows that refer to a value which the undo takes away, since a cascade would change them.
class Dependents
{
public:
    Dependents(const std::vector<UndoRow>& rows, const RowChanges& written)
    {
        for (const UndoRow& row : rows) {
            Json restored = row.goal.is_null() ? Json() : row.stored.cells;
            if (!row.goal.is_null())
                restored.update(row.goal);
            const std::vector<Referent> after = referentsIn(*row.table, restored);
            m_staying.insert(after.begin(), after.end());
            for (const Referent& referent : referentsIn(*row.table, row.stored.cells)) {
                if (std::ranges::count(after, referent) == 0)
                    m_leaving.emplace(referent, &row);
            }
            m_own.emplace(row.stored.heap, row.stored.place);
        }
        for (const RowChange& change : written) {
            if (change.op == RowOperation::Insert)
                m_inserted.emplace(change.table, change.after);
        }
    }

    /// Where the value only passes to another row, those that refer to it join `kept`, to be left as they are.
    void check(Connection& writer, const Table& child, const ForeignKey& key, std::vector<UndoRow>& kept)
    {
        Json values = Json::array();
        for (const auto& [referent, row] : m_leaving) {
            if (std::get<0>(referent) == key.parent && std::get<1>(referent) == key.to)
                values.push_back(std::get<2>(referent));
        }
        if (values.empty())
            return;
        for (const StoredRow& stored :
             storedRows(writer, child, isOneOf(child, key.from), Json::array({toText(values)}))) {
            const Referent referent = referentOf(key, stored.cells).value();
            // What a trigger of the action itself added is no later work, and the preview shows what becomes of it.
            const bool mayFollow = key.followsDelete && m_inserted.contains({child.name, stored.cells});
            if (m_own.contains({stored.heap, stored.place}) || mayFollow)
                continue;
            const RowChange itself{
                .table = child.name, .key = partOf(stored.cells, child.key), .hidden = child.hiddenColumns()};
            if (m_staying.contains(referent)) {
                m_own.emplace(stored.heap, stored.place);
                kept.push_back({&child, itself, stored, Json::object()});
                continue;
            }
            // Equal values of two types may be spelt differently, as 1 and 1.0 are.
            const auto needed = m_leaving.find(referent);
            refuseUndo((needed == m_leaving.end() ? m_leaving.begin() : needed)->second->written,
                       "is now needed by " + rowCalled(itself.table, itself.key, itself.hidden));
        }
    }

private:
    std::map<Referent, const UndoRow*> m_leaving;
    std::set<Referent> m_staying;
    std::set<std::pair<Oid, Place>> m_own;
    std::set<std::pair<QString, Json>> m_inserted;
};

} // namespace

std::vector<UndoRow> rowsToRestore(Connection& writer, const Schema& schema, const RowChanges& written)
{
    std::vector<UndoRow> rows;
    for (const std::size_t index : directOrCascaded(schema, written))
        rows.push_back(undoRowOf(schema, written[index]));
    if (rows.empty())
        refuseUndo(written.front(),
                   "was written by a trigger, as was every other, and triggers cannot be switched off");
    std::map<Oid, std::vector<UndoRow*>> present;
    for (UndoRow& row : rows) {
        if (row.written.op != RowOperation::Delete)
            present[row.table->oid].push_back(&row);
    }
    for (const auto& [oid, ofTable] : present)
        locate(writer, ofTable);
    requireNewColumnsUnused(writer, rows);

    Dependents dependents(rows, written);
    std::vector<UndoRow> kept;
    for (const auto& [oid, child] : schema.tables) {
        for (const ForeignKey& key : child.foreignKeys)
            dependents.check(writer, child, key, kept);
    }
    rows.insert(rows.end(), kept.begin(), kept.end());
    // A cascade must not carry off a reference that the action left alone.
    for (UndoRow& row : rows) {
        for (const ForeignKey& key : row.table->foreignKeys) {
            if (row.goal.is_null() || row.stored.cells.is_null())
                continue;
            const Json references = partOf(row.stored.cells, storedColumns(*row.table, key.from));
            row.goal.insert(references.begin(), references.end());
        }
    }
    return rows;
}

std::vector<StoredRow> storedRows(Connection& writer, const Table& table, const QString& condition, const Json& cells)
{
    const QStringList columns = table.columnNames();
    std::vector<StoredRow> rows;
    qsizetype total = 0;
    const QString sql = QString("SELECT t.tableoid, t.ctid, %1 FROM %2 t WHERE %3")
                            .arg(columnsOfT(columns), table.ownRows(), condition);
    writer.stream({sql, cells}, [&](Json found, qsizetype bytes) {
        spend(total, bytes);
        StoredRow& row = rows.emplace_back(StoredRow{found[0].get<Oid>(), found[1].get<Place>()});
        for (qsizetype column = 0; column < columns.size(); ++column)
            row.cells[columns[column].toStdString()] = std::move(found[column + 2]);
        return true;
    });
    return rows;
}

std::optional<Referent> referentOf(const ForeignKey& key, const Json& row)
{
    const Json texts = textsOf(row, key.from);
    if (std::count(texts.begin(), texts.end(), nullptr) > 0)
        return std::nullopt;
    return Referent(key.parent, key.to, texts);
}

std::vector<Referent> referentsIn(const Table& table, const Json& row)
{
    std::vector<Referent> referents;
    for (const QStringList& columns : table.referencedColumns) {
        if (const std::optional<Referent> referent = referentOf({table.oid, columns, columns}, row))
            referents.push_back(*referent);
    }
    return referents;
}

} // namespace belay::postgres
