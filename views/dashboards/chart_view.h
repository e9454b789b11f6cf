#pragma once

#include "views/dashboards/chart_frame.h"

#include <QChartView>

namespace belay {

/// A bar, line or pie chart. The pointer shows the values at a label, and a click in the legend shows one series alone.
class ChartView : public QChartView
{
    Q_OBJECT

public:
    ChartView();

    void display(ChartData data);
    /// From now on a click on a label chooses it.
    void offerLabels() { m_offersLabels = true; }

signals:
    void labelChosen(const QString& value);

private:
    void rebuild();
    void hover(std::optional<std::size_t> label);
    [[nodiscard]] QString tipFor(std::size_t label) const;

    void drawBackground(QPainter* painter, const QRectF& rect) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool viewportEvent(QEvent* event) override;

    ChartData m_data;
    bool m_offersLabels = false;
    std::optional<ChartFrame> m_frame;
    std::optional<std::size_t> m_only;
    std::optional<std::size_t> m_hovered;
};

} // namespace belay
