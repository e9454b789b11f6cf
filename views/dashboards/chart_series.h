#pragma once

#include "views/dashboards/chart_frame.h"

#include <QColor>

class QChart;

namespace belay {

/// In the present theme.
QColor seriesColor(std::size_t index);

/// Replaces the chart's series with the data's, inside the frame.
void fillChart(QChart& chart, const ChartData& data, const ChartFrame& frame);

} // namespace belay
