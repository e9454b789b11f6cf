#pragma once

#include <QListView>
#include <QStyledItemDelegate>
#include <QTableView>

namespace belay {

constexpr int tableRowHeight = 24;

/// Makes a frameless list whose rows a delegate draws.
void setUpList(QListView* list, const QString& name, const QString& accessibleName);
/// Makes a table without grid lines. Its rows are of one height, so that their number does not matter.
void setUpTable(QTableView* table, const QString& name, const QString& accessibleName);

/// Marks a row as selected, under the pointer or focused.
void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option, const QRect& rect);

void paintTickBox(QPainter& painter, const QRect& rect, Qt::CheckState state);

/// Calls `chosen` for a row that is clicked or reached with the keyboard, but not when the selection moves because
/// rows come and go.
void onRowChosen(QAbstractItemView* view, const std::function<void(int)>& chosen);
/// Selects the row, or none for -1, without it counting as chosen.
void markRow(QAbstractItemView* view, int row);

/// A delegate whose tooltip is the cell's text, as plain text.
class PlainDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;
};

} // namespace belay
