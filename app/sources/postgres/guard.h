#pragma once

/// Decides from its parse tree whether SQL from outside may run. Nothing of it has reached the server by then.

#include "app/sources/postgres/statement.h"

namespace belay::postgres {

Statement guardedQuery(Connection& connection, const Schema& schema, const QString& sql, const Json& values,
                       Author author);

/// Also fails, naming the grant, if the role may not make this change or see its rows.
Statement guardedEffect(Connection& connection, const Schema& schema, const QString& sql, const Json& values,
                        Author author);

/// The table or view that a guarded effect writes to.
const Table& targetOf(const Statement& effect, const Schema& schema);

[[noreturn]] void refuseWithoutGrant(const QStringList& rights, const Table& table, const Schema& schema);

} // namespace belay::postgres
