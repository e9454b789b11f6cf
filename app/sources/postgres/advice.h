#pragma once

/// What `belay check` says about the roles. It is for an operator, and may name hidden columns.

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// About the role of `url`. `writes` is whether any action can be proposed on the source.
QStringList adviceOnMainRole(Connection& connection, const Schema& schema, bool writes);

/// About the role of `read_url`.
QStringList adviceOnReadingRole(Connection& reader, const Schema& schema);

} // namespace belay::postgres
