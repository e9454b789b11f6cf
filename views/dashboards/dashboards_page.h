#pragma once

#include "models/items/dashboards_model.h"
#include "models/items/workspace_model.h"

#include <QStackedWidget>

namespace belay {

class AnalyticsBoard;
class DashboardBoard;

/// The list of dashboards, one of them, or analytics.
class DashboardsPage : public QStackedWidget
{
    Q_OBJECT

public:
    explicit DashboardsPage(WorkspaceModel& workspace);

    void openDashboard(const DashboardId& id, std::optional<Dashboard> known = {});
    /// An empty id means the whole workspace.
    void openAnalytics(const SessionId& session);

signals:
    void sessionRequested(const belay::SessionId& id);
    void dataRequested(const belay::BrowseObjects& place);
    /// `params` are by their names in lower case.
    void proposalRequested(const QString& action, const belay::Json& params);

private:
    QWidget* makeList();
    void bringUp(QWidget* part);

    WorkspaceModel& m_workspace;
    DashboardsModel* m_dashboards;
    QWidget* m_list;
    QAction* m_back;
    QAction* m_refresh;
    DashboardBoard* m_board;
    AnalyticsBoard* m_analytics;
};

} // namespace belay
