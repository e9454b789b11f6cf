#pragma once

#include "models/items/changes_model.h"

#include <QTableView>

namespace belay {

/// The grid of changed rows. A click on a heading sorts, a click on a box or the space bar ticks, and a click on a
/// foreign key or Ctrl+Enter in it asks for the row that it refers to.
class ChangesTable : public QTableView
{
    Q_OBJECT

public:
    ChangesTable(ChangesModel& model, const QString& name);

    void sortByCurrentColumn();
    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void referenceChosen(const belay::RowName& row);

private:
    void measure();
    void shareWidth();
    /// False if there is nothing to press there.
    bool press(const ChangesModel::Line& line, int column, const QRect& cell, QPoint point);
    void sortBy(int group, int column);
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    ChangesModel& m_model;
    std::vector<int> m_needs; ///< The width of each column's text.
};

} // namespace belay
