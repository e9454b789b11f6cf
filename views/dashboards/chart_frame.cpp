#include "views/dashboards/chart_frame.h"

#include "views/common/text.h"
#include "views/dashboards/chart_series.h"

#include <QPainter>

#include <array>
#include <cmath>

namespace belay {
namespace {

constexpr int textHeight = 18;
constexpr int swatchRoom = 16;
constexpr int usualLabelWidth = 88;
constexpr int tickSpacing = 68;

int smallTextWidth(const QString& text)
{
    return QFontMetrics(fontOf(Type::Small)).horizontalAdvance(text) + 1;
}

bool isMultiple(double value, double of)
{
    return std::fmod(value, of) == 0;
}

} // namespace

ChartFrame::ChartFrame(const ChartData& data, const QRect& room, std::optional<std::size_t> only)
    : m_data(data), m_room(room), m_only(only)
{
    if (data.kind == ChartKind::Pie) {
        placePie(room);
        return;
    }
    const QRect rest = placeLegend(room).adjusted(0, space::s, 0, 0);
    fitValues(rest.height() / 40);
    if (data.isContinuous())
        placeContinuous(rest);
    else
        placeCategories(rest);
}

void ChartFrame::placePie(const QRect& room)
{
    const int side = std::min(room.height(), room.width() * 2 / 5);
    int widest = 0;
    for (qsizetype slice = 0; slice < m_data.labels.size(); ++slice)
        widest =
            std::max(widest, smallTextWidth(m_data.labels[slice] + m_data.valueText(m_data.series[0].values[slice])));
    const int width = std::min(widest + swatchRoom + 3 * space::xl, room.width() - side - space::xl);
    m_plot = QRect(room.x() + (room.width() - side - space::xl - width) / 2, room.center().y() - side / 2, side, side);
    const int count = static_cast<int>(m_data.labels.size());
    for (int slice = 0; slice < count; ++slice)
        m_legend.emplace_back(m_plot.right() + space::xl, room.center().y() + (2 * slice - count) * space::m, width,
                              space::xl);
}

QRect ChartFrame::placeLegend(const QRect& room)
{
    if (m_data.series.size() < 2)
        return room;
    // So narrow that they always fit on three lines.
    const int widest = room.width() / static_cast<int>((m_data.series.size() + 2) / 3);
    QPoint next = room.topLeft();
    for (const ChartData::Series& series : m_data.series) {
        const int width = std::min(swatchRoom + smallTextWidth(series.name) + space::m, widest);
        if (next.x() + width > room.right() + 1)
            next = {room.x(), next.y() + textHeight};
        m_legend.emplace_back(next, QSize(width, textHeight));
        next.rx() += width;
    }
    const int height = next.y() + textHeight - room.y();
    for (QRect& entry : m_legend)
        entry.translate(0, room.height() - height);
    return room.adjusted(0, 0, 0, -height - space::xs);
}

void ChartFrame::fitValues(int intervals)
{
    std::optional<double> least;
    double most = std::numeric_limits<double>::lowest();
    bool whole = true;
    for (std::size_t label = 0; label < m_data.positions.size(); ++label) {
        std::array<double, 2> stacks{};
        for (std::size_t series = 0; series < m_data.series.size(); ++series) {
            const std::optional<double>& value = m_data.series[series].values[label];
            if (!value || !shows(series))
                continue;
            const double end = m_data.isStacked ? stacks.at(*value < 0 ? 1 : 0) += *value : *value;
            least = std::min(least.value_or(end), end);
            most = std::max(most, end);
            whole = whole && isMultiple(*value, 1);
        }
    }
    // A bar's length must be its value. A line leaves zero out only where that would flatten it.
    const bool fromZero = m_data.kind == ChartKind::Bar || !least || (*least >= 0 && *least < most / 2);
    m_values = fromZero ? valueAxis(std::min(least.value_or(0), 0.0), std::max(most, 0.0), intervals, whole)
                        : valueAxis(*least, most, intervals, whole);
}

QRect ChartFrame::insideValueLabels(const QRect& room) const
{
    int widest = 0;
    for (const ChartAxis::Tick& tick : m_values.ticks)
        widest = std::max(widest, smallTextWidth(tick.text));
    return room.adjusted(widest + space::s, 0, -space::xs, -textHeight - space::xs);
}

void ChartFrame::placeContinuous(const QRect& room)
{
    constexpr double day = 86'400'000;
    m_plot = insideValueLabels(room);
    m_labelWidth = 2 * usualLabelWidth;
    const bool isTime = m_data.scale == ChartData::Scale::Time;
    const bool whole =
        std::ranges::all_of(m_data.positions, [isTime](double at) { return isMultiple(at, isTime ? day : 1); });
    m_across = (isTime ? timeAxis : numberAxis)(m_data.positions.front(), m_data.positions.back(),
                                                m_plot.width() / tickSpacing, whole);
    // Room for the first and the last point's marks.
    const double margin = (m_across.to - m_across.from) / 80;
    m_across.from -= margin;
    m_across.to += margin;
}

void ChartFrame::placeCategories(const QRect& room)
{
    constexpr int measured = 300;
    const int count = static_cast<int>(m_data.labels.size());
    int widest = 0;
    for (int index = count - 1; index >= 0; index -= 1 + count / measured)
        widest = std::max(widest, smallTextWidth(m_data.labels[index]));
    m_plot = insideValueLabels(room);
    m_across = {-0.5, count - 0.5};
    const double slot = std::max(1.0, static_cast<double>(m_plot.width())) / count;
    // Any date or number can be told from those around it, but a name that is left out cannot.
    const bool isCramped = widest + space::s > slot && m_data.scale == ChartData::Scale::Category;
    const int rowHeight = std::max(textHeight - 3, 5 * static_cast<int>(m_data.series.size()));
    int stride = 1;
    if (isCramped && m_data.kind == ChartKind::Bar && count * rowHeight <= m_plot.height()) {
        m_labels = Labels::Sideways;
        m_labelWidth = std::min(widest, room.width() * 2 / 5);
        m_plot.setLeft(room.x() + m_labelWidth + space::s);
        m_plot.setTop(room.y() - space::s);
        fitValues(m_plot.width() / tickSpacing);
    } else if (isCramped && slot >= textHeight - 4) {
        m_labels = Labels::Slanted;
        m_labelWidth = std::min(widest, usualLabelWidth);
        m_plot.setBottom(room.bottom() - m_labelWidth * 3 / 4 - space::m);
        m_plot.setLeft(std::max(m_plot.left(), room.x() + m_labelWidth * 3 / 4 - static_cast<int>(slot / 2)));
        fitValues(m_plot.height() / 40);
    } else {
        stride = static_cast<int>(std::ceil((std::min(widest, 3 * usualLabelWidth / 2) + space::s) / slot));
        m_labelWidth = static_cast<int>(stride * slot) - space::xs;
    }
    for (int index = stride / 2; index < count; index += stride)
        m_across.ticks.push_back({static_cast<double>(index), m_data.labels[index]});
}

QPointF ChartFrame::pointOf(double position, double value) const
{
    const double along = m_across.shareOf(position);
    const double up = m_values.shareOf(value);
    return {m_plot.x() + (isSideways() ? up : along) * m_plot.width(),
            m_plot.y() + (isSideways() ? along : 1 - up) * m_plot.height()};
}

double ChartFrame::pieTotal() const
{
    double total = 0;
    for (const std::optional<double>& value : m_data.series.front().values)
        total += value.value_or(0);
    return total;
}

QString ChartFrame::sliceShare(std::size_t slice) const
{
    const double percent = 100 * m_data.series.front().values.at(slice).value_or(0) / pieTotal();
    return percent < 0.5 ? "<1%" : QString::number(percent, 'f', 0) + '%';
}

std::optional<std::size_t> ChartFrame::labelAt(QPoint point) const
{
    if (m_data.kind == ChartKind::Pie) {
        const QLineF ray(QRectF(m_plot).center(), point);
        double rest = std::fmod(450 - ray.angle(), 360) / 360 * pieTotal();
        for (std::size_t slice = 0; slice < m_data.positions.size() && 2 * ray.length() <= m_plot.width(); ++slice) {
            if (rest -= m_data.series.front().values[slice].value_or(0); rest <= 0)
                return slice;
        }
        return legendEntryAt(point);
    }
    // The labels count too, since they may be cut.
    if (!m_plot.adjusted(isSideways() ? -m_plot.x() : 0, 0, 0, isSideways() ? 0 : textHeight).contains(point))
        return std::nullopt;
    const QPointF inside = point - m_plot.topLeft();
    const double share = isSideways() ? inside.y() / m_plot.height() : inside.x() / m_plot.width();
    const double position = m_across.from + share * (m_across.to - m_across.from);
    const std::vector<double>& positions = m_data.positions;
    auto nearest = std::lower_bound(positions.begin(), positions.end() - 1, position);
    if (nearest != positions.begin() && position - nearest[-1] < *nearest - position)
        --nearest;
    return nearest - positions.begin();
}

std::optional<std::size_t> ChartFrame::legendEntryAt(QPoint point) const
{
    const auto found = std::ranges::find_if(m_legend, [point](const QRect& entry) { return entry.contains(point); });
    return found == m_legend.end() ? std::nullopt : std::optional<std::size_t>(found - m_legend.begin());
}

void ChartFrame::paint(QPainter& painter) const
{
    paintLegend(painter);
    if (m_data.kind == ChartKind::Pie) {
        const int inset = m_plot.width() / 5;
        paintLine(painter, m_plot.adjusted(inset, 0, -inset, 0), m_data.valueText(pieTotal()), Type::Title, Tone::Text,
                  Qt::AlignHCenter);
        return;
    }
    paintValueAxis(painter);
    paintLabels(painter);
}

void ChartFrame::paintLegend(QPainter& painter) const
{
    const bool isPie = m_data.kind == ChartKind::Pie;
    for (std::size_t index = 0; index < m_legend.size(); ++index) {
        QRect rest = m_legend[index];
        painter.setPen(Qt::NoPen);
        painter.setBrush(shows(index) ? seriesColor(index) : colorOf(Tone::Line));
        painter.drawRoundedRect(QRect(rest.x(), rest.center().y() - 4, 10, 10), 2, 2);
        rest.adjust(swatchRoom, 0, isPie ? 0 : -space::s, 0);
        if (isPie) {
            paintLine(painter, rest, sliceShare(index), Type::Small, Tone::Muted, Qt::AlignRight);
            rest.setRight(rest.right() - 40);
            const QString value = m_data.valueText(m_data.series.front().values[index]);
            rest.setRight(rest.right() - paintLine(painter, rest, value, Type::SmallStrong, Tone::Text, Qt::AlignRight)
                          - space::s);
        }
        // Names often differ only at their ends.
        const QString& name = isPie ? m_data.labels[static_cast<qsizetype>(index)] : m_data.series[index].name;
        paintLine(painter, rest, QFontMetrics(fontOf(Type::Small)).elidedText(name, Qt::ElideMiddle, rest.width()),
                  Type::Small, shows(index) ? Tone::Text : Tone::Outline);
    }
}

void ChartFrame::paintValueAxis(QPainter& painter) const
{
    for (const ChartAxis::Tick& tick : m_values.ticks) {
        const QPoint at = pointOf(m_across.from, tick.at).toPoint();
        const QColor line = colorOf(tick.at == 0 && m_values.from < 0 ? Tone::Outline : Tone::Line);
        if (isSideways()) {
            const int width = smallTextWidth(tick.text);
            painter.fillRect(QRect(at.x(), m_plot.y(), 1, m_plot.height()), line);
            const int left = std::min(at.x() - width / 2, m_room.right() - width);
            paintLine(painter, {left, m_plot.bottom() + space::xs, width, textHeight}, tick.text, Type::Small,
                      Tone::Muted);
        } else {
            painter.fillRect(QRect(m_plot.x(), at.y(), m_plot.width(), 1), line);
            paintLine(painter, {0, at.y() - textHeight / 2, m_plot.x() - space::xs - 2, textHeight}, tick.text,
                      Type::Small, Tone::Muted, Qt::AlignRight);
        }
    }
}

void ChartFrame::paintLabels(QPainter& painter) const
{
    int taken = 0;
    for (const ChartAxis::Tick& tick : m_across.ticks) {
        const QPoint at = pointOf(tick.at, m_values.from).toPoint();
        if (m_labels == Labels::Level) {
            const int width = std::min(smallTextWidth(tick.text), m_labelWidth);
            const int left = std::max(m_room.x(), std::min(at.x() - width / 2, m_room.right() - width));
            // One that the edge has pushed into its neighbour is left out.
            if (left >= taken) {
                paintLine(painter, {left, at.y() + space::xs, width, textHeight}, tick.text, Type::Small, Tone::Muted);
                taken = left + width;
            }
            continue;
        }
        painter.save();
        painter.translate(at);
        if (m_labels == Labels::Slanted)
            painter.rotate(-45);
        const int lift = m_labels == Labels::Slanted ? space::xs : textHeight / 2;
        paintLine(painter, {-m_labelWidth - space::s, -lift, m_labelWidth, textHeight}, tick.text, Type::Small,
                  Tone::Muted, Qt::AlignRight);
        painter.restore();
    }
}

} // namespace belay
