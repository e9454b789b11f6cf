#pragma once

/// The table of receipts, as Session describes it.

#include "app/sources/postgres/connection.h"
#include "app/sources/source.h"

namespace belay::postgres::receipts {

/// What keeps the role from writing receipts, with the remedy. Empty if nothing does.
QString obstacle(Connection& connection);

/// Makes the table if it is missing. The transaction must be one that no action's work follows, or others would wait.
void prepare(Connection& connection);

bool claim(Connection& connection, const ActionId& id);
void fill(Connection& connection, const ActionId& id, const QByteArray& changes);
std::optional<QString> find(Connection& connection, const ActionId& id);
std::vector<Receipt> list(Connection& connection, Timestamp since);

} // namespace belay::postgres::receipts
