#pragma once

#include "models/items/tool_servers_model.h"
#include "views/common/banner.h"

#include <QTableView>

namespace belay {

Status statusOf(ToolServerState state);

/// One tool server: its state, its tools and the end of its log.
class ServerDetails : public QWidget
{
    Q_OBJECT

public:
    ServerDetails();

    void display(const ToolServerInfo& server, bool seesLog);

private:
    void showLog(const QString& text, bool fromAnotherServer);

    QString m_shownServer;
    QString m_shownLog;
    ServerToolsModel* m_tools = new ServerToolsModel(this);
    Label* m_name = new Label({}, Type::Title, Tone::Text, "serverName");
    StatusChip* m_state = new StatusChip("serverState");
    Label* m_facts = new Label({}, Type::Small, Tone::Muted, "serverFacts");
    Banner* m_problem = new Banner("serverProblem");
    QTableView* m_table = new QTableView;
    TextBox* m_log = new TextBox("serverLog", tr("Recent stderr"));
};

} // namespace belay
