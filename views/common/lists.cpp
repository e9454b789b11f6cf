#include "views/common/lists.h"

#include "views/common/text.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace belay {
namespace {

void setUpView(QAbstractItemView* view, const QString& name, const QString& accessibleName)
{
    view->setObjectName(name);
    view->setAccessibleName(accessibleName);
    view->setFrameShape(QFrame::NoFrame);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->setTabKeyNavigation(false);
}

/// Tells a key's move from every other change of the current row.
class KeyboardChoice : public QObject
{
public:
    KeyboardChoice(QAbstractItemView* view, std::function<void(int)> chosen)
        : QObject(view), m_view(view), m_chosen(std::move(chosen))
    {
        view->installEventFilter(this);
    }

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::KeyPress)
            return false;
        const QPersistentModelIndex before = m_view->currentIndex();
        static_cast<QObject*>(m_view)->event(event);
        if (const QModelIndex now = m_view->currentIndex(); now.isValid() && now != before)
            m_chosen(now.row());
        return true;
    }

    QAbstractItemView* m_view;
    std::function<void(int)> m_chosen;
};

} // namespace

void setUpList(QListView* list, const QString& name, const QString& accessibleName)
{
    setUpView(list, name, accessibleName);
    list->setUniformItemSizes(true);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->viewport()->setAttribute(Qt::WA_Hover);
}

void setUpTable(QTableView* table, const QString& name, const QString& accessibleName)
{
    setUpView(table, name, accessibleName);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setMinimumSectionSize(tableRowHeight);
    table->verticalHeader()->setDefaultSectionSize(tableRowHeight);
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->horizontalHeader()->setFixedHeight(tableRowHeight);
    table->horizontalHeader()->setSectionsClickable(false);
}

void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option, const QRect& rect)
{
    if (option.state.testFlag(QStyle::State_Selected))
        paintBox(painter, rect, colorOf(Tone::Selection));
    else if (option.state.testFlag(QStyle::State_MouseOver))
        paintBox(painter, rect, washOf(Tone::Muted));
    if (option.state.testFlag(QStyle::State_HasFocus) && option.state.testFlag(QStyle::State_KeyboardFocusChange))
        paintBox(painter, rect, {}, colorOf(Tone::Accent));
}

void paintTickBox(QPainter& painter, const QRect& rect, Qt::CheckState state)
{
    const bool isEmpty = state == Qt::Unchecked;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colorOf(isEmpty ? Tone::Outline : Tone::Accent));
    painter.setBrush(colorOf(isEmpty ? Tone::Surface : Tone::Selection));
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    if (state == Qt::Checked)
        paintIcon(painter, rect, "check", colorOf(Tone::Accent), rect.width() - 2);
    else if (!isEmpty)
        painter.fillRect(rect.x() + 3, rect.center().y(), rect.width() - 6, 2, colorOf(Tone::Accent));
    painter.restore();
}

void onRowChosen(QAbstractItemView* view, const std::function<void(int)>& chosen)
{
    new KeyboardChoice(view, chosen);
    for (const auto signal : {&QAbstractItemView::pressed, &QAbstractItemView::activated})
        QObject::connect(view, signal, view, [chosen](const QModelIndex& index) { chosen(index.row()); });
}

void markRow(QAbstractItemView* view, int row)
{
    const QModelIndex index = view->model()->index(row, 0);
    if (index.isValid() != view->selectionModel()->hasSelection() || index != view->currentIndex())
        view->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
}

bool PlainDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                              const QModelIndex& index)
{
    const QString text = index.data().toString();
    const bool mayBeCut = option.fontMetrics.horizontalAdvance(text) > option.rect.width() - 2 * space::xl;
    QToolTip::showText(event->globalPos(), mayBeCut ? plainToolTip(text) : QString(), view);
    return true;
}

} // namespace belay
