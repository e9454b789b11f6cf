#pragma once

#include "models/items/agents_model.h"
#include "models/items/workspace_model.h"
#include "views/common/empty_state.h"

namespace belay {

/// The invitation to start a session: example prompts, a choice of agents, and a game for a crew.
class Welcome : public EmptyState
{
    Q_OBJECT

public:
    /// `configure` opens the dialog for a crew, a model or a budget.
    Welcome(WorkspaceModel& workspace, const AgentsModel& agents, QAction* configure);

signals:
    void promptChosen(const QString& prompt);
    void startRequested(const belay::StartSession& command);

private:
    void showWorkspace();

    WorkspaceModel& m_workspace;
    QStringList m_examples;
    QWidget* m_exampleList;
};

} // namespace belay
