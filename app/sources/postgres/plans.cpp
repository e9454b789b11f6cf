#include "app/sources/postgres/plans.h"

#include "app/sources/postgres/guard.h"
#include "app/sources/postgres/marks.h"
#include "app/sources/postgres/undo.h"
#include "app/sources/relational/steps.h"
#include "app/sources/relational/undo.h"
#include "models/domain/cell.h"

#include <algorithm>

namespace belay::postgres {
namespace {

Author authorOf(const Plan& plan, const Schema& schema)
{
    if (!plan.declared && !schema.hiddenColumns().isEmpty()) {
        fail(ErrorCode::Refused,
             "This PostgreSQL source has hidden columns, so it takes only the actions that belay.json declares.");
    }
    return plan.declared ? Author::Configuration : Author::Agent;
}

bool isTrue(const Json& cell)
{
    return cell == true || cellText(cell).toDouble() != 0;
}

bool firstValueIsTrue(Connection& connection, const Statement& query)
{
    std::optional<bool> first;
    connection.stream(query.command, [&first](const Json& row, qsizetype /*bytes*/) {
        first = first.value_or(!row.empty() && isTrue(row[0]));
        return true;
    });
    return first.value_or(false);
}

void explain(Connection& connection, Command command)
{
    command.sql.prepend("EXPLAIN ");
    // The values were only there for their types, and the planner would compute with them.
    for (Json& cell : command.cells)
        cell = nullptr;
    connection.run("SAVEPOINT explaining");
    try {
        connection.stream(command, [](const Json& /*row*/, qsizetype /*bytes*/) { return true; });
    } catch (const Failure& failure) {
        // A domain that forbids NULL.
        if (classOf(failure.status) != stateOf("23"))
            throw;
    }
    connection.run("ROLLBACK TO explaining");
}

RowChange changeOf(CapturedRow row)
{
    const Table& table = *row.table;
    const bool inserted = row.before.is_null();
    RowChange change{.table = table.name,
                     .op = inserted            ? RowOperation::Insert
                         : row.after.is_null() ? RowOperation::Delete
                                               : RowOperation::Update,
                     .key = std::move(row.key),
                     .before = std::move(row.before),
                     .after = std::move(row.after),
                     .indirect = row.effects.empty()};
    for (const Column& column : table.columns) {
        change.columns << column.name;
        if (row.setWhenRun.contains(column.name))
            change.generated << column.name;
        if (column.hidden || row.mayHoldHidden.contains(column.name))
            change.hidden << column.name;
    }
    if (inserted && table.key.isEmpty())
        change.generated << placeColumn;
    return change;
}

} // namespace

void validatePlan(Connection& connection, const Schema& schema, const Plan& plan)
{
    const Author author = authorOf(plan, schema);
    for (const Check& check : plan.checks) {
        blaming(labelOf(check),
                [&] { explain(connection, guardedQuery(connection, schema, check.sql, plan.values, author).command); });
    }
    for (qsizetype index = 0; index < plan.effects.size(); ++index) {
        blaming(effectLabel(plan, index), [&] {
            explain(connection, guardedEffect(connection, schema, plan.effects[index], plan.values, author).command);
        });
    }
}

Preview runPlan(Connection& writer, Connection& witness, const Schema& schema, const Plan& plan, int maxRows)
{
    const Author author = authorOf(plan, schema);
    std::vector<Statement> effects;
    for (qsizetype index = 0; index < plan.effects.size(); ++index) {
        blaming(effectLabel(plan, index),
                [&] { effects.push_back(guardedEffect(writer, schema, plan.effects[index], plan.values, author)); });
    }

    // It comes before the checks, since a function that one of them calls may write too.
    Capture capture(writer, witness, schema, maxRows + static_cast<int>(plan.undoes.size()));
    Preview preview;
    for (const Check& check : plan.checks) {
        preview.checks.push_back(requireCheck(check, [&] {
            return firstValueIsTrue(writer, guardedQuery(writer, schema, check.sql, plan.values, author));
        }));
    }
    for (qsizetype index = 0; index < plan.effects.size(); ++index)
        blaming(effectLabel(plan, index), [&] { capture.run(effects[index]); });
    std::vector<Write> writes =
        plan.undoes.empty() ? std::vector<Write>() : restoreRows(writer, schema, plan.undoes, capture);
    std::vector<CapturedRow> rows = capture.finish();

    const Routines routines = readRoutines(writer, schema, capture.relations(), effects);
    std::ranges::move(writesOf(effects, routines, schema), std::back_inserter(writes));
    markSetWhenRun(rows, writes, routines);
    markHiddenCopies(rows, writes, routines, effects, schema);
    for (CapturedRow& row : rows) {
        RowChange change = changeOf(std::move(row));
        if (!changedColumns(change).isEmpty())
            preview.changes.push_back(std::move(change));
    }
    keepHidden(preview.changes, plan.undoes);
    return preview;
}

} // namespace belay::postgres
