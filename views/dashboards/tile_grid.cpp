#include "views/dashboards/tile_grid.h"

#include <QBuffer>

namespace belay {

TileGrid::TileGrid()
{
    setObjectName("tiles");
    setAccessibleName(tr("Widgets"));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(m_canvas);
    m_ageing.setInterval(std::chrono::seconds(5));
    connect(&m_ageing, &QTimer::timeout, this, [this] { std::ranges::for_each(m_tiles, &Tile::showAge); });
}

void TileGrid::setWidgets(const std::vector<WidgetSpec>& widgets)
{
    std::vector<Tile*> old = std::exchange(m_tiles, {});
    for (const WidgetSpec& widget : widgets) {
        if (const auto same = std::ranges::find(old, widget, &Tile::spec); same != old.end()) {
            m_tiles.push_back(*same);
            old.erase(same);
            continue;
        }
        Tile* tile = m_tiles.emplace_back(new Tile(widget, m_canvas));
        connect(tile, &Tile::wantedHeightChanged, this, &TileGrid::arrange);
    }
    for (Tile* tile : old) {
        // Its menu may be open, inside an event loop of its own.
        tile->setParent(nullptr);
        tile->deleteLater();
    }
    arrange();
    std::ranges::for_each(m_tiles, &Tile::show);
}

QByteArray TileGrid::picture()
{
    // At twice the size, so that it is sharp in a document.
    QImage image(m_canvas->size() * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    m_canvas->render(&image);
    QBuffer file;
    image.save(&file, "PNG");
    return file.data();
}

void TileGrid::arrange()
{
    constexpr int narrowestStat = 148;
    constexpr int narrowestPanel = 360;
    constexpr int gap = space::m;
    // Of the area and not its viewport, so that nothing moves when the scroll bar appears.
    const int room = width() - 2 * space::l + gap;
    const auto isStat = [](const Tile* tile) { return tile->spec().type == WidgetType::Stat; };
    int top = space::l;
    for (auto next = m_tiles.begin(); next != m_tiles.end();) {
        // A run of stats, or of other tiles, is shared evenly among the lines that it needs.
        const bool stats = isStat(*next);
        const auto run = static_cast<int>(
            std::find_if(next, m_tiles.end(), [&](const Tile* tile) { return isStat(tile) != stats; }) - next);
        const int most = std::max(1, room / ((stats ? narrowestStat : narrowestPanel) + gap));
        const int lines = (run + most - 1) / most;
        const int count = (run + lines - 1) / lines;
        int height = 0;
        for (int place = 0; place < count; ++place)
            height = std::max(height, next[place]->wantedHeight());
        for (int place = 0; place < count; ++place) {
            const int left = room * place / count;
            (*next++)->setGeometry(space::l + left, top, room * (place + 1) / count - left - gap, height);
        }
        top += height + gap;
    }
    m_canvas->resize(width(), top - gap + space::l);
}

void TileGrid::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    arrange();
}

void TileGrid::showEvent(QShowEvent* /*event*/)
{
    std::ranges::for_each(m_tiles, &Tile::showAge);
    m_ageing.start();
}

void TileGrid::hideEvent(QHideEvent* /*event*/)
{
    m_ageing.stop();
}

} // namespace belay
