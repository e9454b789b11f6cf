#include "views/common/widget_table.h"

#include "views/common/lists.h"
#include "views/common/text.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMetaMethod>
#include <QPainter>

#include <numeric>

namespace belay {
namespace {

class WidgetCellDelegate : public PlainDelegate
{
public:
    explicit WidgetCellDelegate(WidgetRowsModel& model) : PlainDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        painter->fillRect(QRect(option.rect.topLeft(), QSize(option.rect.width(), 1)), washOf(Tone::Muted));
        paintRowBackground(*painter, option, option.rect);
        const auto alignment = Qt::Alignment::fromInt(index.data(Qt::TextAlignmentRole).toInt());
        const bool isButton = m_model.buttonAt(index.column()) >= 0;
        if (isButton)
            paintBox(*painter, option.rect.adjusted(2, 3, -2, -2), washOf(Tone::Accent));
        paintLine(*painter, option.rect.adjusted(space::s, 0, -space::s, 0), index.data().toString(), Type::Body,
                  isButton                              ? Tone::Accent
                      : m_model.cellAt(index).is_null() ? Tone::Outline
                                                        : Tone::Text,
                  isButton ? Qt::AlignCenter : alignment);
        painter->restore();
    }

private:
    const WidgetRowsModel& m_model;
};

} // namespace

WidgetTable::WidgetTable(const QString& title)
{
    setUpTable(this, "widgetRows", title);
    setSelectionBehavior(SelectItems);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setHorizontalScrollMode(ScrollPerPixel);
    setItemDelegate(new WidgetCellDelegate(*m_rows));
    setModel(m_rows);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setCursor(Qt::PointingHandCursor);
    // A click would otherwise also select the column.
    disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, m_rows, &WidgetRowsModel::cycleOrder);
    connect(this, &QTableView::clicked, this, &WidgetTable::choose);
}

void WidgetTable::choose(const QModelIndex& index)
{
    emit chosen(m_rows->rowAt(index.row()), m_rows->buttonAt(index.column()));
}

void WidgetTable::display(const WidgetData& rows)
{
    constexpr int measuredRows = 100;
    constexpr int widestColumn = 280;
    m_rows->display(rows);
    m_widths.clear();
    const QFontMetrics heading(fontOf(Type::Small));
    for (int column = 0; column < m_rows->columnCount(); ++column) {
        int width = heading.horizontalAdvance(rows.columns.value(column).left(widestColumn) + " ↓");
        // From all over, since keys and dates grow.
        for (int row = m_rows->rowCount() - 1; row >= 0; row -= 1 + m_rows->rowCount() / measuredRows)
            width = std::max(width, fontMetrics().horizontalAdvance(m_rows->index(row, column).data().toString()));
        m_widths.push_back(std::min(width + 2 * space::s + 2, widestColumn));
    }
    fitColumns();
}

void WidgetTable::fitColumns()
{
    const int count = static_cast<int>(m_widths.size());
    const int spare = std::max(0, viewport()->width() - std::accumulate(m_widths.begin(), m_widths.end(), 0));
    for (int column = 0; column < count; ++column)
        setColumnWidth(column, m_widths[column] + (spare + column) / count);
}

void WidgetTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void WidgetTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Space && currentIndex().isValid())
        m_rows->cycleOrder(currentIndex().column());
    else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid()
             && isSignalConnected(QMetaMethod::fromSignal(&WidgetTable::chosen)))
        choose(currentIndex());
    else
        QTableView::keyPressEvent(event);
}

} // namespace belay
