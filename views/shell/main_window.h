#pragma once

#include "views/setup/places.h"
#include "views/shell/top_bar.h"

namespace belay {

class Tray;

/// The desktop's window. It shows one connection at a time, or why there is none; whoever owns the connections
/// tells it which.
class MainWindow : public QWidget
{
    Q_OBJECT

public:
    using Places = belay::Places;

    explicit MainWindow(Places places);

    /// The connection must live until the window shows something else or is gone.
    void showConnection(Connection& connection);
    /// The first run's choices. It needs a local workspace.
    void showStart();
    void showFailure(const Error& error);
    /// Lets go of every connection, the local one too.
    void showOpening();
    /// Stays above whatever else is shown, until it is dismissed.
    void showNotice(const QString& text);

    /// Names the local workspace, whether or not it is on screen. `ownsEngine` says if its engine would end with this
    /// window, which changes when another program hands the workspace over.
    void setLocal(Connection& connection, std::function<bool()> ownsEngine);

private:
    void connectCommands();
    void replaceContent(QWidget* content, const QString& title);
    void showTitle(const QString& title, int needingYou);
    void askForDatabase();
    void askForServer();
    void askForWorkspace();
    /// Asks first if that would stop agents that are working.
    void leaveLocal(const QString& question, const QString& verb, const std::function<void()>& leave);
    [[nodiscard]] int agentsAtRisk() const;
    void closeEvent(QCloseEvent* event) override;

    Places m_places;
    WindowCommands m_commands;
    Tray* m_tray;
    Banner* m_notice = new Banner("windowNotice", Banner::FullWidth);
    QBoxLayout* m_layout;
    QWidget* m_content = nullptr;
    std::unique_ptr<WorkspaceModel> m_local;
    std::function<bool()> m_ownsEngine;
    bool m_hasNewDatabase = false; ///< The next workspace to be shown begins at its first question.
    bool m_closeConfirmed = false;
};

} // namespace belay
