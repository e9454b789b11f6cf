#pragma once

#include "app/sources/postgres/schema.h"
#include "models/domain/row_change.h"

namespace belay::postgres {

/// Where a statement comes from.
enum class Author {
    Agent,
    Configuration,
    Belay ///< Composed from the ontology's names, to compare columns with values.
};

/// One statement from outside, parsed, with its `:name` parameters bound.
struct Statement
{
    Command command;
    Json tree; ///< Such as {"UpdateStmt": {…}}.

    /// The node inside `tree`.
    [[nodiscard]] const Json& body() const { return tree.front(); }
    /// Empty for anything but an INSERT, an UPDATE or a DELETE.
    [[nodiscard]] std::optional<RowOperation> operation() const;
};

/// Fails unless `sql` is exactly one statement. A type's name in quotes, as in "sales.orders", becomes its table's.
Statement readStatement(const QString& sql, const Json& values, const Schema& schema, Author author);

/// The table or view that a node with a "relname" stands for, if it is in the schema.
const Table* tableAt(const Json& relation, const Schema& schema);

} // namespace belay::postgres
