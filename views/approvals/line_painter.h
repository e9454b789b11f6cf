#pragma once

#include "models/items/changes_model.h"

#include <QRect>

class QPainter;

namespace belay {

/// Draws and measures one cell of the grid of changed rows, in its header too.
class LinePainter
{
public:
    LinePainter(const ChangesModel& model, const ChangesModel::Line& line, int column);

    void paint(QPainter& painter, const QRect& cell, bool selected) const;
    /// What it needs to show all.
    [[nodiscard]] int width() const;
    [[nodiscard]] bool isTickAt(const QRect& cell, QPoint point) const;
    [[nodiscard]] std::optional<RowName> linkAt(const QRect& cell, QPoint point) const;

private:
    [[nodiscard]] int indent() const;
    [[nodiscard]] int widthOf(const CellPiece& piece) const;
    /// Where the cell is too narrow, the longest pieces give way.
    [[nodiscard]] std::vector<QRect> placesIn(const QRect& cell) const;
    void paintPiece(QPainter& painter, const CellPiece& piece, const QRect& place) const;

    const ChangesModel& m_model;
    ChangesModel::Line m_line;
    int m_column;
    CellPieces m_pieces;
    bool m_isUnusualRow = false;
    bool m_isUnusualCell = false;
};

} // namespace belay
