#include "app/sources/sqlite/schema.h"

#include "app/sources/sqlite/time_functions.h"
#include "app/sources/sqlite/unparsed.h"
#include "models/base/digest.h"

#include <algorithm>

namespace belay::sqlite {
namespace {

using SchemaEntries = std::map<QString, SchemaEntry>;

// As a statement, since a table of the user's could take the name of a pragma's table-valued form.
Statement pragmaOn(Database& database, const QString& pragma, const QString& name)
{
    return database.prepare(QString("PRAGMA main.%1(%2)").arg(pragma, quoted(name)));
}

void readColumns(Database& database, Table& table)
{
    enum Storage { Plain, ModuleArgument, Virtual, Stored };
    std::map<qint64, QString> keyByPosition;
    for (Statement row = pragmaOn(database, "table_xinfo", table.name); row.step();) {
        const qint64 storage = row.integer(6);
        if (storage == ModuleArgument)
            continue;
        if (row.integer(5) > 0)
            keyByPosition[row.integer(5)] = row.text(1);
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

QString textOf(const QString& sql, Tokens part)
{
    return part.empty() ? QString() : sql.mid(part.front().start, part.back().end - part.front().start);
}

/// For an expression that each write of a row computes.
void checkTimesIn(Database& database, Tokens expression, Table& table)
{
    if (const QString call = unknownTimeCall(database, expression); !call.isEmpty())
        table.obstacle = wouldGiveNull("The table " + table.name, call);
}

/// What no pragma tells: the inputs of computed columns, and the checks.
void readDefinition(Database& database, Table& table)
{
    const std::vector<Token> tokens = tokensOf(table.sql);
    const Tokens body = enclosed(tokens, findWord(tokens, {"("}));
    const std::vector<Tokens> definitions = split(body, {","});
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        Column& column = table.columns[index];
        if (const QString call = unknownTimeCall(database, tokensOf(column.defaultSql)); !call.isEmpty())
            table.unknownDefaults[column.name] = call;
        if (!column.computed)
            continue;
        const Tokens definition = definitions.at(index);
        const Tokens formula = enclosed(definition, findWord(definition, {"as"}) + 1);
        checkTimesIn(database, formula, table);
        for (const Column& input : table.columns) {
            if (mentions(formula, input.name))
                column.inputs << input.name;
        }
    }
    for (std::size_t at = findWord(body, {"check"}); at < body.size(); at = findWord(body, {"check"}, at + 1)) {
        checkTimesIn(database, enclosed(body, at + 1), table);
        table.checks << textOf(table.sql, enclosed(body, at + 1));
    }
    table.conditions << table.checks;
}

void readIndexDefinition(Database& database, const Tree& index, bool isUnique, Table& table)
{
    const std::vector<Token> tokens = tokensOf(index.sql);
    checkTimesIn(database, tokens, table);
    if (!isUnique || tokens.empty())
        return;
    const Tokens fields = enclosed(tokens, findWord(tokens, {"("}));
    if (std::ranges::count(index.fields, Tree::expression) > 0) {
        table.conditions << textOf(index.sql, fields);
        for (const Column& column : table.columns) {
            if (mentions(fields, column.name))
                table.uniqueColumns << column.name;
        }
    }
    if (const Tokens filter = between(tokens, findWord(tokens, {"where"}) + 1, tokens.size()); !filter.empty())
        table.conditions << textOf(index.sql, filter);
}

void readTrees(Database& database, const SchemaEntries& entries, Table& table, Schema& schema)
{
    Tree rows{table.name};
    for (int column = 0; column < std::ssize(table.columns); ++column) {
        if (table.columns[column].stored)
            rows.fields.push_back(column);
    }
    table.keyIsRowid = table.key.size() == 1;
    for (Statement index = pragmaOn(database, "index_list", table.name); index.step();) {
        const bool isUnique = index.integer(2) != 0;
        const bool isKey = index.text(3) == "pk";
        const bool holdsRows = isKey && table.withoutRowid;
        table.keyIsRowid = table.keyIsRowid && !isKey;
        if (holdsRows)
            table.key.clear();
        std::vector<int> fields;
        for (Statement field = pragmaOn(database, "index_xinfo", index.text(1)); field.step();) {
            fields.push_back(static_cast<int>(field.integer(1)));
            if (field.integer(5) == 0 || fields.back() < 0)
                continue;
            if (isUnique)
                table.uniqueColumns << field.text(2);
            if (holdsRows) {
                table.key << field.text(2);
                table.keyCollations << field.text(4);
            }
        }
        if (holdsRows) {
            rows.fields = fields;
        } else if (const auto entry = entries.find(folded(index.text(1))); entry != entries.end()) {
            Tree& tree = schema.trees[entry->second.root];
            tree = {table.name, true, fields, entry->second.sql};
            readIndexDefinition(database, tree, isUnique, table);
        }
    }
    schema.trees[entries.at(folded(table.name)).root] = rows;
    if (table.keyIsRowid) {
        Column& key = *std::ranges::find(table.columns, table.key.front(), &Column::name);
        key.numbered = true;
        key.notNull = true;
        table.uniqueColumns << key.name;
    }
    table.uniqueColumns.removeDuplicates();
    table.isPlain = table.isOrdinary() && table.conditions.isEmpty();
}

void readForeignKeys(Database& database, const Schema& schema, Table& table)
{
    const auto nameIn = [](const Table& owner, const QString& name) {
        const Column* column = owner.columnCalled(name);
        return column ? column->name : QString();
    };
    const auto follows = [](const QString& action) { return action != "NO ACTION" && action != "RESTRICT"; };
    std::map<qint64, ForeignKey, std::greater<>> declared; // SQLite numbers them from the last.
    for (Statement row = pragmaOn(database, "foreign_key_list", table.name); row.step();) {
        const Table* parent = schema.find(row.text(2));
        if (!parent) {
            table.missingParents << row.text(2);
            continue;
        }
        ForeignKey& key = declared[row.integer(0)];
        const bool namesColumn = sqlite3_column_type(row.handle(), 4) != SQLITE_NULL;
        key.parent = parent->name;
        key.to << (namesColumn ? nameIn(*parent, row.text(4)) : parent->key.value(key.from.size()));
        key.from << nameIn(table, row.text(3));
        key.followsUpdate = follows(row.text(5));
        key.followsDelete = follows(row.text(6));
    }
    for (const auto& entry : declared) {
        if (!(entry.second.from + entry.second.to).contains(QString()))
            table.foreignKeys.push_back(entry.second);
    }
}

void findLimitsOfCapture(Table& table)
{
    QString reason;
    if (!table.withoutRowid && table.rowidName().isEmpty())
        reason = "its columns have taken every name of the rowid";
    bool isPastVirtual = false;
    for (const Column& column : table.columns) {
        // Versions of SQLite disagree on how the preupdate hook numbers the columns after a virtual one.
        if (table.withoutRowid && isPastVirtual && table.key.contains(column.name))
            reason = "it is WITHOUT ROWID and has a virtual column before its key";
        isPastVirtual = isPastVirtual || !column.stored;
    }
    if (!reason.isEmpty())
        table.obstacle = QString("A change to \"%1\" cannot be captured in full: %2.").arg(table.name, reason);
}

void readTable(Database& database, const SchemaEntries& entries, Table table, Schema& schema)
{
    try {
        readColumns(database, table);
    } catch (const Failure& failure) {
        // A view over a dropped table, or a virtual table whose module is not here, must not spoil the rest.
        if (table.isOrdinary() || primaryStatus(failure) != SQLITE_ERROR)
            throw;
        return;
    }
    const QString name = folded(table.name);
    if (table.isOrdinary()) {
        readDefinition(database, table);
        readTrees(database, entries, table, schema);
        findLimitsOfCapture(table);
    } else if (const std::vector<Token> tokens = tokensOf(table.sql); table.isVirtual) {
        const QString& module = tokens.at(findWord(tokens, {"using"}) + 1).name;
        table.isFullText = module == "fts3" || module == "fts4" || module == "fts5";
        table.placeIsKey = table.isFullText;
    } else if (const QString call = unknownTimeCall(database, tokens); !call.isEmpty()) {
        schema.unknownTimes[name] = wouldGiveNull("The view " + table.name, call);
    }
    schema.layout.add(schema.tables[name] = std::move(table));
}

void readTrigger(Database& database, const SchemaEntry& entry, Schema& schema)
{
    const Table* table = schema.find(entry.table);
    if (!table)
        return;
    Trigger trigger{entry.name, table->name, {}, tokensOf(entry.sql)};
    const std::size_t event = findWord(trigger.code, {"insert", "update", "delete"});
    trigger.events = {isAt(trigger.code, event, {"insert"})       ? RowOperation::Insert
                          : isAt(trigger.code, event, {"update"}) ? RowOperation::Update
                                                                  : RowOperation::Delete};
    if (const QString call = unknownTimeCall(database, trigger.code); !call.isEmpty())
        schema.unknownTimes[folded(entry.name)] = wouldGiveNull("The trigger " + entry.name, call);
    schema.triggers[folded(entry.name)] = &schema.layout.triggers.emplace(table->name, std::move(trigger))->second;
}

} // namespace

QString Table::rowidName() const
{
    if (keyIsRowid)
        return key.front();
    for (const char* candidate : {"rowid", "_rowid_", "oid"}) {
        if (!withoutRowid && !columnCalled(candidate))
            return candidate;
    }
    return {};
}

const Column* Table::columnFor(const QString& columnName) const
{
    if (const Column* own = columnCalled(columnName))
        return own;
    const QString wanted = folded(columnName);
    return keyIsRowid && (wanted == "rowid" || wanted == "_rowid_" || wanted == "oid") ? column(key.front()) : nullptr;
}

bool Table::hides(const QString& columnName) const
{
    const Column* own = columnFor(columnName);
    return own && own->hidden;
}

const Table* Schema::find(const QString& name) const
{
    const auto found = tables.find(folded(name));
    return found == tables.end() ? nullptr : &found->second;
}

QByteArray schemaDigest(Database& database)
{
    Digest digest;
    for (Statement row = database.prepare("SELECT name, rootpage, sql FROM main.sqlite_schema"); row.step();)
        digest.add(toBytes(row.row()));
    return digest.text().toLatin1();
}

void readSchema(Database& database, Schema& schema)
{
    SchemaEntries entries;
    std::vector<SchemaEntry> triggers;
    std::vector<SchemaEntry> unparsed;
    for (Statement row = database.prepare("SELECT type, name, tbl_name, rootpage, sql FROM main.sqlite_schema");
         row.step();) {
        const SchemaEntry entry{row.text(0), row.text(1), row.text(2), row.integer(3), row.text(4)};
        const bool isTrigger = entry.type == "trigger";
        if (isTrigger)
            triggers.push_back(entry);
        if (database.skipsUnparsed() && !isParsed(database, entry)) {
            unparsed.push_back(entry);
            // A trigger may have the name of a table.
            schema.unparsed[isTrigger ? entry.called() : folded(entry.name)] = entry.called();
        } else if (!isTrigger) {
            entries[folded(entry.name)] = entry;
        }
    }
    for (Statement row = database.prepare("PRAGMA main.table_list"); row.step();) {
        const QString name = folded(row.text(1));
        const QString type = row.text(2);
        if (type == "shadow") {
            schema.shadowTables.insert(name);
        } else if (name == "sqlite_sequence") {
            schema.sequenceRoot = entries.at(name).root;
        } else if (!name.startsWith("sqlite_") && name != receiptsTable && entries.contains(name)) {
            Table table{{.name = row.text(1), .schemaName = "main", .ownName = row.text(1), .isView = type == "view"}};
            table.sql = entries.at(name).sql;
            table.isVirtual = type == "virtual";
            table.isStored = table.isOrdinary();
            table.withoutRowid = row.integer(4) != 0;
            readTable(database, entries, std::move(table), schema);
        }
    }
    for (auto& entry : schema.tables) {
        if (entry.second.isOrdinary())
            readForeignKeys(database, schema, entry.second);
    }
    for (const SchemaEntry& entry : triggers)
        readTrigger(database, entry, schema);
    for (const SchemaEntry& entry : unparsed)
        closeWhatItAffects(entry, schema);
}

} // namespace belay::sqlite
