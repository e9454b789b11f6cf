#include "app/sources/sqlite/row_access.h"

namespace belay::sqlite {
namespace {

QStringList addressNames(const Table& table)
{
    return table.withoutRowid || table.keyIsRowid ? namesOf(table, table.key) : QStringList{table.rowidName()};
}

/// `pattern` for each of the row's names, whose cells are added to `cells`.
QStringList forEachCell(const Json& row, const QString& pattern, Json& cells)
{
    QStringList parts;
    for (const auto& cell : row.items()) {
        parts << pattern.arg(quoted(exactText(cell.key())));
        cells.push_back(cell.value());
    }
    return parts;
}

} // namespace

std::vector<Json> RowAccess::run(const QString& sql, const Json& cells, std::size_t limit)
{
    auto compiled = m_statements.find(sql);
    if (compiled == m_statements.end())
        compiled = m_statements.emplace(sql, m_database.prepare(sql)).first;
    Statement& statement = compiled->second.with(cells);
    std::vector<Json> rows;
    while (rows.size() < limit && statement.step())
        rows.push_back(statement.row());
    sqlite3_reset(statement.handle());
    return rows;
}

std::vector<Json> RowAccess::find(const Table& table, const Json& columns, std::size_t limit)
{
    const QString rowid = spareRowid(table);
    Json cells = Json::array();
    const QString sql = QString("SELECT *%1 FROM main.%2 WHERE %3")
                            .arg(rowid.isEmpty() ? QString() : ", " + rowid, quoted(table.name),
                                 forEachCell(columns, "%1 IS ?", cells).join(" AND "));
    std::vector<Json> rows = run(sql, cells, limit);
    for (Json& row : rows) {
        Json named = Json::object();
        for (int column = 0; column < std::ssize(row); ++column)
            named[(column < table.columnCount() ? table.columns[column].name : rowid).toStdString()] = row[column];
        row = std::move(named);
    }
    return rows;
}

// OR ABORT overrides a table's own ON CONFLICT clause, which could replace or skip a row.
void RowAccess::insert(const Table& table, const Json& row)
{
    Json cells = Json::array();
    const QStringList names = forEachCell(row, "%1", cells);
    run(QString("INSERT OR ABORT INTO main.%1 (%2) VALUES (%3)")
            .arg(quoted(table.name), names.join(", "), QStringList(names.size(), "?").join(", ")),
        cells);
}

void RowAccess::update(const Table& table, const Json& row, const Json& columns)
{
    Json cells = Json::array();
    const QStringList assignments = forEachCell(columns, "%1 = ?", cells);
    const Json address = addressOf(table, row);
    cells.insert(cells.end(), address.begin(), address.end());
    run(QString("UPDATE OR ABORT main.%1 AS it SET %2 WHERE %3")
            .arg(quoted(table.name), assignments.join(", "), addressCondition(table, "it")),
        cells);
}

void RowAccess::remove(const Table& table, const Json& row)
{
    run(QString("DELETE FROM main.%1 AS it WHERE %2").arg(quoted(table.name), addressCondition(table, "it")),
        addressOf(table, row));
}

QString spareRowid(const Table& table)
{
    return table.withoutRowid || table.keyIsRowid ? QString() : table.rowidName();
}

QString addressCondition(const Table& table, const QString& alias)
{
    QStringList conditions = addressNames(table);
    for (qsizetype part = 0; part < conditions.size(); ++part) {
        conditions[part] = QString("%1.%2 = ?").arg(alias, quoted(conditions[part]));
        if (table.withoutRowid)
            conditions[part] += " COLLATE " + quoted(table.keyCollations[part]);
    }
    return conditions.join(" AND ");
}

Json addressOf(const Table& table, const Json& row)
{
    Json address = Json::array();
    for (const QString& name : addressNames(table))
        address.push_back(member(row, name.toUtf8().constData()));
    return address;
}

QStringList namesOf(const Table& table, const std::vector<int>& columns)
{
    QStringList names;
    for (const int column : columns)
        names << table.columns[column].name;
    return names;
}

QStringList hiddenNames(const Table& table)
{
    QStringList names;
    for (const Column& column : table.columns) {
        if (column.hidden)
            names << column.name;
    }
    return names;
}

} // namespace belay::sqlite
