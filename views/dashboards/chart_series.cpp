#include "views/dashboards/chart_series.h"

#include "views/theme/theme.h"

#include <QBarSeries>
#include <QBarSet>
#include <QChart>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>
#include <QPieSeries>
#include <QStackedBarSeries>
#include <QValueAxis>

#include <array>

namespace belay {
namespace {

using Stretches = QList<QList<QPointF>>;

QAbstractBarSeries* newBarSeries(bool isSideways, bool isStacked)
{
    if (isStacked)
        return isSideways ? static_cast<QAbstractBarSeries*>(new QHorizontalStackedBarSeries) : new QStackedBarSeries;
    return isSideways ? static_cast<QAbstractBarSeries*>(new QHorizontalBarSeries) : new QBarSeries;
}

QAbstractSeries* barsOf(const ChartData& data, const ChartFrame& frame)
{
    constexpr double thickestBar = 48;
    QAbstractBarSeries* bars = newBarSeries(frame.isSideways(), data.isStacked);
    for (std::size_t index = 0; index < data.series.size(); ++index) {
        if (!frame.shows(index))
            continue;
        QList<qreal> values;
        for (const std::optional<double>& value : data.series[index].values)
            values << value.value_or(0);
        // Qt Charts stacks sideways bars from the bottom up, and people read from the top down.
        if (frame.isSideways())
            std::ranges::reverse(values);
        // Unlike `append`, `insert` does not adopt the set.
        auto* set = new QBarSet(QString(), bars);
        set->append(values);
        set->setBrush(seriesColor(index));
        set->setPen(Qt::NoPen);
        bars->insert(frame.isSideways() && !data.isStacked ? 0 : bars->count(), set);
    }
    const double slot =
        (frame.isSideways() ? frame.plot().height() : frame.plot().width()) / static_cast<double>(data.labels.size());
    bars->setBarWidth(std::min(0.74, thickestBar * (data.isStacked ? 1 : bars->count()) / slot));
    return bars;
}

QAbstractSeries* pieOf(const ChartData& data)
{
    auto* pie = new QPieSeries;
    pie->setPieSize(1);
    pie->setHoleSize(0.62);
    for (const std::optional<double>& value : data.series.front().values) {
        auto* slice = new QPieSlice({}, value.value_or(0));
        slice->setBrush(seriesColor(pie->count()));
        slice->setPen(data.labels.size() > 1 ? QPen(colorOf(Tone::Surface), 2) : QPen(Qt::NoPen));
        pie->append(slice);
    }
    return pie;
}

/// The runs of points between NULLs. Of those that share a column of pixels only the lowest and the highest are kept,
/// which looks the same and bounds the time to draw.
Stretches stretchesOf(const ChartData& data, const ChartData::Series& series, const ChartFrame& frame)
{
    const auto columnOf = [&](std::size_t index) {
        return qRound(frame.pointOf(data.positions[index], frame.values().from).x());
    };
    Stretches stretches(1);
    for (std::size_t index = 0; index < series.values.size();) {
        std::optional<QPointF> low;
        std::optional<QPointF> high;
        for (const int column = columnOf(index); index < series.values.size() && columnOf(index) == column; ++index) {
            const QPointF point(data.positions[index], series.values[index].value_or(0));
            if (series.values[index] && (!low || point.y() < low->y()))
                low = point;
            if (series.values[index] && (!high || point.y() > high->y()))
                high = point;
        }
        if (low && high && low->y() != high->y())
            stretches.back() << (low->x() <= high->x() ? QList{*low, *high} : QList{*high, *low});
        else if (low)
            stretches.back() << *low;
        else if (!stretches.back().isEmpty())
            stretches.emplaceBack();
    }
    if (stretches.back().isEmpty())
        stretches.removeLast();
    return stretches;
}

QList<QAbstractSeries*> linesOf(const ChartData& data, const ChartFrame& frame)
{
    // Each stretch is a series of its own to Qt Charts, and hundreds would take seconds.
    constexpr qsizetype mostStretches = 24;
    const qsizetype pixelsPerPoint = frame.plot().width() / data.labels.size();
    QList<QAbstractSeries*> lines;
    for (std::size_t index = 0; index < data.series.size(); ++index) {
        Stretches stretches = frame.shows(index) ? stretchesOf(data, data.series[index], frame) : Stretches();
        while (stretches.size() > mostStretches) {
            const auto gapBefore = [&](qsizetype at) {
                return stretches[at].front().x() - stretches[at - 1].back().x();
            };
            qsizetype narrowest = 1;
            for (qsizetype at = 2; at < stretches.size(); ++at)
                narrowest = gapBefore(at) < gapBefore(narrowest) ? at : narrowest;
            const QList<QPointF> joined = stretches.takeAt(narrowest);
            stretches[narrowest - 1] << joined;
        }
        for (const QList<QPointF>& points : stretches) {
            auto* line = new QLineSeries;
            line->replace(points);
            line->setPen(
                QPen(seriesColor(index), pixelsPerPoint < 3 ? 1 : 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            line->setPointsVisible(points.size() == 1 || pixelsPerPoint >= space::l);
            line->setMarkerSize(3);
            lines << line;
        }
    }
    return lines;
}

} // namespace

QColor seriesColor(std::size_t index)
{
    constexpr std::array<QRgb, maxSeries> light{0x3572DE, 0xE08A1E, 0x1F9D72, 0xD2506B, 0x8A5CD6, 0x1AA3C2,
                                                0xA39317, 0x7C8696, 0xC655B4, 0x66A03A, 0x9A6239, 0x27448F};
    constexpr std::array<QRgb, maxSeries> dark{0x6FA3FA, 0xF2AC4E, 0x4FC79B, 0xF0869B, 0xB796F2, 0x57C8E3,
                                               0xD6C850, 0x98A2B3, 0xE58FD8, 0x9AD06E, 0xC9966F, 0xC2D4FF};
    return (currentTheme() == Theme::Dark ? dark : light).at(index % light.size());
}

void fillChart(QChart& chart, const ChartData& data, const ChartFrame& frame)
{
    chart.removeAllSeries();
    for (QAbstractAxis* axis : chart.axes()) {
        chart.removeAxis(axis);
        delete axis;
    }
    if (data.kind == ChartKind::Pie) {
        chart.addSeries(pieOf(data));
    } else {
        auto* across = new QValueAxis;
        auto* values = new QValueAxis;
        across->hide();
        values->hide();
        chart.addAxis(across, frame.isSideways() ? Qt::AlignLeft : Qt::AlignBottom);
        chart.addAxis(values, frame.isSideways() ? Qt::AlignBottom : Qt::AlignLeft);
        for (QAbstractSeries* series :
             data.kind == ChartKind::Bar ? QList{barsOf(data, frame)} : linesOf(data, frame)) {
            chart.addSeries(series);
            series->attachAxis(across);
            series->attachAxis(values);
        }
        across->setRange(frame.across().from, frame.across().to);
        values->setRange(frame.values().from, frame.values().to);
    }
    // New series learn of the plot area only when it changes.
    chart.setPlotArea(QRectF(0, 0, 1, 1));
    chart.setPlotArea(frame.plot());
}

} // namespace belay
