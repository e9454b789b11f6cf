#pragma once

/// Decides from its parse tree whether SQL from outside may run. Nothing of it has reached the server by then.

#include "app/sources/postgres/statement.h"

namespace belay::postgres {

Statement guardedQuery(const Schema& schema, const QString& sql, Author author);

/// Also fails, naming the grant, if the role may not make this change or see its rows.
Statement guardedEffect(const Schema& schema, const QString& sql, Author author);

} // namespace belay::postgres
