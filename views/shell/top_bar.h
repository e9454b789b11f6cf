#pragma once

#include "models/items/workspace_model.h"
#include "views/common/banner.h"
#include "views/common/ticker.h"

namespace belay {

class Button;

/// The commands that outlive a connection.
struct WindowCommands
{
    QAction* openDatabase = nullptr;
    QAction* openWorkspace = nullptr;
    QAction* openDemo = nullptr;
    QAction* connectModel = nullptr;
    QAction* attach = nullptr;
    QAction* pairPhone = nullptr;
    QAction* openLocal = nullptr;
    QAction* palette = nullptr;
    QAction* theme = nullptr;
    QAction* notify = nullptr;
    QAction* quit = nullptr;
    std::function<void(const QString& folder)> openRecent;
};

/// Which workspace this is and how it is doing, with a banner for whatever stops it.
class TopBar : public QWidget
{
    Q_OBJECT

public:
    struct Panels
    {
        QAction* tower = nullptr;
        QAction* activity = nullptr;
    };

    TopBar(WorkspaceModel& workspace, Ticker& ticker, const WindowCommands& commands, Panels panels);

private:
    void showWorkspace();
    void showConnection();

    WorkspaceModel& m_workspace;
    Ticker& m_ticker;
    QAction* m_menu;
    Label* m_location = new Label({}, Type::Small, Tone::Muted, "location");
    StatusChip* m_working = new StatusChip("workingCount");

    Banner* m_connection = new Banner("connectionBanner", Banner::FullWidth);
    Banner* m_controlNotice = new Banner("controlNotice", Banner::FullWidth);
    Banner* m_problem = new Banner("problemBanner", Banner::FullWidth);
    Banner* m_warning = new Banner("warningBanner", Banner::FullWidth);
};

} // namespace belay
