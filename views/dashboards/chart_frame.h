#pragma once

#include "models/items/chart_axis.h"
#include "models/items/chart_data.h"

#include <QRect>

class QPainter;

namespace belay {

/// Everything around a chart's series: where they go, the grid, the labels and the legend. Qt Charts' own axes and
/// legend read their text as HTML and drop a label that is repeated or does not fit, so they are not used.
class ChartFrame
{
public:
    /// With `only`, the value axis fits that one series. `data` must outlive the frame.
    ChartFrame(const ChartData& data, const QRect& room, std::optional<std::size_t> only);

    [[nodiscard]] const QRect& plot() const { return m_plot; }
    /// Bars lie on their side when that gives their labels room.
    [[nodiscard]] bool isSideways() const { return m_labels == Labels::Sideways; }
    [[nodiscard]] const ChartAxis& across() const { return m_across; }
    [[nodiscard]] const ChartAxis& values() const { return m_values; }
    [[nodiscard]] bool shows(std::size_t series) const { return !m_only || m_only == series; }

    [[nodiscard]] QPointF pointOf(double position, double value) const;
    /// The label or the slice under the point.
    [[nodiscard]] std::optional<std::size_t> labelAt(QPoint point) const;
    [[nodiscard]] std::optional<std::size_t> legendEntryAt(QPoint point) const;
    [[nodiscard]] QString sliceShare(std::size_t slice) const;

    void paint(QPainter& painter) const;

private:
    enum class Labels { Level, Slanted, Sideways };

    void placePie(const QRect& room);
    /// Returns the room that is left.
    QRect placeLegend(const QRect& room);
    void fitValues(int intervals);
    void placeContinuous(const QRect& room);
    void placeCategories(const QRect& room);
    [[nodiscard]] QRect insideValueLabels(const QRect& room) const;
    [[nodiscard]] double pieTotal() const;
    void paintLegend(QPainter& painter) const;
    void paintValueAxis(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;

    const ChartData& m_data;
    QRect m_room;
    std::optional<std::size_t> m_only;
    QRect m_plot;
    ChartAxis m_across;
    ChartAxis m_values;
    Labels m_labels = Labels::Level;
    int m_labelWidth = 0;
    std::vector<QRect> m_legend;
};

} // namespace belay
