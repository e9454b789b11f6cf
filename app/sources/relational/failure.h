#pragma once

/// How a call to a SQL database ends early, and the refusals that every such source words alike.

#include "models/base/limits.h"
#include "models/records/proposal.h"

#include <QStringList>

#include <functional>

namespace belay::relational {

/// Ends the call in hand, whose transaction then rolls back. It never leaves a Source, which catches it.
struct Failure
{
    enum class Cause {
        Other,
        Race,      ///< Another program was in the way, and a new transaction may well succeed.
        Duplicate, ///< A key or a unique value is taken.
        Reference, ///< A foreign key does not hold.
        Rejection, ///< Any other constraint, or a trigger, turns the change away.
        LostCommit ///< The commit was sent, and its outcome is not known.
    };

    Error error;
    int status = 0; ///< The database's own code, if the failure is the database's.
    Cause cause = Cause::Other;

    [[nodiscard]] bool isConstraint() const
    {
        return cause == Cause::Duplicate || cause == Cause::Reference || cause == Cause::Rejection;
    }
};

[[noreturn]] void fail(ErrorCode code, const QString& message);

constexpr auto onlyReads = "A query is read-only: it must be one SELECT. To change data, propose an action.";
constexpr auto onlyWrites =
    "Each statement of a change must be an INSERT, UPDATE or DELETE. To look at rows first, query them.";
constexpr auto severalStatements = "The SQL holds several statements. Give one statement at a time.";
constexpr auto onlyNamedParameters = "Write each parameter as :name, or put its value in the statement.";
constexpr auto outsideOntology =
    "The statement reaches a table that is outside the ontology. Use only the types that the ontology lists.";
constexpr auto receiptsTable = "belay_receipts";

/// The most that the rows of one proposal may hold, before and after together.
constexpr qsizetype maxChangeBytes = 64 * mebibyte;

/// Adds `bytes` to `total`, and fails past `maxChangeBytes`.
void spend(qsizetype& total, qsizetype bytes);

[[noreturn]] void refuseCapture(const QString& table, const QString& reason);
[[noreturn]] void refuseRowCount(qint64 maxRows);
[[noreturn]] void refuseUnknownParameter(const QString& name);
[[noreturn]] void refuseUnknownHideEntry(const QString& entry);
[[noreturn]] void refuseHidden(const QString& table);

/// Runs `work`, and puts `label` before the message of a failure that is the statement's fault.
void blaming(const QString& label, const std::function<void()>& work);

/// What a failure means for an approved action.
Execution outcomeOf(const Failure& failure);

Error pastTimeLimit(Milliseconds timeLimit);

/// A database's message with "(hidden)" for each of these columns' names.
QString withoutNames(QString message, const QStringList& columns);

} // namespace belay::relational
