#include "views/dashboards/chart_view.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "views/dashboards/chart_series.h"
#include "views/theme/theme.h"

#include <QGraphicsLayout>
#include <QToolTip>

namespace belay {

ChartView::ChartView()
{
    setObjectName("chart");
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setMouseTracking(true);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
}

void ChartView::display(ChartData data)
{
    if (data.series.size() != m_data.series.size())
        m_only.reset();
    m_data = std::move(data);
    rebuild();
}

void ChartView::rebuild()
{
    m_hovered.reset();
    m_frame.reset();
    if (m_data.labels.isEmpty())
        return;
    m_frame.emplace(m_data, rect().adjusted(space::s, 0, -space::s, -space::xs), m_only);
    fillChart(*chart(), m_data, *m_frame);
    viewport()->update();
}

void ChartView::hover(std::optional<std::size_t> label)
{
    if (std::exchange(m_hovered, label) != label)
        viewport()->update();
}

QString ChartView::tipFor(std::size_t label) const
{
    const bool isPie = m_data.kind == ChartKind::Pie;
    QString rows;
    for (std::size_t index = 0; index < m_data.series.size(); ++index) {
        const ChartData::Series& series = m_data.series[index];
        const QString value =
            m_data.valueText(series.values[label]) + (isPie ? "  ·  " + m_frame->sliceShare(label) : "");
        if (m_frame->shows(index)) {
            rows +=
                QString("<tr><td><span style='color:%1'>■</span> %2</td><td align=right>&nbsp;&nbsp;%3</td></tr>")
                    .arg(seriesColor(isPie ? label : index).name(), series.name.toHtmlEscaped(), value.toHtmlEscaped());
        }
    }
    return QString("<table cellpadding=2 style='white-space:pre'><tr><th colspan=2 align=left>%1</th></tr>%2</table>")
        .arg(shortened(m_data.labels[static_cast<qsizetype>(label)], 120).toHtmlEscaped(), rows);
}

void ChartView::drawBackground(QPainter* painter, const QRectF& rect)
{
    painter->fillRect(rect, colorOf(Tone::Surface));
    if (!m_frame)
        return;
    if (m_hovered && m_data.kind == ChartKind::Bar) {
        const double position = m_data.positions[*m_hovered];
        painter->fillRect(QRectF(m_frame->pointOf(position - 0.5, m_frame->values().to),
                                 m_frame->pointOf(position + 0.5, m_frame->values().from))
                              .normalized(),
                          washOf(Tone::Muted));
    }
    m_frame->paint(*painter);
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*rect*/)
{
    if (!m_hovered || m_data.kind != ChartKind::Line)
        return;
    const double position = m_data.positions[*m_hovered];
    painter->setPen(QPen(colorOf(Tone::Outline), 1, Qt::DashLine));
    painter->drawLine(m_frame->pointOf(position, m_frame->values().from),
                      m_frame->pointOf(position, m_frame->values().to));
    painter->setPen(QPen(colorOf(Tone::Surface), 1.5));
    for (std::size_t index = 0; index < m_data.series.size(); ++index) {
        painter->setBrush(seriesColor(index));
        if (const std::optional<double>& value = m_data.series[index].values[*m_hovered];
            value && m_frame->shows(index))
            painter->drawEllipse(m_frame->pointOf(position, *value), 4.5, 4.5);
    }
}

void ChartView::resizeEvent(QResizeEvent* event)
{
    QChartView::resizeEvent(event);
    rebuild();
}

void ChartView::changeEvent(QEvent* event)
{
    QChartView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        rebuild();
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_frame)
        return;
    const bool canChoose = m_data.kind != ChartKind::Pie && m_frame->legendEntryAt(event->pos());
    hover(m_frame->labelAt(event->pos()));
    viewport()->setCursor(canChoose || (m_offersLabels && m_hovered) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), m_hovered ? tipFor(*m_hovered) : QString(), viewport());
}

void ChartView::mousePressEvent(QMouseEvent* event)
{
    const std::optional<std::size_t> entry = m_frame ? m_frame->legendEntryAt(event->pos()) : std::nullopt;
    const std::optional<std::size_t> label = m_frame && m_offersLabels ? m_frame->labelAt(event->pos()) : std::nullopt;
    if (label && event->button() == Qt::LeftButton && !m_data.labelCells[*label].is_null()) {
        emit labelChosen(cellText(m_data.labelCells[*label]));
        return;
    }
    if (!entry || m_data.kind == ChartKind::Pie || event->button() != Qt::LeftButton)
        return event->ignore();
    m_only = m_only == entry ? std::nullopt : entry;
    rebuild();
}

void ChartView::leaveEvent(QEvent* /*event*/)
{
    hover({});
}

void ChartView::wheelEvent(QWheelEvent* event)
{
    // It scrolls the dashboard.
    event->ignore();
}

bool ChartView::viewportEvent(QEvent* event)
{
    // The scene has no tooltip of its own, and would take the values' away.
    return event->type() == QEvent::ToolTip || QChartView::viewportEvent(event);
}

} // namespace belay
