#pragma once

#include "views/dashboards/tile.h"

#include <QScrollArea>
#include <QTimer>

namespace belay {

/// Tiles in reading order, as many to a line as there is room for.
class TileGrid : public QScrollArea
{
    Q_OBJECT

public:
    TileGrid();

    /// A tile whose widget is unchanged stays as it is, with its rows.
    void setWidgets(const std::vector<WidgetSpec>& widgets);
    [[nodiscard]] const std::vector<Tile*>& tiles() const { return m_tiles; }
    /// All of the tiles, also those that are scrolled away, as a PNG file.
    [[nodiscard]] QByteArray picture();

signals:
    void tileAdded(belay::Tile* tile);

private:
    void arrange();
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    QWidget* m_canvas = new QWidget;
    std::vector<Tile*> m_tiles;
    QTimer m_ageing{this};
};

} // namespace belay
