#pragma once

#include "models/records/row_change.h"

namespace belay {

/// One thing that happens to many rows of a column.
struct Regularity
{
    enum class Kind {
        Value,  ///< They get `to`.
        Step,   ///< They move `by` so much.
        Factor, ///< They are multiplied `by` so much, and rounded.
        Range,  ///< Each has a factor of its own, between `from` and `to`.
    };

    Kind kind = Kind::Value;
    qint64 count = 0;
    bool startsAlike = false; ///< With `Value`: they all had `from`.
    Json from;
    Json to;
    QString fromLabel; ///< In a foreign key, the names of the rows that those two refer to.
    QString toLabel;
    double by = 0;

    static void fields(auto& self, auto field)
    {
        field("kind", self.kind);
        field("count", self.count);
        field("starts_alike", self.startsAlike);
        field("from", self.from);
        field("to", self.to);
        field("from_label", self.fromLabel);
        field("to_label", self.toLabel);
        field("by", self.by);
    }
};

constexpr auto enumNames(Regularity::Kind /*tag*/)
{
    return std::array{"value", "step", "factor", "range"};
}

/// What the statements' updates do to one column. Long values in it are cut short.
struct Pattern
{
    static constexpr std::size_t mostExamples = 5;

    QString table;
    QString column;
    ValueType type = ValueType::Other;
    qint64 count = 0;   ///< The rows that fit one of the `rules`.
    qint64 unusual = 0; ///< Those that fit none, if they are few.
    qint64 others = 0;  ///< Those that fit none, if they are too many to be unusual.
    std::vector<Regularity> rules;
    QString totalBefore; ///< In plain digits. Empty unless the column holds amounts.
    QString totalAfter;
    RowChanges examples; ///< The first of the unusual rows, with only their keys and this column.

    static void fields(auto& self, auto field)
    {
        field("table", self.table);
        field("column", self.column);
        field("type", self.type);
        field("count", self.count);
        field("unusual", self.unusual);
        field("others", self.others);
        field("rules", self.rules);
        field("total_before", self.totalBefore);
        field("total_after", self.totalAfter);
        field("examples", self.examples);
    }
};

/// Finds the patterns, and sets each row's `unusual`. Hidden columns have none, so anybody may see the result.
std::vector<Pattern> markPatterns(RowChanges& changes);

} // namespace belay
