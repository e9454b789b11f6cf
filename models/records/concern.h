#pragma once

#include "models/records/row_change.h"

namespace belay {

/// Something about a change of rows that deserves a second look.
struct Concern
{
    /// The gravest comes first.
    enum class Kind {
        EveryRow,     ///< It updates or deletes all that the table has.
        Deletion,     ///< By the statements, or by a trigger or a cascade.
        Cascade,      ///< Triggers and foreign keys change far more rows than the statements do.
        TextInNumber, ///< A numeric column gets text.
        Unusual,      ///< A few rows fit none of the column's patterns.
        NoUndo,
        Filtered, ///< Row-level security hid a part of the table from the statements.
    };

    Kind kind = Kind::Deletion;
    QString table;
    QString column; ///< Never a hidden one.
    qint64 rows = 0;

    static void fields(auto& self, auto field)
    {
        field("kind", self.kind);
        field("table", self.table);
        field("column", self.column);
        field("rows", self.rows);
    }
};

constexpr auto enumNames(Concern::Kind /*tag*/)
{
    return std::array{"every_row", "deletion", "cascade", "text_in_number", "unusual", "no_undo", "filtered"};
}

/// Those that the rows show by themselves, once their patterns are marked, among those that are `known` already.
std::vector<Concern> concernsAbout(const RowChanges& changes, std::vector<Concern> known);

} // namespace belay
