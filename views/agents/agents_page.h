#pragma once

#include "models/items/agents_model.h"
#include "views/agents/agent_details.h"

#include <QListView>

namespace belay {

/// Lists, creates, edits and deletes the workspace's agents.
class AgentsPage : public QWidget
{
    Q_OBJECT

public:
    explicit AgentsPage(WorkspaceModel& workspace);

private:
    void edit(const AgentInfo& agent);
    void showChosen();
    void showControls();
    void showEvent(QShowEvent* event) override;

    WorkspaceModel& m_workspace;
    AgentsModel* m_agents;
    QString m_chosen; ///< It may not be listed yet, or any more.
    QAction* m_new;
    Label* m_obstacle = new Label({}, Type::Small, Tone::Muted, "agentsObstacle");
    QListView* m_list = new QListView;
    AgentDetails* m_details;
};

} // namespace belay
