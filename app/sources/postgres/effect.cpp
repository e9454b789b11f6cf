#include "app/sources/postgres/effect.h"

#include "app/sources/postgres/candidates.h"

#include <algorithm>

namespace belay::postgres {
namespace {

constexpr auto pastLimitMark = "past the limit of rows";

/// The statement with a RETURNING list that starts with `items`.
QString returning(const Statement& statement, const QStringList& items)
{
    const std::size_t own = findWord(statement.tokens, {"returning"});
    if (own == statement.tokens.size() || !statement.body().contains("returningList"))
        return statement.sql + " RETURNING " + items.join(", ");
    return QString(statement.sql).insert(statement.tokens[own].end, ' ' + items.join(", ") + ", ");
}

} // namespace

void compileStatement(Connection& connection, const Statement& statement, const Json& values)
{
    if (statement.tree.contains("CallStmt")) {
        connection.prepare(statement.bind(statement.sql, values));
        return;
    }
    Command command = statement.bind("EXPLAIN " + statement.sql, values);
    // The values were only there for their types, and the planner would compute with them.
    for (Json& cell : command.cells)
        cell = nullptr;
    connection.run("SAVEPOINT explaining");
    try {
        connection.stream(command);
    } catch (const Failure& failure) {
        // A domain that forbids NULL.
        if (!failure.isConstraint())
            throw;
    }
    connection.run("ROLLBACK TO explaining");
}

Rows EffectRunner::run(const Effect& effect, const Json& values) const
{
    const Statement& statement = effect.statement;
    const Target* top =
        statement.isPlainWrite() && !statement.targets[0].table->hasRules ? statement.targets.data() : nullptr;
    const bool returnsAll = top && std::ranges::all_of(statement.targets, [top](const Target& target) {
                                return target.location == top->location;
                            });
    const bool drawsIds = !effect.reach.sequences.empty();
    const qint64 allowance = meter ? meter->allowanceFor(effect.reach) : maxRows;
    qint64 candidates = 0;
    if (meter && (!returnsAll || (drawsIds && statement.body().contains("onConflictClause")))) {
        candidates = countCandidates(connection, statement, schema, values, allowance, drawsIds);
        if (candidates > allowance)
            refuseSize(effect);
    }

    capture.nextStatement();
    for (const Table* table : returnsAll ? std::set<const Table*>() : effect.reach.ownTargets)
        capture.claimAll(*table);
    QStringList ours;
    if (top) {
        // The server sends no row before it has changed them all, so the list also counts them down. The allowance is
        // no part of the text, which a trigger may log.
        connection.run(QString("SET LOCAL belay.rows = %1").arg(allowance));
        ours = Capture::whereabouts(*top->table, top->label())
            << QString("(CASE WHEN set_config('belay.rows', (current_setting('belay.rows')::int - 1)::text, true)::int "
                       "< 0 THEN '%1' END)::int")
                   .arg(pastLimitMark);
    }
    Rows returned;
    qint64 count = 0;
    const auto take = [&](Json row, qsizetype /*bytes*/) {
        if (top)
            capture.claim(*top->table, top->op, row);
        if (++count <= 2) {
            row.erase(row.begin(), row.begin() + ours.size());
            returned.rows.push_back(std::move(row));
        }
        return true;
    };
    try {
        const Command command = statement.bind(top ? returning(statement, ours) : statement.sql, values);
        returned.columns = connection.stream(command, take).names.mid(ours.size());
    } catch (const Failure& failure) {
        if (failure.status == stateOf("22P02") && connection.lastErrorHolds(pastLimitMark))
            refuseSize(effect);
        throw;
    }
    if (meter)
        meter->spend(effect.reach, std::max(candidates, top ? count : 0));
    return returned;
}

void EffectRunner::refuseSize(const Effect& effect) const
{
    if (meter)
        meter->refuse(effect.reach);
    refuseRowCount(maxRows);
}

} // namespace belay::postgres
