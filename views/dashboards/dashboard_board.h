#pragma once

#include "models/items/watched.h"
#include "models/items/workspace_model.h"
#include "views/dashboards/board.h"

namespace belay {

/// One dashboard, as it is revised and as its data changes. Each tile is read by itself.
class DashboardBoard : public Board
{
    Q_OBJECT

public:
    DashboardBoard(WorkspaceModel& workspace, const BoardCommands& commands);

    void open(const DashboardId& id, std::optional<Dashboard> known = {});

signals:
    /// From the editor, where it may have become a new one.
    void saved(const belay::Dashboard& dashboard);
    void dataRequested(const belay::BrowseObjects& place);
    void proposalRequested(const QString& action, const belay::Json& params);

private:
    void showFullView();
    void readOptions();
    void refresh() override;
    void showDashboard();
    void showControls();
    void read(Tile* tile, ReadPacer& pacer);
    void edit();
    void askToDelete();

    WorkspaceModel& m_workspace;
    Watched<GetDashboard> m_dashboard;
    QAction* m_edit = nullptr;
    QAction* m_fullScreen = nullptr;
    QAction* m_exportSpec = nullptr;
    QAction* m_delete = nullptr;
};

} // namespace belay
