#include "app/sources/sqlite/schema.h"

#include "app/sources/sqlite/tokens.h"

#include <QCryptographicHash>

#include <algorithm>

namespace belay::sqlite {
namespace {

struct SchemaEntry
{
    qint64 root = 0;
    QString sql;
};

using SchemaEntries = std::map<QString, SchemaEntry>;

// As a statement, since a table of the user's could take the name of a pragma's table-valued form.
Statement pragmaOn(Database& database, const QString& pragma, const QString& name)
{
    return database.prepare(QString("PRAGMA main.%1(%2)").arg(pragma, quoted(name)));
}

void readColumns(Database& database, Table& table)
{
    enum Storage { Plain, ModuleArgument, Virtual, Stored };
    std::map<qint64, int> keyByPosition;
    for (Statement row = pragmaOn(database, "table_xinfo", table.name); row.step();) {
        const qint64 storage = row.integer(6);
        if (storage == ModuleArgument)
            continue;
        if (row.integer(5) > 0)
            keyByPosition[row.integer(5)] = table.columnCount();
        table.columns.push_back({.name = row.text(1),
                                 .type = row.text(2),
                                 .defaultSql = row.text(4),
                                 .notNull = row.integer(3) != 0,
                                 .computed = storage != Plain,
                                 .stored = storage != Virtual});
    }
    for (const auto& entry : keyByPosition)
        table.key.push_back(entry.second);
}

void readInputs(Table& table)
{
    const std::vector<Token> tokens = tokenize(table.sql);
    const std::vector<Tokens> definitions = split(enclosed(tokens, findWord(tokens, {"("})), {","});
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        if (!table.columns[index].computed)
            continue;
        const Tokens definition = definitions.at(index);
        const Tokens formula = enclosed(definition, findWord(definition, {"as"}) + 1);
        for (int input = 0; input < table.columnCount(); ++input) {
            if (mentions(formula, table.columns[input].name))
                table.columns[index].inputs.push_back(input);
        }
    }
}

void readTrees(Database& database, const SchemaEntries& entries, Table& table, Schema& schema)
{
    Tree rows{table.name};
    for (int column = 0; column < table.columnCount(); ++column) {
        if (table.columns[column].stored)
            rows.fields.push_back(column);
    }
    table.keyIsRowid = table.key.size() == 1;
    for (Statement index = pragmaOn(database, "index_list", table.name); index.step();) {
        const bool isKey = index.text(3) == "pk";
        const bool holdsRows = isKey && table.withoutRowid;
        table.keyIsRowid = table.keyIsRowid && !isKey;
        if (holdsRows)
            table.key.clear();
        std::vector<int> fields;
        for (Statement field = pragmaOn(database, "index_xinfo", index.text(1)); field.step();) {
            fields.push_back(static_cast<int>(field.integer(1)));
            if (holdsRows && field.integer(5) != 0) {
                table.key.push_back(fields.back());
                table.keyCollations << field.text(4);
            }
        }
        if (holdsRows)
            rows.fields = fields;
        else if (const auto entry = entries.find(folded(index.text(1))); entry != entries.end())
            schema.trees[entry->second.root] = {table.name, true, fields, entry->second.sql};
    }
    schema.trees[entries.at(folded(table.name)).root] = rows;
}

void readForeignKeys(Database& database, const Schema& schema, Table& table)
{
    std::map<qint64, ForeignKey, std::greater<>> declared; // SQLite numbers them from the last.
    for (Statement row = pragmaOn(database, "foreign_key_list", table.name); row.step();) {
        const Table* parent = schema.find(row.text(2));
        if (!parent)
            continue;
        ForeignKey& key = declared[row.integer(0)];
        const std::size_t position = key.from.size();
        key.parent = parent->name;
        key.from.push_back(table.indexOf(row.text(3)));
        if (sqlite3_column_type(row.handle(), 4) != SQLITE_NULL)
            key.to.push_back(parent->indexOf(row.text(4)));
        else
            key.to.push_back(position < parent->key.size() ? parent->key[position] : -1);
    }
    for (const auto& entry : declared) {
        const ForeignKey& key = entry.second;
        if (std::count(key.from.begin(), key.from.end(), -1) + std::count(key.to.begin(), key.to.end(), -1) == 0)
            table.foreignKeys.push_back(key);
    }
}

void readTable(Database& database, const SchemaEntries& entries, Table table, Schema& schema)
{
    try {
        readColumns(database, table);
    } catch (const Failure& failure) {
        // A view over a dropped table, or a virtual table whose module is not here, must not spoil the rest.
        if (table.kind == Table::Kind::Ordinary || primaryStatus(failure) != SQLITE_ERROR)
            throw;
        return;
    }
    if (table.kind == Table::Kind::Ordinary) {
        readInputs(table);
        readTrees(database, entries, table, schema);
    } else if (table.kind == Table::Kind::Virtual) {
        const std::vector<Token> tokens = tokenize(table.sql);
        const QString& module = tokens.at(findWord(tokens, {"using"}) + 1).name;
        table.isFullText = module == "fts3" || module == "fts4" || module == "fts5";
    }
    const QString name = folded(table.name);
    schema.tables[name] = std::move(table);
}

/// Empty if one of them is hidden.
QStringList visibleNames(const Table& table, const std::vector<int>& columns)
{
    QStringList names;
    for (const int column : columns) {
        if (table.hides(column))
            return {};
        names << table.columns[column].name;
    }
    return names;
}

} // namespace

