#include "app/sources/relational/trial.h"

#include "app/sources/relational/given_rows.h"
#include "app/sources/relational/hiding.h"
#include "app/sources/relational/lookups.h"
#include "app/sources/relational/undo.h"
#include "app/sources/relational/values.h"
#include "models/base/back_off.h"
#include "models/base/cell.h"
#include "models/base/text.h"

#include <QScopeGuard>
#include <QThread>

namespace belay::relational {
namespace {

constexpr qsizetype longestDeclaredTitle = 200;

bool isTrue(const Json& cell)
{
    return cell == true || cellText(cell).toDouble() != 0;
}

void runStatements(const Job& job, Preview& preview)
{
    const Script& script = job.script;
    const Lookups lookups(job.session, script, Lookups::Mode::Run);
    Json values = lookups.values();
    for (std::size_t index = 0; index < script.checks.size(); ++index) {
        const Check& check = script.plan.checks[index];
        Json first;
        blaming(script.checks[index].label, [&] { first = job.session.check(script.checks[index], values); });
        if (!isTrue(first)) {
            fail(ErrorCode::CheckFailed,
                 QString("The check \"%1\" does not hold. %2")
                     .arg(check.name, lookups.worded(check.otherwise))
                     .trimmed());
        }
        preview.checks.push_back({check.name, true});
    }
    // Only now, so that a check can say in its own words what is missing.
    lookups.requireRows();
    preview.title = shortened(lookups.worded(script.plan.title), longestDeclaredTitle);
    if (script.defersConstraints)
        job.session.defer();
    std::map<QString, QString> unbound;
    for (const Step& step : script.effects) {
        blaming(step.label, [&] {
            for (const auto& [name, count] : unbound) {
                if (step.parameters.contains(name)) {
                    fail(ErrorCode::Conflict,
                         QString(":%1 has no value, since the statement that names it returned %2. It must return "
                                 "exactly one.")
                             .arg(name, count));
                }
            }
            const Rows returned = job.session.apply(step, values);
            for (const QString& name : step.binds) {
                const qsizetype column =
                    returned.columns.lastIndexOf(returned.columns.contains(name) ? name : folded(name));
                unbound.erase(name);
                if (returned.rows.size() == 1 && column >= 0)
                    values[name.toStdString()] = returned.rows[0][column];
                else
                    unbound[name] = returned.rows.empty() ? "no row" : "several rows";
            }
        });
    }
    job.session.settle();
}

} // namespace

void transact(Session& session, const Deadline& deadline, Attempt attempt, const std::function<void()>& work)
{
    constexpr Milliseconds longestPause(256);
    for (;; ++attempt.races) {
        try {
            const auto end = qScopeGuard([&session] { session.rollBack(); });
            session.begin(attempt);
            work();
            return;
        } catch (const Failure& failure) {
            const Milliseconds pause = backOffAfter(attempt.races, Milliseconds(1), longestPause);
            if (failure.cause != Failure::Cause::Race
                || deadline.timer.remainingTimeAsDuration() < pause + deadline.limit / 4)
                throw;
            QThread::msleep(pause.count());
            if (deadline.hasPassed())
                throw Failure{deadline.error()};
        }
    }
}

Trial runPlan(const Job& job)
{
    Trial trial;
    RowChanges& changes = trial.preview.changes;
    if (!job.script.plan.rows.empty()) {
        changes = writeGivenRows(job);
        trial.preview.divisible = true;
    } else if (job.script.plan.undoes.empty()) {
        trial.preview.divisible = !job.script.plan.declared;
        // It takes in the checks, since a function that one of them calls may write too.
        std::vector<CapturedRow> rows = job.session.capture(job.maxRows, [&] { runStatements(job, trial.preview); });
        changes.reserve(rows.size());
        for (CapturedRow& row : rows)
            changes.push_back(std::move(row.change));
    } else {
        trial.preview = undo(job, job.script.plan.undoes);
    }
    hideCopiesOfHiddenValues(changes);
    trial.circumstances = job.session.circumstances();
    // Where a rule or a trigger acts instead of the statement, what it writes is the change itself.
    const bool isInstead = std::ranges::all_of(changes, &RowChange::indirect);
    for (RowChange& change : changes) {
        change.capturedAt = trial.circumstances.start;
        change.indirect = change.indirect && !isInstead;
    }
    return trial;
}

void joinReplacements(RowChanges& changes, const std::function<bool(const RowChange& inserted)>& staysApart)
{
    const auto nameOfRow = [](const RowChange& change) {
        return std::pair(change.table, identityOf(change.key, namesIn(change.key)));
    };
    std::map<std::pair<QString, QString>, RowChange*> deleted;
    for (RowChange& change : changes) {
        if (change.op == RowOperation::Delete)
            deleted[nameOfRow(change)] = &change;
    }
    for (RowChange& change : changes) {
        if (change.op != RowOperation::Insert || deleted.empty())
            continue;
        // A generated key takes a freed number only by chance.
        const bool isNewKey = std::ranges::any_of(
            change.generated, [&change](const QString& column) { return change.key.contains(column.toStdString()); });
        if (const auto old = deleted.extract(nameOfRow(change)); old && !isNewKey && !staysApart(change)) {
            change.op = RowOperation::Update;
            change.before = std::exchange(old.mapped()->before, nullptr);
            change.indirect = change.indirect && old.mapped()->indirect;
            change.label = old.mapped()->label;
            for (std::size_t index = 0; index < change.references.size(); ++index)
                change.references[index].before = old.mapped()->references.at(index).before;
        }
    }
    std::erase_if(changes, [](const RowChange& change) { return change.before.is_null() && change.after.is_null(); });
}

void dropIdleRows(RowChanges& changes)
{
    std::erase_if(changes, [](const RowChange& change) { return changedColumns(change).isEmpty(); });
}

void tidyRows(RowChanges& changes)
{
    joinReplacements(changes, [](const RowChange& /*inserted*/) { return false; });
    dropIdleRows(changes);
}

} // namespace belay::relational
