#pragma once

#include "models/items/tower_model.h"
#include "views/common/status.h"

#include <QSet>
#include <QTreeView>

namespace belay {

Status statusOf(WorkState state);

/// Draws the tower's rows. It never takes the focus, and a row is open until the user closes it.
class TowerTree : public QTreeView
{
    Q_OBJECT

public:
    TowerTree();

    void display(const Tower& tower);
    void mark(const SessionId& id);
    [[nodiscard]] const SessionId& marked() const { return m_marked; }

signals:
    void rowClicked(const belay::TowerRow& row);
    void rowActivated(const belay::TowerRow& row);

private:
    void openRows(const QModelIndex& parent, int first, int last);
    void drawBranches(QPainter* painter, const QRect& rect, const QModelIndex& index) const override;

    TowerModel* m_model = new TowerModel(this);
    QSet<QString> m_closed;
    SessionId m_marked;
};

} // namespace belay
