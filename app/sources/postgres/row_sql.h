#pragma once

/// Pieces of the statements that work on many given rows at once. The table is `t`, and the rows are bound to $1 as one
/// JSON list, of which `v` is each in turn: a list of texts.

#include "app/sources/postgres/schema.h"

namespace belay::postgres {

/// The name in a key for a row that has no primary key.
constexpr auto placeColumn = "ctid";

/// The key of the row that is at `place`.
Json keyOf(const Table& table, const Json& row, const Json& place);

/// Those cells of the row as texts and nulls.
Json textsOf(const Json& row, const QStringList& columns);

QString columnsOfT(const QStringList& columns);

/// The first texts of `v`, each as its column's type.
QStringList castsFromV(const Table& table, const QStringList& columns);

/// The condition that `t` equals one of the rows in these columns.
QString isOneOf(const Table& table, const QStringList& columns, const QString& rows = "$1");

} // namespace belay::postgres
