#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"

namespace belay {

/// Pause all, Resume all and Stop all.
class AllControls : public QWidget
{
    Q_OBJECT

public:
    /// `notice` says why a command was refused or did nothing.
    AllControls(WorkspaceModel& workspace, Banner* notice);

private:
    void send(Control control, const QString& ifNone);
    void confirmStop();
    void showOverview();

    WorkspaceModel& m_workspace;
    Banner* m_notice;
    QAction* m_pause;
    QAction* m_resume;
    QAction* m_stop;
};

} // namespace belay
