#include "app/sources/sqlite/hiding.h"

#include "app/sources/sqlite/program.h"
#include "app/sources/sqlite/tokens.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

ColumnSet columnsNamed(const Schema& schema, const QString& entry)
{
    // Either name may have dots of its own.
    ColumnSet named;
    for (qsizetype dot = entry.indexOf('.'); dot >= 0; dot = entry.indexOf('.', dot + 1)) {
        const Table* table = schema.find(entry.left(dot));
        const int column = table ? table->indexOf(entry.mid(dot + 1)) : -1;
        if (column < 0)
            continue;
        if (table->kind == Table::Kind::View)
            refuseHideEntryOfView(entry);
        named.emplace(table, column);
    }
    if (named.empty())
        refuseUnknownHideEntry(entry);
    return named;
}

/// Whether a virtual table holds hidden values: as its content, or from a trigger that feeds it.
bool holdsHidden(const Schema& schema, const Table& index)
{
    const std::vector<Token> definition = tokenize(index.sql);
    for (const auto& entry : schema.tables) {
        const Table& source = entry.second;
        if (!source.hidesAny() || !mentions(definition, source.name))
            continue;
        for (const Column& column : source.columns) {
            const bool taken = index.indexOf(column.name) >= 0 || mentions(definition, column.name);
            if (column.hidden && (taken || source.kind == Table::Kind::Virtual))
                return true;
        }
    }
    for (const auto& entry : schema.triggers) {
        const Table* source = schema.find(entry.second.table);
        if (!source || !source->hidesAny())
            continue;
        const std::vector<Token> trigger = tokenize(entry.second.sql);
        for (const Tokens step : split(trigger, {";"})) {
            const auto feeds = [step](const Column& column) { return column.hidden && mentions(step, column.name); };
            if (mentions(step, index.name) && std::any_of(source->columns.begin(), source->columns.end(), feeds))
                return true;
        }
    }
    return false;
}

/// A search looks in every column of a virtual table, so it is hidden whole. True if that hid more.
bool hideVirtualTables(Schema& schema)
{
    bool hidMore = false;
    for (auto& entry : schema.tables) {
        Table& table = entry.second;
        if (table.kind != Table::Kind::Virtual || !holdsHidden(schema, table))
            continue;
        for (Column& column : table.columns)
            hidMore = !std::exchange(column.hidden, true) || hidMore;
    }
    return hidMore;
}

/// False if the view is broken or shows what is outside the ontology.
bool hideInView(const Inspector& inspector, Table& view)
{
    const auto reachOf = [&](const QString& columns) {
        return inspector.inspect(QString("SELECT %1 FROM %2").arg(columns, quoted(view.name)),
                                 Inspector::Scope::Statement);
    };
    try {
        const Reach whole = reachOf("*");
        for (Column& column : view.columns)
            column.hidden = whole.usesHidden() && reachOf(quoted(column.name)).usesHidden();
        return !whole.leavesOntology;
    } catch (const Failure& failure) {
        if (primaryStatus(failure) != SQLITE_ERROR)
            throw;
        return false;
    }
}

void hideInViews(Database& database, Schema& schema)
{
    const Inspector inspector(database, schema);
    for (auto entry = schema.tables.begin(); entry != schema.tables.end();) {
        const bool keep = entry->second.kind != Table::Kind::View || hideInView(inspector, entry->second);
        entry = keep ? std::next(entry) : schema.tables.erase(entry);
    }
}

} // namespace

Schema governedSchema(Database& database, const QStringList& hide)
{
    Schema schema = readSchema(database);
    ColumnSet named;
    for (const QString& entry : hide)
        named.merge(columnsNamed(schema, entry));
    for (const auto& [table, column] : withDependents(schema, named))
        schema.tables.at(folded(table->name)).columns[column].hidden = true;

    // A view can read a virtual table, and a virtual table can take its content from a view.
    do {
        hideInViews(database, schema);
    } while (hideVirtualTables(schema));
    return schema;
}

ColumnSet withDependents(const Schema& schema, ColumnSet columns)
{
    for (std::size_t known = 0; known != columns.size();) {
        known = columns.size();
        for (const auto& entry : schema.tables) {
            const Table* table = &entry.second;
            for (int column = 0; column < table->columnCount(); ++column) {
                for (const int input : table->columns[column].inputs) {
                    if (columns.contains({table, input}))
                        columns.emplace(table, column);
                }
            }
            for (const ForeignKey& key : table->foreignKeys) {
                for (std::size_t part = 0; part < key.from.size(); ++part) {
                    if (columns.contains({schema.find(key.parent), key.to[part]}))
                        columns.emplace(table, key.from[part]);
                }
            }
        }
    }
    return columns;
}

QString withoutHiddenNames(QString message, const Schema& schema)
{
    QStringList names;
    for (const auto& entry : schema.tables) {
        for (const Column& column : entry.second.columns) {
            if (column.hidden && entry.second.kind == Table::Kind::Ordinary)
                names << column.name;
        }
    }
    return withoutNames(std::move(message), names);
}

} // namespace belay::sqlite
