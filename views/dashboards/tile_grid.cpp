#include "views/dashboards/tile_grid.h"

#include <QBuffer>

#include <span>

namespace belay {
namespace {

constexpr int narrowestStat = 148;
constexpr int narrowestPanel = 360;
constexpr int tileGap = space::m;

/// The right edges of the first line's tiles. A run of stats, or of other tiles, is shared evenly among its lines.
std::vector<int> edgesByRun(std::span<Tile*> tiles, int room)
{
    const auto isStat = [](const Tile* tile) { return tile->spec().type == WidgetType::Stat; };
    const bool stats = isStat(tiles.front());
    const auto endsRun = [&](const Tile* tile) { return isStat(tile) != stats || tile->spec().width; };
    const auto run = static_cast<int>(std::ranges::find_if(tiles, endsRun) - tiles.begin());
    const int most = std::max(1, room / ((stats ? narrowestStat : narrowestPanel) + tileGap));
    const int lines = (run + most - 1) / most;
    std::vector<int> edges((run + lines - 1) / lines);
    for (int place = 0; place < std::ssize(edges); ++place)
        edges[place] = room * (place + 1) / static_cast<int>(edges.size());
    return edges;
}

/// The same for tiles that have a width. Where a quarter would be too narrow, each is twice as wide.
std::vector<int> edgesByWidth(std::span<Tile*> tiles, int room)
{
    const int parts = room / widthOfLine < narrowestStat + tileGap ? widthOfLine / 2 : widthOfLine;
    std::vector<int> edges;
    int used = 0;
    for (const Tile* tile : tiles) {
        used += std::min(tile->spec().width.value_or(parts), parts);
        if (used > parts)
            break;
        edges.push_back(room * used / parts);
    }
    return edges;
}

} // namespace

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
        emit tileAdded(tile);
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
    // Of the area and not its viewport, so that nothing moves when the scroll bar appears.
    const int room = width() - 2 * space::l + tileGap;
    int top = space::l;
    for (auto next = m_tiles.begin(); next != m_tiles.end();) {
        const std::span<Tile*> rest(next, m_tiles.end());
        const std::vector<int> edges = (*next)->spec().width ? edgesByWidth(rest, room) : edgesByRun(rest, room);
        int height = 0;
        for (std::size_t place = 0; place < edges.size(); ++place)
            height = std::max(height, rest[place]->wantedHeight());
        int left = 0;
        for (const int right : edges) {
            (*next++)->setGeometry(space::l + left, top, right - left - tileGap, height);
            left = right;
        }
        top += height + tileGap;
    }
    m_canvas->resize(width(), top - tileGap + space::l);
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
