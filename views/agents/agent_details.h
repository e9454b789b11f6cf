#pragma once

#include "models/items/memories_model.h"
#include "models/items/workspace_model.h"
#include "views/common/banner.h"

namespace belay {

/// One agent: which model applies and why, its tools and its memory.
class AgentDetails : public QWidget
{
    Q_OBJECT

public:
    explicit AgentDetails(WorkspaceModel& workspace);

    void display(const AgentInfo& agent);

signals:
    void editRequested(const belay::AgentInfo& agent);

private:
    QWidget* makeMemoryList();
    void confirmDelete();
    void confirmClear();
    void showControls();

    WorkspaceModel& m_workspace;
    AgentInfo m_agent;
    MemoriesModel* m_memories;
    QAction* m_edit;
    QAction* m_delete;
    QAction* m_clear;
    Label* m_name = new Label({}, Type::Title, Tone::Text, "agentName");
    Label* m_origin = new Label({}, Type::Small, Tone::Muted, "agentOrigin");
    Banner* m_problem = new Banner("agentProblem");
    Paragraph* m_persona = new Paragraph("agentPersona", Type::Body, Tone::Text, 2);
    Label* m_model = new Label({}, Type::Body, Tone::Text, "agentModel");
    Paragraph* m_reason = new Paragraph("agentModelReason", Type::Small, Tone::Muted, 3);
    Paragraph* m_tools = new Paragraph("agentTools", Type::Body, Tone::Text, 4);
};

} // namespace belay
