#pragma once

#include "models/items/actions_model.h"
#include "models/items/workspace_model.h"

#include <QListView>

namespace belay {

/// The inbox and the history of decisions, as two lists of which one shows.
class ApprovalsPage : public QWidget
{
    Q_OBJECT

public:
    ApprovalsPage(WorkspaceModel& workspace, ActionsModel& inbox);

    /// Marks the action whose card is open.
    void mark(const ActionId& id);

signals:
    void chosen(const belay::Action& action);

private:
    QListView* makeList(ActionsModel& model, const QString& name, const QString& accessibleName);

    ActionId m_marked;
};

} // namespace belay
