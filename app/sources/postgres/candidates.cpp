#include "app/sources/postgres/candidates.h"

#include "app/sources/relational/writes.h"
#include "models/base/sql_text.h"

#include <algorithm>

namespace belay::postgres {
namespace {

std::size_t verbOf(Tokens statement)
{
    const std::size_t verb = findWord(statement, {"select", "insert", "update", "delete", "merge"});
    return isAt(statement, verb, {"select"}) ? statement.size() : verb;
}

/// Turns each write into the query of the rows that it would take up.
class Counter
{
public:
    Counter(const Statement& effect, const Schema& schema, qint64 most, bool countsUpserts)
        : m_effect(effect), m_schema(schema), m_most(most), m_countsUpserts(countsUpserts)
    { }

    QString query()
    {
        const Tokens all = m_effect.tokens;
        const std::size_t main = findWord(all, {"select", "insert", "update", "delete", "merge", "values", "table"});
        QStringList items;
        for (const Tokens item : split(all.first(main), {","})) {
            const std::size_t open = findWord(item, {"("}, findWord(item, {"as"}));
            const Tokens body = enclosed(item, open);
            items << (verbOf(body) == body.size() ? text(item)
                                                  : text(item.first(open)) + " (" + standInFor(body) + ')');
        }
        if (verbOf(all) < all.size())
            rowsOf(all.subspan(main));
        return m_counts.isEmpty() ? QString() : items.join(", ") + " SELECT " + m_counts.join(" + ");
    }

private:
    [[nodiscard]] QString text(Tokens part) const { return m_effect.textOf(part); }

    [[nodiscard]] const Target& targetIn(Tokens write) const
    {
        return *std::ranges::min_element(m_effect.targets, {}, [&](const Target& target) {
            const qsizetype start = m_effect.tokens[m_effect.tokenAt(target.location)].start;
            return std::pair(start < write.front().start, start);
        });
    }

    /// As many rows as the write would return, with NULL in each column.
    QString standInFor(Tokens write)
    {
        const Target& target = targetIn(write.subspan(verbOf(write)));
        return QString("SELECT %1 FROM (%2) candidates, (SELECT (NULL::%3).*) %4")
            .arg(text(between(write, findWord(write, {"returning"}) + 1, write.size())), rowsOf(write),
                 target.table->sql(), sqlName(target.label()));
    }

    QString rowsOf(Tokens whole)
    {
        const Tokens write = between(whole, verbOf(whole), findWord(whole, {"returning"}));
        QString rows = QString("%1 %2 LIMIT %3")
                           .arg(text(whole.first(verbOf(whole))),
                                write[0].is("insert")      ? inserted(write)
                                    : write[0].is("merge") ? merged(write)
                                                           : matched(write),
                                QString::number(m_most + 1));
        if (m_countsUpserts || findWord(write, {"conflict"}) == write.size())
            m_counts << QString("(SELECT count(*) FROM (%1) candidates)").arg(rows);
        return rows;
    }

    [[nodiscard]] QString inserted(Tokens write) const
    {
        const std::vector<Write> writes = writesIn(write, m_schema);
        const Tokens source = writes.empty() ? Tokens() : writes.front().source;
        // VALUES may say DEFAULT, which no query can.
        if (source.empty() || source[0].is("values"))
            return QString("SELECT FROM generate_series(1, %1)")
                .arg(std::max<std::size_t>(split(source, {","}).size(), 1));
        return QString("SELECT FROM (%1) source").arg(text(source));
    }

    [[nodiscard]] QString matched(Tokens write) const
    {
        const bool deletes = write[0].is("delete");
        const std::size_t where = findWord(write, {"where"});
        const std::size_t others = std::min(where, findWord(write, {deletes ? "using" : "from"}));
        const Tokens target = deletes ? between(write, 2, others) : between(write, 1, findWord(write, {"set"}));
        const QString condition = text(write.subspan(where));
        return "SELECT FROM " + text(target) + ' '
            + (others == where ? condition
                               : QString("WHERE EXISTS (SELECT FROM %1 %2)")
                                     .arg(text(between(write, others + 1, where)), condition));
    }

    [[nodiscard]] QString merged(Tokens write) const
    {
        const auto next = [write](const char* word, Words followers, std::size_t at) {
            do {
                at = findWord(write, {word}, at + 1);
            } while (at < write.size() && !isAt(write, at + 1, followers) && !isAt(write, at + 2, followers));
            return at;
        };
        const std::size_t first = next("when", {"matched"}, 0);
        QStringList branches{"false"};
        for (std::size_t when = first; when < write.size(); when = next("when", {"matched"}, when)) {
            const std::size_t then = next("then", {"insert", "update", "delete", "do"}, when);
            const std::size_t rest = findWord(write, {"matched"}, when) + 2;
            if (!isAt(write, then + 1, {"do"})) {
                branches << QString("%1.ctid IS %2 AND (%3)")
                                .arg(sqlName(targetIn(write).label()), write[when + 1].is("not") ? "NULL" : "NOT NULL",
                                     rest < then ? text(between(write, rest, then)) : "true");
            }
        }
        const std::size_t source = findWord(write, {"using"});
        return QString("SELECT FROM %1 RIGHT JOIN %2 WHERE %3")
            .arg(text(between(write, 2, source)), text(between(write, source + 1, first)), branches.join(" OR "));
    }

    const Statement& m_effect;
    const Schema& m_schema;
    qint64 m_most;
    bool m_countsUpserts;
    QStringList m_counts;
};

} // namespace

qint64 countCandidates(Connection& connection, const Statement& effect, const Schema& schema, const Json& values,
                       qint64 most, bool countsUpserts)
{
    Command command = effect.bind(Counter(effect, schema, most, countsUpserts).query(), values);
    if (command.sql.isEmpty())
        return 0;
    // PostgreSQL must know the type even of a parameter that is no longer used.
    std::vector<Oid> types(command.types.size(), types::text);
    for (const Token& token : tokenize(command.sql, Lexicon::Postgres)) {
        if (const qsizetype number = token.text.mid(1).toInt(); token.kind == Token::Kind::Parameter && number > 0)
            types.at(number - 1) = command.types.at(number - 1);
    }
    command.types = std::move(types);
    qint64 count = 0;
    connection.run("SAVEPOINT counting; SET TRANSACTION READ ONLY");
    try {
        connection.stream(command, [&count](const Json& row, qsizetype /*bytes*/) {
            count = row[0].get<qint64>();
            return true;
        });
    } catch (const Failure& failure) {
        // The statement itself says best what is wrong with it.
        if (failure.error.code != ErrorCode::Invalid && failure.status != stateOf("25006")
            && failure.status != stateOf("42703"))
            throw;
    }
    connection.run("ROLLBACK TO counting; RELEASE counting");
    return count;
}

} // namespace belay::postgres
