#pragma once

#include "models/items/workspace_model.h"
#include "views/common/empty_state.h"
#include "views/common/ticker.h"
#include "views/connections/server_details.h"

#include <QListView>

namespace belay {

/// The workspace's tool servers. A log changes without notice, so the page reads them each second while it is in view.
class ConnectionsPage : public QWidget
{
    Q_OBJECT

public:
    ConnectionsPage(WorkspaceModel& workspace, Ticker& ticker);

private:
    void refresh();
    void showChosen();
    void showEvent(QShowEvent* event) override;

    WorkspaceModel& m_workspace;
    Ticker& m_ticker;
    ToolServersModel* m_servers;
    QString m_chosen;
    QListView* m_list = new QListView;
    QWidget* m_divider;
    ServerDetails* m_details = new ServerDetails;
};

} // namespace belay
