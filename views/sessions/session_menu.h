#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"

namespace belay {

/// The button that offers what can be done with a session as a whole: exporting it, saving it as an automation and
/// deleting it.
class SessionMenu : public QWidget
{
    Q_OBJECT

public:
    /// `outcome` says how an export went.
    SessionMenu(WorkspaceModel& workspace, Banner* outcome);

    void display(const std::optional<Session>& session);

signals:
    void automationRequested(const belay::SessionId& id);

private:
    void chooseExportFile();
    void exportTo(const SessionId& id, const QString& path);
    void confirmDeletion();

    WorkspaceModel& m_workspace;
    Banner* m_outcome;
    Session m_session;
    QAction* m_export;
    QAction* m_automate;
    QAction* m_delete;
};

} // namespace belay
