#include "models/items/row_edits.h"

#include "models/base/sql_text.h"

namespace belay {
namespace {

QString literalOf(const Json& cell)
{
    return cell.is_string() ? sqlText(stringIn(cell)) : toText(cell).toUpper();
}

QString equationsOf(const RowEdits::Cells& cells, const QString& separator)
{
    QStringList parts;
    for (const auto& [column, cell] : cells)
        parts << sqlName(column) + " = " + literalOf(cell);
    return parts.join(separator);
}

} // namespace

const RowEdits::Edited* RowEdits::find(const QString& table, const Json& key) const
{
    const auto found = rows.find({table, key});
    return found == rows.end() ? nullptr : &found->second;
}

void RowEdits::set(const QString& table, const Json& key, const QString& column, const std::optional<Json>& cell)
{
    Edited& row = rows[{table, key}];
    if (cell)
        row.cells[column] = *cell;
    else
        row.cells.erase(column);
    if (row.cells.empty() && !row.isDeleted)
        rows.erase({table, key});
}

void RowEdits::toggleDeletion(const QString& table, const Json& key)
{
    Edited& row = rows[{table, key}];
    row.isDeleted = !row.isDeleted;
    row.turn = ++turns;
    if (row.cells.empty() && !row.isDeleted)
        rows.erase({table, key});
}

QStringList RowEdits::statements() const
{
    QStringList all;
    for (const auto& [table, cells] : added) {
        QStringList columns;
        QStringList values;
        for (const auto& [column, cell] : cells) {
            columns << sqlName(column);
            values << literalOf(cell);
        }
        if (!cells.empty())
            all << QString("INSERT INTO %1 (%2) VALUES (%3)")
                       .arg(sqlName(table), columns.join(", "), values.join(", "));
    }
    std::map<int, QString> deletions;
    for (const auto& [name, row] : rows) {
        Cells key;
        for (const auto& part : name.second.items())
            key[exactText(part.key())] = part.value();
        const QString where = " WHERE " + equationsOf(key, " AND ");
        if (row.isDeleted)
            deletions[row.turn] = "DELETE FROM " + sqlName(name.first) + where;
        else
            all << "UPDATE " + sqlName(name.first) + " SET " + equationsOf(row.cells, ", ") + where;
    }
    for (const auto& [turn, statement] : deletions)
        all << statement;
    return all;
}

} // namespace belay
