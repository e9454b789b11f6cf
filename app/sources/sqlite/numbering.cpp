#include "app/sources/sqlite/numbering.h"

#include <algorithm>
#include <limits>

namespace belay::sqlite {
namespace {

/// The same text if it has that word already.
QString withAutoincrement(QString sql)
{
    const std::vector<Token> tokens = tokensOf(sql);
    const Tokens body = enclosed(tokens, findWord(tokens, {"("}));
    if (std::ranges::any_of(body, [](const Token& token) { return token.is("autoincrement"); }))
        return sql;
    std::size_t last = findWord(body, {"primary"}) + 1;
    if (isAt(body, last + 1, {"("})) {
        last += enclosed(body, last + 1).size() + 1;
    } else {
        last += isAt(body, last + 1, {"asc"}) ? 1 : 0;
        last += isAt(body, last + 1, {"on"}) ? 3 : 0;
    }
    return sql.insert(body[last].end, " AUTOINCREMENT ");
}

/// False if a check on the key alone, such as id = 1, would turn this one away.
bool allowsId(Database& database, const Table& table, qint64 id)
{
    return std::ranges::none_of(table.conditions, [&](const QString& condition) {
        const std::vector<Token> tokens = tokensOf(condition);
        for (const Column& column : table.columns) {
            if (mentions(tokens, column.name) != column.numbered)
                return false;
        }
        try {
            return database
                .prepare(QString("SELECT 1 FROM (SELECT ? AS %1) AS %2 WHERE NOT (%3)")
                             .arg(quoted(table.key.front()), quoted(table.name), condition))
                .with(Json::array({id}))
                .step();
        } catch (const Failure& failure) {
            if (primaryStatus(failure) != SQLITE_ERROR)
                throw;
            return true;
        }
    });
}

} // namespace

bool Numbering::note(const Schema& schema, const std::vector<CapturedRow>& rows)
{
    std::map<QString, qint64> counts;
    for (const CapturedRow& row : rows) {
        if (row.change.op != RowOperation::Insert || !schema.find(row.change.table)->keyIsRowid)
            continue;
        Used& used = m_used[row.change.table];
        used.highest = std::max(used.highest, row.newAddress.front().get<qint64>());
        used.count = std::max(used.count, ++counts[row.change.table]);
    }
    return !counts.empty();
}

qint64 Numbering::skipUsedIds(Database& database, const Schema& schema) const
{
    // Near the end of its range, AUTOINCREMENT fails where SQLite would otherwise pick a free rowid at random.
    constexpr qint64 highestSafeId = std::numeric_limits<qint64>::max() - std::numeric_limits<int>::max();
    std::map<QString, qint64> counters;
    std::map<QString, QString> definitions;
    for (const auto& [name, used] : m_used) {
        const Table* table = schema.find(name);
        if (!table || !table->keyIsRowid)
            continue;
        Statement stored = database.prepare(
            QString("SELECT max(%1) FROM main.%2").arg(quoted(table->key.front()), quoted(table->name)));
        stored.step();
        const qint64 highest = std::max(used.highest, stored.integer(0));
        if (highest > highestSafeId || !allowsId(database, *table, highest + used.count))
            continue;
        counters[table->name] = highest;
        if (const QString sql = withAutoincrement(table->sql); sql != table->sql)
            definitions[table->name] = sql;
    }
    if (counters.empty())
        return schema.sequenceRoot;

    // Only SQLite can make sqlite_sequence, which it does for the first such table.
    if (schema.sequenceRoot == 0)
        database.run("CREATE TABLE main.belay_numbering (id INTEGER PRIMARY KEY AUTOINCREMENT)");
    if (!definitions.empty())
        database.redefine(definitions);
    for (const auto& [name, highest] : counters) {
        const Json cells = Json::array({name, highest});
        database.prepare("UPDATE main.sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1").with(cells).step();
        if (sqlite3_changes(database.handle()) == 0)
            database.prepare("INSERT INTO main.sqlite_sequence VALUES (?1, ?2)").with(cells).step();
    }
    sqlite3_set_last_insert_rowid(database.handle(), 0);
    Statement root = database.prepare("SELECT rootpage FROM main.sqlite_schema WHERE name = 'sqlite_sequence'");
    root.step();
    return root.integer(0);
}

} // namespace belay::sqlite
