#pragma once

#include "models/items/actions_model.h"
#include "models/items/workspace_model.h"

#include <QListView>

namespace belay {

/// The inbox and the history of decisions, as two lists of which one shows.
class InboxPage : public QWidget
{
    Q_OBJECT

public:
    InboxPage(WorkspaceModel& workspace, ActionsModel& inbox);

    /// Marks the action whose card is open.
    void mark(const ActionId& id);

signals:
    void chosen(const belay::Action& action);
    void sessionRequested(const belay::SessionId& id);

private:
    QListView* makeList(ActionsModel& model, const QString& name, const QString& accessibleName);

    ActionId m_marked;
};

} // namespace belay
