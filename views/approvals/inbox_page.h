#pragma once

#include "models/items/actions_model.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"

#include <QListView>

namespace belay {

/// What waits for a person, and the history of decisions, as two lists of which one shows.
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
    void markMoved();

private:
    template<class Model>
    QListView* makeList(Model& model, const QString& name, const QString& accessibleName);
    QWidget* makeWaiting(ActionsModel& inbox);
    QWidget* makeHistory();
    Banner* makeQuestions();

    WorkspaceModel& m_workspace;
    ActionId m_marked;
};

} // namespace belay
