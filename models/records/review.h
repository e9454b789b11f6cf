#pragma once

/// What helps a person through large cards, and through many of them.

#include "models/base/ids.h"
#include "models/records/pattern.h"
#include "models/records/row_change.h"

namespace belay {

struct ColumnTally
{
    QString column;
    qint64 rows = 0;

    static void fields(auto& self, auto field)
    {
        field("column", self.column);
        field("rows", self.rows);
    }
};

/// How many rows of one table an action changes.
struct TableTally
{
    QString table;
    qint64 inserted = 0;
    qint64 updated = 0;
    qint64 deleted = 0;
    qint64 indirect = 0;              ///< Those of them that a trigger or a cascade changes.
    std::vector<ColumnTally> columns; ///< Of the updated rows. Hidden columns are among them.

    static void fields(auto& self, auto field)
    {
        field("table", self.table);
        field("inserted", self.inserted);
        field("updated", self.updated);
        field("deleted", self.deleted);
        field("indirect", self.indirect);
        field("columns", self.columns);
    }
};

/// A card with no more rows than this can be taken in without a tally.
constexpr qint64 rowsAtAGlance = 10;

std::vector<TableTally> tallyByTable(const RowChanges& changes);

/// Such as "orders: 9,000 updated (status 9,000, note 12), 3 deleted; 3 by a trigger or cascade".
QString tallyText(const TableTally& tally);

/// An open action that shares rows with others, so that whichever runs first may make the rest stale.
struct Overlap
{
    static constexpr std::size_t mostNamed = 10;

    ActionId id;
    qint64 rows = 0;
    std::vector<ActionId> with; ///< Up to `mostNamed` of them.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("rows", self.rows);
        field("with", self.with);
    }
};

} // namespace belay
