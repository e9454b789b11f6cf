#pragma once

#include "app/sources/relational/failure.h"

#include <map>

struct pg_result;

namespace belay::postgres {

using namespace relational;

/// A SQLSTATE, or the two characters of its class, as the status of a Failure.
constexpr int stateOf(std::string_view code)
{
    int state = 0;
    for (const char digit : code)
        state = state * 36 + (digit <= '9' ? digit - '0' : digit - 'A' + 10);
    return state;
}

constexpr int classOf(int state)
{
    return state / (36 * 36 * 36);
}

constexpr int serializationFailure = stateOf("40001");
constexpr int lockNotAvailable = stateOf("55P03");
constexpr int connectionFailure = stateOf("08006");

/// What the server's messages must not give away.
struct Discretion
{
    QStringList names;       ///< Of the hidden columns of the tables within reach.
    bool nearValues = false; ///< The statements can read those columns, so any message might quote one.
    /// By "schema.table", for each table whose first column is its key, if that cannot hold a hidden value.
    std::map<QString, QString> leadingKeys;
};

Failure failureIn(const pg_result* result, const Discretion& discretion, Milliseconds timeLimit);

Error lockedByOthers();

/// Another program changed the schema after the snapshot was taken. As with any conflict, a new attempt will do.
Failure schemaMoved();

/// `cause` is libpq's own message.
Failure unreachable(const QString& cause);

} // namespace belay::postgres
