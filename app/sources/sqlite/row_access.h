#pragma once

/// Reading and writing rows with SQL of Belay's own. A row's address is a list: its rowid, or WITHOUT ROWID its key.

#include "app/sources/relational/session.h"
#include "app/sources/sqlite/guard.h"

namespace belay::sqlite {

/// The condition that finds one row of the table called "it", with a parameter for each part of the address.
QString addressCondition(const Table& table);

/// The table's columns by name, from the query's current row, in which they start at `first`.
Json cellsOf(const Table& table, const Statement& query, int first);

/// The primary key, and the rowid too where the key is missing or NULL and so tells no rows apart.
Json keyOf(const Table& table, const Json& cells, const Json& address);

/// The rows that equal one of `rows` in these columns, where NULL equals NULL. It stops at `limit`.
std::vector<StoredRow> findRows(Database& database, const Table& table, const QStringList& columns,
                                const std::vector<Json>& rows, std::size_t limit = SIZE_MAX);

/// See Session::write.
void writeRows(Database& database, Guard& guard, const Table& table, RowOperation operation, QStringList columns,
               const std::vector<StoredRow>& rows);

/// See Session::lookUp. It reads no other column, so a large blob beside a name costs nothing.
std::vector<Json> lookUpCells(Database& database, const Relation& table, const QStringList& by,
                              const std::vector<Json>& keys, const QStringList& wanted);

} // namespace belay::sqlite
