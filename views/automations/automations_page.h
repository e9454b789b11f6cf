#pragma once

#include "models/items/automations_model.h"
#include "views/automations/automation_details.h"

#include <QListView>

namespace belay {

/// The automations, with the chosen one beside their list.
class AutomationsPage : public QWidget
{
    Q_OBJECT

public:
    explicit AutomationsPage(WorkspaceModel& workspace);

    /// Offers a new automation that asks the session's agent what it was asked there.
    void saveConversation(const SessionId& id);

signals:
    void sessionRequested(const belay::SessionId& id);
    void saved();

private:
    void edit(const Automation& automation);
    void showChosen();
    void showEvent(QShowEvent* event) override;

    WorkspaceModel& m_workspace;
    AutomationsModel* m_automations;
    QAction* m_new;
    QListView* m_list = new QListView;
    QWidget* m_side;
    AutomationDetails* m_details;
    QString m_chosen;
};

} // namespace belay
