#include "app/sources/postgres/errors.h"

#include "models/base/text.h"

#include <QRegularExpression>
#include <libpq-fe.h>

#include <algorithm>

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
    return joinPresent({fieldOf(result, PG_DIAG_MESSAGE_PRIMARY), fieldOf(result, PG_DIAG_MESSAGE_DETAIL),
                        fieldOf(result, PG_DIAG_MESSAGE_HINT)},
                       " ");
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

bool isFrom(const PGresult* result, const char* serverFunction)
{
    return qstrcmp(PQresultErrorField(result, PG_DIAG_SOURCE_FUNCTION), serverFunction) == 0;
}

/// The server's first line often names only the constraint. Its detail has the row, but with every column.
QString placeOfFailure(const PGresult* result, const Discretion& discretion, const QString& said)
{
    const auto field = [result](int code) { return QString::fromUtf8(PQresultErrorField(result, code)); };
    const QString table = field(PG_DIAG_TABLE_NAME);
    // A trigger can put what it likes into these fields.
    if (table.isEmpty() || isFrom(result, "exec_stmt_raise"))
        return {};
    QString place = said.contains('"' + table + '"') ? QString() : " It fails in a write to " + table + '.';
    if (discretion.names.isEmpty())
        return place;

    static const QRegularExpression wholeRow(R"(\AFailing row contains \(([^,()]{1,80})[,)])");
    const QString detail = field(PG_DIAG_MESSAGE_DETAIL);
    if (detail.startsWith("Key (") && !discretion.nearValues && withoutNames(detail, discretion.names) == detail)
        return ' ' + fieldOf(result, PG_DIAG_MESSAGE_DETAIL) + place;
    const auto key = discretion.leadingKeys.find(field(PG_DIAG_SCHEMA_NAME) + '.' + table);
    // A role that may read only some columns gets their names first.
    if (const auto row = wholeRow.match(detail);
        row.hasMatch() && key != discretion.leadingKeys.end() && !detail.contains(") = ("))
        return QString(" It fails at the row of %1 whose %2 is %3.").arg(table, key->second, row.captured(1));
    return place;
}

Failure::Cause causeOf(const PGresult* result, int state)
{
    using enum Failure::Cause;
    // A trigger may raise any code that it likes.
    if (isFrom(result, "exec_stmt_raise"))
        return Rejection;
    switch (state) {
    case lockNotAvailable:
    case stateOf("40P01"):
    case serializationFailure:
        return Race;
    case stateOf("23505"):
    case stateOf("23P01"):
        return Duplicate;
    case stateOf("23001"):
    case stateOf("23503"):
        return Reference;
    default:
        break;
    }
    constexpr std::array rejections{stateOf("23"), stateOf("27"), stateOf("44"), stateOf("P0")};
    return std::ranges::count(rejections, classOf(state)) > 0 ? Rejection : Other;
}

Error errorFor(int state, const QString& words, Milliseconds timeLimit)
{
    switch (state) {
    case stateOf("57014"):
        return pastTimeLimit(timeLimit);
    case stateOf("2D000"):
        return {ErrorCode::Refused,
                "A procedure that commits or rolls back cannot be previewed. Call one that leaves that to its caller."};
    case stateOf("42501"):
        return {ErrorCode::Configuration, "The database role lacks a right: " + words};
    case stateOf("25006"):
        return {ErrorCode::Unavailable, "The database is read-only here: " + words};
    default:
        break;
    }
    switch (classOf(state)) {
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
    const Failure::Cause cause = causeOf(result, state);
    if (cause == Failure::Cause::Race)
        return {lockedByOthers(), state, cause};
    if (cause != Failure::Cause::Other)
        return {{ErrorCode::Invalid,
                 "The database rejects the change: " + words + placeOfFailure(result, discretion, words)},
                state,
                cause};
    if (state == stateOf("42703") && words.contains("(hidden)")) {
        return {{ErrorCode::Refused,
                 "The statement uses a hidden column. Name the columns that you need, from those in the ontology."},
                state};
    }
    if (state == stateOf("42501") && isFrom(result, "ExecWithCheckOptions")) {
        return {{ErrorCode::Refused,
                 "Row-level security rejects the change: " + words
                     + R"( If its policy needs a value, give that under the source's "settings".)"},
                state,
                Failure::Cause::Rejection};
    }
    return {errorFor(state, words, timeLimit), state};
}

Error lockedByOthers()
{
    return {ErrorCode::Unavailable,
            "The data is locked by another program. Try again when that program has ended its transaction."};
}

Failure schemaMoved()
{
    return {{ErrorCode::Unavailable, "The database's schema is being changed. Try again shortly."},
            0,
            Failure::Cause::Race};
}

Failure unreachable(const QString& cause)
{
    return {{ErrorCode::Unavailable, "The PostgreSQL server cannot be used: " + cause.simplified()}, connectionFailure};
}

} // namespace belay::postgres
