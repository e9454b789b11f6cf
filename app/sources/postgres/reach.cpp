#include "app/sources/postgres/reach.h"

#include "app/sources/postgres/routines.h"
#include "app/sources/relational/exposure.h"
#include "app/sources/relational/writes.h"
#include "models/base/enum_names.h"

#include <QRegularExpression>

#include <algorithm>

namespace belay::postgres {
namespace {

/// The sequences that the code names, as in nextval('sales.order_no').
std::set<Oid> sequencesIn(Tokens code, const Schema& schema)
{
    std::set<Oid> found;
    for (std::size_t at = 0; at + 2 < code.size(); ++at) {
        if (!code[at].is("nextval"))
            continue;
        for (const Token& argument : enclosed(code, at + 1)) {
            QStringList parts;
            for (const Token& part : tokenize(argument.text, Lexicon::Postgres)) {
                if (part.isName())
                    parts << (part.kind == Token::Kind::Word ? part.name : part.text);
            }
            const auto oid = schema.oids.find({parts.value(parts.size() - 2), parts.value(parts.size() - 1)});
            if (oid != schema.oids.end() && schema.sequences.contains(oid->second))
                found.insert(oid->second);
        }
    }
    return found;
}

/// Its strings too, as statements of their own, since those may be run or may name a table.
std::vector<Token> withItsStrings(Tokens code)
{
    std::vector<Token> all(code.begin(), code.end());
    for (const Token& token : code) {
        if (token.kind == Token::Kind::String)
            std::ranges::move(tokenize(';' + token.text, Lexicon::Postgres), std::back_inserter(all));
    }
    return all;
}

/// False for a trigger on UPDATE OF other columns.
bool watchesAny(Tokens definition, const QStringList& columns)
{
    const std::size_t on = findWord(definition, {"on"});
    const Tokens watched = between(definition, findWord(definition, {"of"}) + 1, on);
    return watched.empty() || columns.isEmpty() || findWord(definition, {"instead"}) < on
        || std::ranges::any_of(columns, [watched](const QString& name) { return mentions(watched, name); });
}

} // namespace

Reach::Reach(const Schema& schema, QStringList mayCall) : m_schema(&schema), m_mayCall(std::move(mayCall)) { }

void Reach::addStatement(const Statement& statement)
{
    noteWords(statement.tokens);
    const bool asksForDefaults = mentions(statement.tokens, "default");
    for (const Mention& read : statement.reads) {
        if (read.table)
            followRead(*read.table, {});
    }
    for (const Target& target : statement.targets) {
        if (!target.table)
            continue;
        followWrite(*target.table, target.op, target.columns, {});
        // Without a list, an insert may also give fewer values than there are columns.
        for (const Column& column : target.table->columns) {
            if ((asksForDefaults && target.columns.contains(column.name))
                || (target.op == RowOperation::Insert && !mentions(statement.tokens, column.name)))
                followDefault(column, {});
        }
    }
    for (const QString& function : statement.calls)
        followCall(function, {});
    // An agent's statement is kept from hidden columns.
    const Exposure exposure(*m_schema, statement.tokens);
    readsHidden = readsHidden
        || (statement.author == Author::Configuration
            && (exposure.namesHidden(statement.tokens) || !exposure.wholeRowsIn(statement.tokens).empty()));
}

void Reach::addWrite(const Table& table, RowOperation operation, const QStringList& columns)
{
    followWrite(table, operation, columns, {});
}

void Reach::addCall(const QString& function)
{
    followCall(function, {});
}

void Reach::addValue(const Json& cell)
{
    const Token text{.kind = Token::Kind::String, .name = folded(stringIn(cell))};
    noteWords({&text, 1});
}

void Reach::refuseWayOut() const
{
    if (wayOut.isEmpty())
        return;
    fail(ErrorCode::Refused,
         QString("This can reach %1()%2, and a rollback does not take back what that does, so even a preview would do "
                 "it. If that is harmless, add \"%3\" to the source's \"preview_may_call\" in belay.json.")
             .arg(wayOut.last(), wayOut.size() > 1 ? " through " + wayOut.first() + "()" : QString(), wayOut.first()));
}

void Reach::refuseServersState() const
{
    static const QRegularExpression moving(R"(\Apg_(current|last)_wal_)");
    const auto found = std::ranges::find_if(calls, [](const QString& name) { return name.contains(moving); });
    if (found != calls.end()) {
        fail(ErrorCode::Refused,
             QString("This can reach %1(), whose value will be another when the change runs, so no card could show "
                     "what would be written. Only times, new ids and long random tokens may differ. Have the trigger "
                     "or the default log txid_current() instead.")
                 .arg(*found));
    }
}

Discretion Reach::discretion() const
{
    Discretion discretion{.nearValues = readsHidden};
    for (const Table* table : tables) {
        discretion.names << table->hiddenColumns();
        const Column* first = table->columns.empty() ? nullptr : &table->columns.front();
        if (first && table->key.contains(first->name) && !first->hidden && (first->numbered || !readsHidden))
            discretion.leadingKeys[table->schemaName + '.' + table->ownName] = first->name;
    }
    return discretion;
}

QStringList Reach::filteredTables() const
{
    QStringList names;
    for (const Table* table : tables) {
        if (table->isFiltered)
            names << table->name;
    }
    names.sort();
    return names;
}

bool Reach::isNew(const void* object, const QString& detail, const Path& path)
{
    return m_seen.emplace(object, detail, path.firedBy, path.isOwn, path.isAllowed).second;
}

void Reach::noteWords(Tokens code)
{
    static const QRegularExpression clock(R"(\A(current_(date|time|timestamp)|localtime(stamp)?|now|today|tomorrow|)"
                                          R"(yesterday|(clock|statement|transaction)_timestamp)\z)");
    static const QRegularExpression rounding(R"(\A(epoch|date_trunc|to_char)\z)");
    for (std::size_t at = 0; at < code.size(); ++at) {
        const Token& token = code[at];
        if (token.kind == Token::Kind::Symbol || token.kind == Token::Kind::Number)
            continue;
        drawsRandom = drawsRandom || token.is("tablesample");
        readsIsolation = readsIsolation || token.name.contains("transaction_isolation");
        readsClock = readsClock || token.name.contains(clock);
        roundsTimes = roundsTimes || token.name.contains(rounding)
            || (token.name.contains("time") && isAt(code, at + 1, {"("}) && !enclosed(code, at + 1).empty()
                && code[at + 2].text == "0");
    }
    mayVary = mayVary || drawsRandom || readsClock;
    for (const Oid sequence : sequencesIn(code, *m_schema))
        sequences.emplace(sequence, INT64_MAX);
}

void Reach::followCode(Tokens code, const Path& path)
{
    noteWords(code);
    for (std::size_t at = 0; at < code.size(); ++at) {
        const bool startsStatement = at == 0 || isAt(code, at - 1, {";", "begin", "then", "else", "loop"});
        changesSchema = changesSchema
            || (startsStatement && isAt(code, at, {"create", "alter", "drop", "truncate", "refresh", "grant"}));
        if (startsStatement && code[at].is("copy") && mentions(code, "to"))
            followCall("copy", path);
        for (const Relation* relation :
             code[at].isName() ? m_schema->relationsAt(code, at) : std::vector<const Relation*>())
            followRead(static_cast<const Table&>(*relation), path);
        if (code[at].isName() && isAt(code, at + 1, {"("}))
            followCall(code[at].kind == Token::Kind::Word ? code[at].name : code[at].text, path);
    }
    for (const Write& write : writesIn(code, *m_schema)) {
        QStringList columns;
        for (const auto& [name, values] : write.values) {
            if (!write.isLumped && !mentions(values.front(), "default"))
                columns << name;
        }
        followWrite(static_cast<const Table&>(*write.table), write.op, columns, path);
        const bool isMany = mentions(code, "loop") || findWord(write.source, {"from"}) < write.source.size()
            || mentions(write.source, "generate_series") || mentions(write.source, "unnest");
        for (const Column& column :
             write.op == RowOperation::Insert && isMany ? write.table->columns : std::vector<Column>()) {
            if (!columns.contains(column.name))
                unmetered.merge(sequencesIn(tokenize(column.defaultSql, Lexicon::Postgres), *m_schema));
        }
    }
}

void Reach::followCall(const QString& function, Path path)
{
    static const QRegularExpression byChance(R"(random|\Auuid(_generate_)?v4\z|\Aarray_(sample|shuffle)\z)");
    const auto known = m_schema->functions.find(function);
    if (known == m_schema->functions.end() && function != "copy")
        return;
    calls.insert(function);
    mayVary = mayVary || function == "copy" || known->second.varies;
    drawsRandom = drawsRandom || function.contains(byChance);
    path.calls << function;
    path.isAllowed = path.isAllowed || std::ranges::any_of(m_mayCall, [&function](const QString& name) {
                         return name.section('.', -1).compare(function, Qt::CaseInsensitive) == 0;
                     });
    const std::vector<const Routine*> own = m_schema->routinesCalled(folded(function));
    if (!path.isAllowed && wayOut.isEmpty()
        && (function == "copy" || outlastsRollback(function) || std::ranges::any_of(own, &Routine::leavesTransaction)))
        wayOut = path.calls;
    for (const Routine* routine : own) {
        if (!isNew(routine, {}, path))
            continue;
        routines.insert(routine);
        readsHidden = readsHidden || callReadsHidden(*m_schema, folded(function), path.firedBy);
        followCode(routine->isOpaque || runsText(routine->code) ? withItsStrings(routine->code) : routine->code, path);
    }
}

void Reach::followRead(const Table& table, const Path& path)
{
    if (!isNew(&table, {}, path))
        return;
    tables.insert(&table);
    mayVary = mayVary || table.isView;
    for (const QString& function : table.calls)
        followCall(function, path);
    for (const auto& [oid, column] : table.inputs.columns)
        followRead(*m_schema->find(oid), path);
}

void Reach::followWrite(const Table& table, RowOperation operation, const QStringList& columns, const Path& path)
{
    if (!isNew(&table, nameOf(operation) + columns.join(','), path))
        return;
    followRead(table, path);
    writes.emplace(&table, operation);
    if (path.isOwn)
        ownTargets.insert(&table);
    for (const Column& column : table.columns) {
        if (operation == RowOperation::Insert && !columns.contains(column.name))
            followDefault(column, path);
        roundsTimes = roundsTimes || (column.type.contains("(0) with") && columns.contains(column.name));
    }
    followTriggers(table, operation, columns, path);
    for (const auto& [oid, column] : table.inputs.columns)
        followWrite(*m_schema->find(oid), operation, {}, path);
    if (operation == RowOperation::Insert)
        return;
    for (const Oid child : table.children)
        followWrite(*m_schema->find(child), operation, columns, path);
    // A row that moves to another partition is deleted from one and inserted into the other.
    if (table.kind == Table::Kind::Partitioned && operation == RowOperation::Update) {
        followTriggers(table, RowOperation::Delete, {}, path);
        followTriggers(table, RowOperation::Insert, {}, path);
    }
    followForeignKeys(table, operation, columns, path);
}

void Reach::followDefault(const Column& column, const Path& path)
{
    const std::vector<Token> code = tokenize(column.defaultSql, Lexicon::Postgres);
    followCode(code, path);
    const qint64 largest = column.type == "smallint" ? INT16_MAX : column.type == "integer" ? INT32_MAX : INT64_MAX;
    for (const Oid sequence : sequencesIn(code, *m_schema))
        sequences[sequence] = std::min(sequences[sequence], largest);
}

void Reach::followTriggers(const Table& table, RowOperation operation, const QStringList& columns, Path path)
{
    path.firedBy = &table;
    path.isOwn = path.isOwn && table.isView;
    for (const Trigger* trigger : m_schema->triggersOn(table)) {
        const Tokens definition = trigger->code;
        if (!trigger->events.contains(operation)
            || (operation == RowOperation::Update && !watchesAny(definition, columns)))
            continue;
        mayVary = true;
        const Tokens action =
            between(definition, findWord(definition, {"when", "where", "execute", "do"}), definition.size());
        followCode(action, path);
        // As in versioning('period', 'users_history'), whose function makes its statements from these.
        for (const Token& argument : isAt(definition, 1, {"rule"}) ? Tokens() : action) {
            const std::vector<Token> name =
                tokenize(argument.kind == Token::Kind::String ? argument.text : QString(), Lexicon::Postgres);
            for (const Relation* named : m_schema->relationsAt(name, name.size() - 1))
                followWrite(static_cast<const Table&>(*named), RowOperation::Insert, {}, path);
        }
    }
}

void Reach::followForeignKeys(const Table& table, RowOperation operation, const QStringList& columns, Path path)
{
    path.isOwn = false;
    const auto isSet = [&columns](const QString& name) { return columns.isEmpty() || columns.contains(name); };
    for (const Oid oid : table.followers) {
        const Table& child = *m_schema->find(oid);
        for (const ForeignKey& key : child.foreignKeys) {
            const bool deletes = operation == RowOperation::Delete;
            if (key.parent != table.name
                || !(deletes ? key.followsDelete : key.followsUpdate && std::ranges::any_of(key.to, isSet)))
                continue;
            if (deletes && child.cascadingKeys.contains(key.from))
                followWrite(child, RowOperation::Delete, {}, path);
            else
                followWrite(child, RowOperation::Update, key.from, path);
        }
    }
}

} // namespace belay::postgres
