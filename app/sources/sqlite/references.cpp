#include "app/sources/sqlite/references.h"

#include "app/sources/relational/undo.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

Json rowOf(const QStringList& names, const Json& cells)
{
    Json row = Json::object();
    for (qsizetype index = 0; index < names.size(); ++index)
        row[names[index].toStdString()] = cells.at(index);
    return row;
}

QString orphanName(const Table& table, const Json& row)
{
    Json key = Json::object();
    for (const QString& name : table.key.empty() ? QStringList{table.rowidName()} : namesOf(table, table.key))
        key[name.toStdString()] = member(row, name.toUtf8().constData());
    return relational::rowCalled(table.name, key, hiddenNames(table));
}

} // namespace

References::References(RowAccess& rows, const Schema& schema) : m_rows(rows)
{
    for (const auto& entry : schema.tables) {
        const Table& child = entry.second;
        for (const ForeignKey& key : child.foreignKeys) {
            const Table* parent = schema.find(key.parent);
            m_relations.push_back({&child, parent, namesOf(child, key.from), namesOf(*parent, key.to)});
        }
    }
}

void References::watch(const Table& table, const RowChange& written, const Json& row)
{
    const QStringList altered = relational::alteredColumns(written);
    const auto touches = [&altered](const QStringList& columns) {
        return std::any_of(columns.begin(), columns.end(), [&](const QString& it) { return altered.contains(it); });
    };
    for (Relation& relation : m_relations) {
        if (relation.parent == &table && written.op != RowOperation::Delete && touches(relation.to))
            watchDependents(relation, written, row);
        if (relation.child != &table || written.op == RowOperation::Insert || !touches(relation.from))
            continue;
        Json values = Json::array();
        for (const QString& column : relation.from)
            values.push_back(member(altered.contains(column) ? written.before : row, column.toUtf8().constData()));
        if (std::none_of(values.begin(), values.end(), [](const Json& cell) { return cell.is_null(); }))
            relation.restored.emplace(std::move(values), &written);
    }
}

/// A join with the parent on the left compares as the foreign key does: by the parent's collation.
void References::watchDependents(Relation& relation, const RowChange& written, const Json& row)
{
    QStringList columns;
    QStringList matches;
    for (qsizetype index = 0; index < relation.from.size(); ++index) {
        columns << "child." + quoted(relation.from[index]);
        matches << QString("parent.%1 = %2").arg(quoted(relation.to[index]), columns.back());
    }
    const QString sql = QString("SELECT DISTINCT %1 FROM main.%2 AS parent JOIN main.%3 AS child ON %4 WHERE %5")
                            .arg(columns.join(", "), quoted(relation.parent->name), quoted(relation.child->name),
                                 matches.join(" AND "), addressCondition(*relation.parent, "parent"));
    for (Json& values : m_rows.run(sql, addressOf(*relation.parent, row)))
        relation.needed.emplace(std::move(values), &written);
}

Json References::orphan(const Relation& relation, const Json& values)
{
    if (!m_rows.find(*relation.parent, rowOf(relation.to, values), 1).empty())
        return nullptr;
    const std::vector<Json> children = m_rows.find(*relation.child, rowOf(relation.from, values), 1);
    return children.empty() ? Json() : children.front();
}

void References::verify()
{
    for (const Relation& relation : m_relations) {
        for (const auto& [values, written] : relation.restored) {
            if (!orphan(relation, values).is_null())
                relational::refuseUndo(*written, "referred to a row of " + relation.parent->name + " that is gone");
        }
        for (const auto& [values, written] : relation.needed) {
            if (const Json child = orphan(relation, values); !child.is_null())
                relational::refuseUndo(*written, "is now needed by " + orphanName(*relation.child, child));
        }
    }
}

} // namespace belay::sqlite
