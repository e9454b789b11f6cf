#pragma once

/// Which rows an undo puts back, and where they are now.

#include "app/sources/postgres/versions.h"
#include "models/domain/row_change.h"

namespace belay::postgres {

/// A row as a transaction sees it.
struct StoredRow
{
    Oid heap = 0;
    Place place;
    Json cells; ///< By column name. Null if there is no such row.
};

struct UndoRow
{
    const Table* table = nullptr;
    RowChange written;
    StoredRow stored;
    Json goal; ///< The columns to restore, with their cells. Null if the row is to go.
};

/// Finds the direct and cascaded rows of `written`. Fails with a conflict if restoring them would lose later work.
std::vector<UndoRow> rowsToRestore(Connection& writer, const Schema& schema, const RowChanges& written);

/// The rows of the table itself that meet `condition`, in which it is `t`.
std::vector<StoredRow> storedRows(Connection& writer, const Table& table, const QString& condition, const Json& cells);

/// A value of a column that a foreign key refers to: the table, the columns and their texts.
using Referent = std::tuple<Oid, QStringList, Json>;

/// What the row refers to by that key. Empty if the row or any of those cells is null.
std::optional<Referent> referentOf(const ForeignKey& key, const Json& row);

/// All by which a foreign key could refer to this row of `table`.
std::vector<Referent> referentsIn(const Table& table, const Json& row);

} // namespace belay::postgres
