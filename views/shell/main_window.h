#pragma once

#include "views/shell/top_bar.h"

namespace belay {

/// The desktop's window. It shows one connection at a time, or why there is none; whoever owns the connections
/// tells it which.
class MainWindow : public QWidget
{
    Q_OBJECT

public:
    /// Each answers by calling `showConnection` or `showFailure`.
    struct Places
    {
        /// An error, such as a malformed link, is shown beside the link and changes nothing.
        std::function<Result<>(const QString& link)> attach;
        std::function<void()> openLocal;
    };

    explicit MainWindow(Places places);

    /// The connection must live until the window shows something else or is gone.
    void showConnection(Connection& connection);
    void showFailure(const Error& error);

    /// Names the local workspace, whether or not it is on screen. `ownsEngine` says if its engine would end with this
    /// window, which changes when another program hands the workspace over.
    void setLocal(Connection& connection, std::function<bool()> ownsEngine);

private:
    void replaceContent(QWidget* content);
    void askForServer();
    void confirmClose(const Overview& overview);
    void closeEvent(QCloseEvent* event) override;

    Places m_places;
    WindowCommands m_commands;
    Banner* m_notice = new Banner("windowNotice", Banner::FullWidth);
    QBoxLayout* m_layout;
    QWidget* m_content = nullptr;
    std::unique_ptr<WorkspaceModel> m_local;
    std::function<bool()> m_ownsEngine;
    bool m_closeConfirmed = false;
};

} // namespace belay
