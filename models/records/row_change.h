#pragma once

#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <QStringList>

#include <vector>

namespace belay {

enum class RowOperation { Insert, Update, Delete };

constexpr auto enumNames(RowOperation /*tag*/)
{
    return std::array{"insert", "update", "delete"};
}

/// What a column's declared type tells that its cells do not.
enum class ValueType {
    Other,
    Number,  ///< Text in it is text, which a database without strict types lets in.
    Decimal, ///< Text in it is a number, with all of its digits.
    Time,
    Geometry,
};

constexpr auto enumNames(ValueType /*tag*/)
{
    return std::array{"other", "number", "decimal", "time", "geometry"};
}

enum class Side { Before, After };

struct RowName
{
    QString table;
    Json key = Json::object();

    static void fields(auto& self, auto field)
    {
        field("table", self.table);
        field("key", self.key);
    }
};

/// A foreign key of a changed row: its `columns` refer to the columns `to` of `table`.
struct RowReference
{
    QStringList columns;
    QString table;
    QStringList to;
    QString before; ///< The label of the row that it referred to, if that has one.
    QString after;

    static void fields(auto& self, auto field)
    {
        field("columns", self.columns);
        field("table", self.table);
        field("to", self.to);
        field("before", self.before);
        field("after", self.after);
    }
};

/// The net change to one row. `key`, `before` and `after` map column names to cells (see cell.h).
struct RowChange
{
    QString table;
    RowOperation op = RowOperation::Update;
    Json key = Json::object();
    Json before;           ///< The whole row; null for an insert.
    Json after;            ///< The whole row; null for a delete.
    QStringList columns;   ///< In the table's order.
    QStringList generated; ///< Columns that are "set when run": their values in a preview are only examples.
    QStringList hidden;    ///< Columns that models and the agent role must not see.
    bool indirect = false; ///< Made by a trigger or a foreign key, not by the statement itself.
    QStringList relative;  ///< Numbers that a trigger moves: what is approved is how far, not from where.
    /// For each of `generated` that is a foreign key to a row that the same action makes, that row's table.
    Json refersToNew = Json::object();
    /// For each of `generated` of which only parts vary, such as a time in a document, the numbers of those parts.
    Json varyingParts = Json::object();
    QStringList leftToTriggers; ///< Columns that the triggers put back by themselves when the undo was rehearsed.
    std::optional<Timestamp> capturedAt; ///< By the database's clock.

    // For the reader only. An approval does not rest on these.
    QString label; ///< What a person would call the row. No label is made from a hidden column.
    std::vector<RowReference> references;
    Json types = Json::object(); ///< By column, each `ValueType` but `Other`.
    QStringList unusual;         ///< The columns in which it fits no pattern: see pattern.h.

    static void fields(auto& self, auto field)
    {
        field("table", self.table);
        field("op", self.op);
        field("key", self.key);
        field("before", self.before);
        field("after", self.after);
        field("columns", self.columns);
        field("generated", self.generated);
        field("hidden", self.hidden);
        field("indirect", self.indirect);
        field("relative", self.relative);
        field("refers_to_new", self.refersToNew);
        field("varying_parts", self.varyingParts);
        field("left_to_triggers", self.leftToTriggers);
        field("captured_at", self.capturedAt);
        field("label", self.label);
        field("references", self.references);
        field("types", self.types);
        field("unusual", self.unusual);
    }
};

using RowChanges = std::vector<RowChange>;

/// The columns that it writes, in the table's order: all of them for an insert or a delete.
QStringList changedColumns(const RowChange& change);

/// The change as a model may see it.
RowChange withoutHiddenColumns(RowChange change);

/// With its key and these columns, and no others.
RowChange withOnlyColumns(RowChange change, const QStringList& columns);

ValueType typeOf(const RowChange& change, const QString& column);

/// The foreign key whose last column this is, or null. The other columns of one, such as a tenant, name no row.
const RowReference* referenceIn(const RowChange& change, const QString& column);

/// The row that the foreign key leads to. None if a part of it is NULL.
std::optional<RowName> referredRow(const RowChange& change, const RowReference& reference, Side side);
std::optional<RowName> referredRow(const RowChange& change, const QString& column, Side side);

/// What the operator approves, as bytes: the row and its changed columns, less what is set when run.
QByteArray fingerprint(const RowChange& change);

/// Equal for two lists exactly when they hold the same fingerprints, in any order.
QString effectDigest(const RowChanges& changes);

/// Covers every value of every row, in order. It ties the stored rows to the audit's chain.
QString contentDigest(const RowChanges& changes);

/// Such as "2 rows updated in stock, 1 row inserted in transfers".
QString summarize(const RowChanges& changes);

} // namespace belay
