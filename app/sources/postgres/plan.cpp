#include "app/sources/postgres/plan.h"

#include <QRegularExpression>

namespace belay::postgres {

Rows planOf(Connection& connection, const Statement& query, const Reach& reach, const Json& values)
{
    for (const Table* table : reach.tables) {
        if (table->hidesAny() && (table->kind == Table::Kind::Partitioned || !table->children.empty())) {
            fail(ErrorCode::Refused,
                 QString("A plan would name the partitions of \"%1\", which may tell of its hidden columns.")
                     .arg(table->name));
        }
    }
    // The planner's estimates count the rows that row-level security keeps back.
    const QString explain = reach.filteredTables().isEmpty() ? "EXPLAIN (COSTS true) " : "EXPLAIN (COSTS false) ";
    Rows plan{{"plan"}};
    connection.stream(query.bind(explain + query.sql, values), [&plan](Json row, qsizetype /*bytes*/) {
        plan.rows.push_back(std::move(row));
        return true;
    });
    static const QRegularExpression estimate(R"(rows=(\d+) width=\d+\)$)");
    if (const auto match = estimate.match(stringIn(plan.rows.at(0).at(0))); match.hasMatch())
        plan.estimate = match.captured(1).toLongLong();
    return plan;
}

} // namespace belay::postgres
