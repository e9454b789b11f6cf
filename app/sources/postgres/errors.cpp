#include "app/sources/postgres/errors.h"

#include "models/domain/text.h"

#include <libpq-fe.h>

namespace belay::postgres {
namespace {

constexpr qsizetype longestMessage = 1000;

QString fieldOf(const PGresult* result, int field)
{
    const QString text = shortened(QString::fromUtf8(PQresultErrorField(result, field)), longestMessage);
    return text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

QString wordsOf(const PGresult* result, const Discretion& discretion)
{
    if (!discretion.names.isEmpty())
        return withoutNames(fieldOf(result, PG_DIAG_MESSAGE_PRIMARY), discretion.names);
    QStringList parts{fieldOf(result, PG_DIAG_MESSAGE_PRIMARY), fieldOf(result, PG_DIAG_MESSAGE_DETAIL),
                      fieldOf(result, PG_DIAG_MESSAGE_HINT)};
    parts.removeAll(QString());
    return parts.join(' ');
}

/// The server's own errors about constraints, names, rights and resources quote no values in their first line.
bool mayQuoteValues(const PGresult* result, int state)
{
    const bool isRaised = PQresultErrorField(result, PG_DIAG_CONTEXT) != nullptr;
    const bool isAboutStatement = PQresultErrorField(result, PG_DIAG_STATEMENT_POSITION) != nullptr;
    const bool isPlain = classOf(state) == stateOf("23") || classOf(state) == stateOf("25")
        || classOf(state) == stateOf("53") || classOf(state) == stateOf("57") || state == stateOf("42501");
    return isRaised || !(isPlain || isAboutStatement);
}

Error errorFor(int state, const QString& words, Milliseconds timeLimit)
{
    switch (state) {
    case stateOf("57014"):
        return pastTimeLimit(timeLimit);
    case stateOf("55P03"):
    case stateOf("40P01"):
    case serializationFailure:
        return {ErrorCode::Unavailable,
                "The data is locked by another program. Try again when that program has ended its transaction."};
    case stateOf("42501"):
        return {ErrorCode::Configuration, "The database role lacks a right: " + words};
    case stateOf("25006"):
        return {ErrorCode::Unavailable, "The database is read-only here: " + words};
    default:
        break;
    }
    switch (classOf(state)) {
    case stateOf("23"):
    case stateOf("P0"):
        return {ErrorCode::Invalid, "The database rejects the change: " + words};
    case stateOf("54"):
        return {ErrorCode::LimitExceeded, "The statement is past one of PostgreSQL's limits: " + words};
    case stateOf("08"):
    case stateOf("25"):
    case stateOf("53"):
    case stateOf("57"):
    case stateOf("58"):
    case stateOf("XX"):
        return {ErrorCode::Unavailable, "PostgreSQL cannot go on: " + words};
    default:
        return {ErrorCode::Invalid, "PostgreSQL says: " + words};
    }
}

} // namespace

Failure failureIn(const pg_result* result, const Discretion& discretion, Milliseconds timeLimit)
{
    const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!code)
        return unreachable(QString::fromUtf8(PQresultErrorMessage(result)));
    const int state = stateOf(code);
    const QString words = discretion.nearValues && mayQuoteValues(result, state)
        ? QString("error %1. Its message is left out, since it may quote a hidden column; the server's log has it.")
              .arg(code)
        : wordsOf(result, discretion);
    return {errorFor(state, words, timeLimit), state};
}

Failure schemaMoved()
{
    return {{ErrorCode::Unavailable, "The database's schema is being changed. Try again shortly."},
            serializationFailure};
}

Failure unreachable(const QString& cause)
{
    return {{ErrorCode::Unavailable, "The PostgreSQL server cannot be used: " + cause.simplified()}, connectionFailure};
}

} // namespace belay::postgres
