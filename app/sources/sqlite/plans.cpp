#include "app/sources/sqlite/plans.h"

#include "app/sources/sqlite/guard.h"
#include "app/sources/sqlite/net_changes.h"
#include "app/sources/sqlite/set_when_run.h"
#include "app/sources/sqlite/undo.h"

namespace belay::sqlite {
namespace {

Author authorOf(const Plan& plan)
{
    return plan.declared ? Author::Configuration : Author::Agent;
}

CheckResult runCheck(Guard& guard, const Check& check, const Json& values)
{
    return requireCheck(check, [&] {
        Guarded query = guard.query(check.sql, values);
        return query.step() && sqlite3_column_double(query.statement.handle(), 0) != 0;
    });
}

/// SQLite itself would only look at the commit, which a preview never reaches.
void checkDeferredKeys(Database& database)
{
    int broken = 0;
    int highest = 0;
    database.check(sqlite3_db_status(database.handle(), SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &highest, 0));
    if (broken != 0) {
        throw Failure{
            {ErrorCode::Invalid, "The database rejects the change: a deferred FOREIGN KEY constraint failed."},
            SQLITE_CONSTRAINT_FOREIGNKEY};
    }
}

} // namespace

void validatePlan(Database& database, const Schema& schema, const Plan& plan)
{
    Guard guard(database, schema, authorOf(plan));
    for (const Check& check : plan.checks)
        blaming(labelOf(check), [&] { guard.query(check.sql, plan.values); });
    for (qsizetype index = 0; index < plan.effects.size(); ++index)
        blaming(effectLabel(plan, index), [&] { guard.effect(plan.effects[index], plan.values); });
}

Preview runPlan(Database& database, const Schema& schema, const Plan& plan, int maxRows)
{
    if (!plan.undoes.empty())
        return runUndo(database, schema, plan.undoes, maxRows);
    Guard guard(database, schema, authorOf(plan));
    Preview preview;
    for (const Check& check : plan.checks)
        preview.checks.push_back(runCheck(guard, check, plan.values));

    // It must come before the effects are compiled, or a DELETE without WHERE empties its table unseen.
    Capture capture(database, schema, maxRows);
    std::vector<std::vector<Write>> writes;
    for (qsizetype index = 0; index < plan.effects.size(); ++index) {
        blaming(effectLabel(plan, index), [&] {
            Guarded effect = guard.effect(plan.effects[index], plan.values);
            capture.startEffect(writes.size());
            while (effect.step()) { }
            writes.push_back(std::move(effect.writes));
        });
    }
    checkDeferredKeys(database);

    std::vector<RowEvent> events = capture.finish();
    const std::vector<std::set<int>> setWhenRun = findSetWhenRun(events, writes, plan.values);
    preview.changes = netChanges(std::move(events), setWhenRun, guard.copies());
    return preview;
}

} // namespace belay::sqlite
