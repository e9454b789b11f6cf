#pragma once

#include "models/protocol/action_queries.h"

namespace belay {

/// A stretch of a grid's cell that has one look. No value can imitate the look of another piece.
struct CellPiece
{
    enum class Style {
        Plain,
        Faint,
        Old, ///< A value that is replaced.
        New,
        Gone, ///< A value of a deleted row.
        Tag,  ///< Belay's word in place of a value, such as NULL or "set when run".
    };

    Style style = Style::Plain;
    QString text;
    std::optional<RowName> leadsTo;
};

using CellPieces = std::vector<CellPiece>;

/// The row's label, and its key.
CellPieces namePieces(const RowChange& change, ChangeSet set);
/// What becomes of one value. A foreign key has the name of the row that it refers to.
CellPieces valuePieces(const RowChange& change, const QString& column, ChangeSet set);
QString textOf(const CellPieces& pieces);

} // namespace belay
