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
    }
};

using RowChanges = std::vector<RowChange>;

/// The columns that it writes, in the table's order: all of them for an insert or a delete.
QStringList changedColumns(const RowChange& change);

/// The change as a model may see it.
RowChange withoutHiddenColumns(RowChange change);

/// What the operator approves, as bytes: the row and its changed columns, less what is set when run.
QByteArray fingerprint(const RowChange& change);

/// Equal for two lists exactly when they hold the same fingerprints, in any order.
QString effectDigest(const RowChanges& changes);

/// Covers every value of every row, in order. It ties the stored rows to the audit's chain.
QString contentDigest(const RowChanges& changes);

/// Such as "2 rows updated in stock, 1 row inserted in transfers".
QString summarize(const RowChanges& changes);

} // namespace belay
