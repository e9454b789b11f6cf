#include "app/sources/sqlite/hiding.h"

#include "app/sources/relational/hiding.h"
#include "app/sources/sqlite/comments.h"
#include "app/sources/sqlite/program.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

/// Whether a virtual table holds hidden values: as its content, or from a trigger that feeds it.
bool holdsHidden(const Schema& schema, const Table& index)
{
    const std::vector<Token> definition = tokensOf(index.sql);
    for (const auto& entry : schema.tables) {
        const Table& source = entry.second;
        if (!source.hidesAny() || !mentions(definition, source.name))
            continue;
        for (const Column& column : source.columns) {
            const bool taken = index.columnCalled(column.name) || mentions(definition, column.name);
            if (column.hidden && (taken || source.isVirtual))
                return true;
        }
    }
    for (const auto& entry : schema.triggers) {
        const Table* source = schema.find(entry.second->table);
        if (!source || !source->hidesAny())
            continue;
        for (const Tokens step : split(entry.second->code, {";"})) {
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
        if (!table.isVirtual || !(table.hidesAny() || holdsHidden(schema, table)))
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
            column.hidden = column.hidden || (whole.usesHidden() && reachOf(quoted(column.name)).usesHidden());
        return !whole.leavesOntology;
    } catch (const Failure& failure) {
        if (primaryStatus(failure) != SQLITE_ERROR)
            throw;
        return false;
    }
}

/// True if that hid more.
bool hideInViews(Database& database, Schema& schema)
{
    const Inspector inspector(database, schema, schema.sequenceRoot);
    bool hidMore = false;
    for (auto entry = schema.tables.begin(); entry != schema.tables.end();) {
        Table& table = entry->second;
        const QStringList hidden = table.hiddenColumns();
        if (table.isView && !hideInView(inspector, table)) {
            schema.layout.remove(table);
            entry = schema.tables.erase(entry);
        } else {
            hidMore = hidMore || hidden != table.hiddenColumns();
            ++entry;
        }
    }
    return hidMore;
}

} // namespace

std::shared_ptr<const Schema> governedSchema(Database& database, const SourceConfig& config)
{
    auto schema = std::make_shared<Schema>();
    readSchema(database, *schema);
    hideColumns(schema->layout, config, [&] {
        const bool hidInViews = hideInViews(database, *schema);
        return hideVirtualTables(*schema) || hidInViews;
    });
    for (auto& entry : schema->tables)
        readComments(entry.second);
    return schema;
}

QString withoutHiddenColumnsInStars(const QString& sql, const Schema& schema)
{
    const std::vector<Token> tokens = tokensOf(sql);
    std::set<const Table*> tables;
    bool hasStar = false;
    QString text = sql;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        hasStar = hasStar || isStar(tokens, at);
        const Table* table = tokens[at].isName() ? schema.find(tokens[at].text) : nullptr;
        if (!table || !table->hidesAny() || table->hiddenColumns() == table->columnNames())
            continue;
        tables.insert(table);
        if (isAt(tokens, at - 1, {"."}) && at >= 2 && tokens[at - 2].name == "main") {
            const qsizetype length = tokens[at].start - tokens[at - 2].start;
            text.replace(tokens[at - 2].start, length, QString(length, ' '));
        }
    }
    QStringList standIns;
    for (const Table* table : tables) {
        // With the column gone, a bare name could come to mean another table's. A stand-in has no rowid either.
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const bool isRowid = isAt(tokens, at, {"rowid", "_rowid_", "oid"}) && !table->columnCalled(tokens[at].text);
            if (isRowid || (tokens[at].isName() && table->hides(tokens[at].text) && !isAt(tokens, at - 1, {"."})))
                return {};
        }
        QStringList columns;
        for (const Column& column : table->columns) {
            if (!column.hidden)
                columns << quoted(column.name);
        }
        standIns
            << QString("%1 AS NOT MATERIALIZED (SELECT %2 FROM main.%1)").arg(quoted(table->name), columns.join(", "));
    }
    if (!hasStar || standIns.isEmpty())
        return {};
    if (!tokens.front().is("with"))
        return "WITH " + standIns.join(", ") + ' ' + text;
    return text.insert(tokens[isAt(tokens, 1, {"recursive"}) ? 1 : 0].end, ' ' + standIns.join(", ") + ", ");
}

} // namespace belay::sqlite
