#pragma once

/// How a call to a SQL database ends early, and the refusals that every such source words alike.

#include "models/domain/limits.h"
#include "models/domain/result.h"

#include <QStringList>

namespace belay::relational {

/// Ends the call in hand, whose transaction then rolls back. It never leaves a Source, which catches it.
struct Failure
{
    Error error;
    int status = 0; ///< The database's own code, if the failure is the database's.
};

[[noreturn]] void fail(ErrorCode code, const QString& message);

constexpr auto onlyReads = "A query is read-only: it must be one SELECT. To change data, propose an action.";
constexpr auto onlyWrites = "An effect must be one INSERT, UPDATE or DELETE.";
constexpr auto severalStatements = "The SQL holds several statements. Give one statement at a time.";
constexpr auto onlyNamedParameters = "Write each parameter as :name, or put its value in the statement.";
constexpr auto outsideOntology =
    "The statement reaches a table that is outside the ontology. Use only the types that the ontology lists.";
constexpr auto changesNothing = "This would change nothing: no rows match, or they have these values already.";

/// The most that the rows of one proposal may hold, before and after together.
constexpr qsizetype maxChangeBytes = 64 * mebibyte;

/// Adds `bytes` to `total`, and fails past `maxChangeBytes`.
void spend(qsizetype& total, qsizetype bytes);

[[noreturn]] void refuseCapture(const QString& table, const QString& reason);
[[noreturn]] void refuseRowCount(qint64 maxRows);
[[noreturn]] void refuseUnknownParameter(const QString& name);
[[noreturn]] void refuseUnknownHideEntry(const QString& entry);
[[noreturn]] void refuseHideEntryOfView(const QString& entry);

Error pastTimeLimit(Milliseconds timeLimit);

/// A database's message with "(hidden)" for each of these columns' names.
QString withoutNames(QString message, const QStringList& columns);

} // namespace belay::relational
