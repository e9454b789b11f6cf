#include "app/sources/postgres/hiding.h"

#include <algorithm>

namespace belay::postgres {
namespace {

void hideEntry(Schema& schema, const QString& entry)
{
    bool found = false;
    for (auto& [oid, table] : schema.tables) {
        for (Column& column : table.columns) {
            const QStringList names{table.name + '.' + column.name,
                                    table.schemaName + '.' + table.ownName + '.' + column.name};
            if (!names.contains(entry, Qt::CaseInsensitive))
                continue;
            if (table.kind == Table::Kind::View)
                refuseHideEntryOfView(entry);
            column.hidden = found = true;
        }
    }
    if (!found)
        refuseUnknownHideEntry(entry);
}

bool isHidden(const Table* table, const QString& name)
{
    const Column* column = table ? table->column(name) : nullptr;
    return column && column->hidden;
}

/// PostgreSQL records what a view needs as a whole, not what each of its columns does.
bool viewNeedsHidden(const Schema& schema, const ViewInputs& view)
{
    return view.callsRoutines || std::ranges::any_of(view.columns, [&](const auto& input) {
               const Table* table = schema.find(input.first);
               const bool takesAll = view.takesWholeRows || table->kind == Table::Kind::View;
               return takesAll ? !table->hiddenColumns().isEmpty() : isHidden(table, input.second);
           });
}

bool takesHiddenValues(const Schema& schema, const Table& table, const Column& column)
{
    if (const auto view = schema.views.find(table.oid); view != schema.views.end())
        return viewNeedsHidden(schema, view->second);
    const auto refersToHidden = [&](const ForeignKey& key) {
        return isHidden(schema.find(key.parent), key.to.value(key.from.indexOf(column.name)));
    };
    return std::ranges::any_of(column.inputs, [&](const QString& input) { return isHidden(&table, input); })
        || std::ranges::any_of(table.relatives, [&](Oid oid) { return isHidden(schema.find(oid), column.name); })
        || std::ranges::any_of(table.foreignKeys, refersToHidden);
}

} // namespace

void hideColumns(Schema& schema, const QStringList& hide)
{
    for (const QString& entry : hide)
        hideEntry(schema, entry);
    for (bool spread = !hide.isEmpty(); std::exchange(spread, false);) {
        for (auto& [oid, table] : schema.tables) {
            for (Column& column : table.columns) {
                if (!column.hidden && takesHiddenValues(schema, table, column))
                    column.hidden = spread = true;
            }
        }
    }
}

QStringList hiddenColumnsOpenTo(Connection& reader, const Schema& schema)
{
    Json hidden = Json::array();
    for (const auto& [oid, table] : schema.tables) {
        // The guard keeps every query away from a hidden view.
        for (const QString& column : table.kind == Table::Kind::View ? QStringList() : table.hiddenColumns())
            hidden.push_back(Json::array({table.schemaName, table.ownName, column, table.name + '.' + column}));
    }
    return reader.texts(R"(
        SELECT h->>3 FROM json_array_elements($1::json) h
        JOIN pg_namespace n ON n.nspname = h->>0
        JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = h->>1
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = h->>2
        WHERE has_column_privilege(a.attrelid, a.attnum, 'SELECT') ORDER BY 1)",
                        Json::array({toText(hidden)}));
}

} // namespace belay::postgres
