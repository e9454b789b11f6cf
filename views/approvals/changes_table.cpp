#include "views/approvals/changes_table.h"

#include "views/approvals/line_painter.h"
#include "views/common/lists.h"
#include "views/common/text.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <numeric>

namespace belay {
namespace {

class ChangeDelegate : public QStyledItemDelegate
{
public:
    explicit ChangeDelegate(ChangesModel& model) : QStyledItemDelegate(&model), m_model(model) { }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        cellAtIndex(index).paint(*painter, option.rect, option.state.testFlag(QStyle::State_Selected));
        if (option.state.testFlag(QStyle::State_HasFocus) && option.state.testFlag(QStyle::State_Selected))
            paintBox(*painter, option.rect, {}, colorOf(Tone::Accent));
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override
    {
        const bool isCut = index.isValid() && cellAtIndex(index).width() > option.rect.width();
        QToolTip::showText(event->globalPos(), isCut ? plainToolTip(index.data().toString()) : QString(), view);
        return true;
    }

private:
    [[nodiscard]] LinePainter cellAtIndex(const QModelIndex& index) const
    {
        return {m_model, m_model.at(index.row()), index.column()};
    }

    const ChangesModel& m_model;
};

class ChangesHeader : public QHeaderView
{
public:
    explicit ChangesHeader(const ChangesModel& changes) : QHeaderView(Qt::Horizontal), m_changes(changes) { }

private:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override
    {
        if (const auto heading = m_changes.header())
            LinePainter(m_changes, *heading, section).paint(*painter, rect, false);
    }

    const ChangesModel& m_changes;
};

} // namespace

ChangesTable::ChangesTable(ChangesModel& model, const QString& name) : m_model(model)
{
    setHorizontalHeader(new ChangesHeader(model));
    setUpTable(this, name, tr("Changed rows, before and after"));
    setItemDelegate(new ChangeDelegate(model));
    setModel(&model);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    setMouseTracking(true);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->viewport()->installEventFilter(this);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, &model, &ChangesModel::setTopRow);
    connect(&model, &ChangesModel::ticksChanged, this, &ChangesTable::measure);
    connect(&model, &ChangesModel::modelReset, this, [this] {
        measure();
        m_model.setTopRow(verticalScrollBar()->value());
    });
    measure();
}

QSize ChangesTable::minimumSizeHint() const
{
    // Half a line shows that there are more.
    return {0, 5 * tableRowHeight + tableRowHeight / 2};
}

void ChangesTable::measure()
{
    constexpr int sampledLines = 40;
    m_needs.assign(static_cast<std::size_t>(m_model.columnCount()), 0);
    const auto take = [this](const ChangesModel::Line& line) {
        int column = 0;
        for (int& need : m_needs)
            need = std::max(need, LinePainter(m_model, line, column++).width());
    };
    if (const auto heading = m_model.header())
        take(*heading);
    // The start of each group, and some from all over, since keys and dates grow.
    const int stride = 1 + m_model.rowCount() / sampledLines;
    int inGroup = 0;
    for (int row = 0; row < m_model.rowCount(); ++row) {
        inGroup = m_model.at(row).kind == ChangesModel::Line::Heading ? 0 : inGroup + 1;
        if (row < sampledLines || inGroup < 2 || row % stride == 0)
            take(m_model.at(row));
    }
    shareWidth();
}

void ChangesTable::shareWidth()
{
    constexpr int fairWidth = 300;
    const int total = viewport()->width();
    std::vector<int> widths;
    widths.reserve(m_needs.size());
    for (const int need : m_needs)
        widths.push_back(
            std::min(need, widths.empty() ? std::min(fairWidth, total / 2) : std::max(fairWidth, total / 2)));
    // What is left goes to those that want more, and then to the last.
    int spare = std::max(0, total - std::accumulate(widths.begin(), widths.end(), 0));
    for (std::size_t column = 0; column < widths.size(); ++column) {
        const int more =
            column + 1 == widths.size() ? spare : std::min(spare, m_needs[column] + space::l - widths[column]);
        spare -= more;
        setColumnWidth(static_cast<int>(column), widths[column] + more);
    }
}

void ChangesTable::resizeEvent(QResizeEvent* event)
{
    shareWidth();
    QTableView::resizeEvent(event);
}

void ChangesTable::sortBy(int group, int column)
{
    const QModelIndex current = currentIndex();
    m_model.cycleOrder(group, column);
    if (current.isValid())
        selectionModel()->setCurrentIndex(m_model.index(current.row(), column), QItemSelectionModel::NoUpdate);
}

void ChangesTable::sortByCurrentColumn()
{
    if (const QModelIndex current = currentIndex(); current.isValid())
        sortBy(m_model.at(current.row()).group, current.column());
}

bool ChangesTable::press(const ChangesModel::Line& line, int column, const QRect& cell, QPoint point)
{
    const LinePainter pressed(m_model, line, column);
    if (pressed.isTickAt(cell, point))
        m_model.toggle(line);
    else if (line.kind == ChangesModel::Line::Heading)
        sortBy(line.group, column);
    else if (const std::optional<RowName> referred = pressed.linkAt(cell, point))
        emit referenceChosen(*referred);
    else
        return false;
    return true;
}

bool ChangesTable::eventFilter(QObject* watched, QEvent* event)
{
    const bool presses = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick;
    if (!presses || watched != horizontalHeader()->viewport())
        return QTableView::eventFilter(watched, event);
    const QPoint point = static_cast<QMouseEvent*>(event)->pos();
    const int column = columnAt(point.x());
    if (const auto heading = m_model.header(); heading && column >= 0)
        press(*heading, column, {columnViewportPosition(column), 0, columnWidth(column), tableRowHeight}, point);
    return true;
}

void ChangesTable::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid() || event->button() != Qt::LeftButton
        || !press(m_model.at(index.row()), index.column(), visualRect(index), event->pos()))
        QTableView::mousePressEvent(event);
}

void ChangesTable::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid() || !press(m_model.at(index.row()), index.column(), visualRect(index), event->pos()))
        QTableView::mouseDoubleClickEvent(event);
}

void ChangesTable::mouseMoveEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    const bool isLink = index.isValid()
        && LinePainter(m_model, m_model.at(index.row()), index.column()).linkAt(visualRect(index), event->pos());
    viewport()->setCursor(isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void ChangesTable::keyPressEvent(QKeyEvent* event)
{
    const QModelIndex current = currentIndex();
    if (current.isValid() && event->key() == Qt::Key_Space)
        return m_model.toggle(m_model.at(current.row()));
    if (!current.isValid() || event->key() != Qt::Key_Return || !event->modifiers().testFlag(Qt::ControlModifier))
        return QTableView::keyPressEvent(event);
    // The row that it will refer to, or with Shift the one that it did.
    std::optional<RowName> referred;
    for (const CellPiece& piece : m_model.piecesOf(m_model.at(current.row()), current.column())) {
        if (piece.leadsTo && !(referred && event->modifiers().testFlag(Qt::ShiftModifier)))
            referred = piece.leadsTo;
    }
    if (referred)
        emit referenceChosen(*referred);
}

} // namespace belay
