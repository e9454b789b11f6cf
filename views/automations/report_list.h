#pragma once

#include "models/items/automations_model.h"
#include "models/items/workspace_model.h"

#include <QWidget>

class QListView;

namespace belay {

/// A list of runs, in which a click or Enter calls `opened`.
QListView* makeRunList(const QString& name, const QString& accessibleName,
                       const std::function<void(const SessionId&)>& opened);

/// The automations' reports, for the inbox. It is hidden while there are none.
class ReportList : public QWidget
{
    Q_OBJECT

public:
    explicit ReportList(WorkspaceModel& workspace);

signals:
    void sessionRequested(const belay::SessionId& id);

private:
    void start();
    void dismiss(int first, int last);

    WorkspaceModel& m_workspace;
    RunsModel* m_reports = nullptr;
    QListView* m_list;
};

} // namespace belay