int Table::indexOf(const QString& column) const
{
    const QString wanted = folded(column);
    for (int index = 0; index < columnCount(); ++index) {
        if (columns[index].name.size() == wanted.size() && folded(columns[index].name) == wanted)
            return index;
    }
    return -1;
}

QString Table::rowidName() const
{
    for (const char* candidate : {"rowid", "_rowid_", "oid"}) {
        if (indexOf(candidate) < 0)
            return candidate;
    }
    return {};
}

bool Table::hides(int column) const
{
    return column >= 0 && column < columnCount() && columns[column].hidden;
}

bool Table::hidesAny() const
{
    return std::any_of(columns.begin(), columns.end(), [](const Column& column) { return column.hidden; });
}

const Table* Schema::find(const QString& name) const
{
    const auto found = tables.find(folded(name));
    return found == tables.end() ? nullptr : &found->second;
}

QByteArray schemaDigest(Database& database)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (Statement row = database.prepare("SELECT name, rootpage, sql FROM main.sqlite_schema"); row.step();)
        hash.addData(toBytes(row.row()));
    return hash.result();
}

Schema readSchema(Database& database)
{
    Schema schema;
    SchemaEntries entries;
    for (Statement row = database.prepare("SELECT type, name, tbl_name, rootpage, sql FROM main.sqlite_schema");
         row.step();) {
        if (row.text(0) == "trigger")
            schema.triggers[folded(row.text(1))] = {row.text(2), row.text(4)};
        else
            entries[folded(row.text(1))] = {row.integer(3), row.text(4)};
    }
    for (Statement row = database.prepare("PRAGMA main.table_list"); row.step();) {
        const QString name = folded(row.text(1));
        const QString type = row.text(2);
        if (type == "shadow") {
            schema.shadowTables.insert(name);
        } else if (name == "sqlite_sequence") {
            schema.sequenceRoot = entries.at(name).root;
        } else if (!name.startsWith("sqlite_") && name != receiptsTable) {
            Table table{.name = row.text(1), .sql = entries.at(name).sql, .withoutRowid = row.integer(4) != 0};
            if (type != "table")
                table.kind = type == "view" ? Table::Kind::View : Table::Kind::Virtual;
            readTable(database, entries, std::move(table), schema);
        }
    }
    for (auto& entry : schema.tables) {
        if (entry.second.kind == Table::Kind::Ordinary)
            readForeignKeys(database, schema, entry.second);
    }
    return schema;
}

Ontology ontologyOf(const Schema& schema)
{
    Ontology ontology;
    for (const auto& entry : schema.tables) {
        const Table& table = entry.second;
        ObjectType type{table.name, table.kind == Table::Kind::View, {}, visibleNames(table, table.key)};
        for (int index = 0; index < table.columnCount(); ++index) {
            const Column& column = table.columns[index];
            if (!column.hidden)
                type.columns.push_back({column.name, column.type, !column.notNull && index != table.rowidIndex()});
        }
        if (!type.columns.empty())
            ontology.types.push_back(std::move(type));
        for (const ForeignKey& key : table.foreignKeys) {
            Link link{table.name, visibleNames(table, key.from), key.parent,
                      visibleNames(*schema.find(key.parent), key.to)};
            if (!link.fromFields.isEmpty() && !link.toFields.isEmpty())
                ontology.links.push_back(std::move(link));
        }
    }
    return ontology;
}

} // namespace belay::sqlite
