#pragma once

#include "models/items/actions_model.h"
#include "views/shell/top_bar.h"

#include <QActionGroup>
#include <QSplitter>
#include <QStackedWidget>

namespace belay {

class ActionCard;
class ActivityPane;
class AgentsPage;
class ApprovalsPage;
class ComparePage;
class SessionList;
class SessionPage;
class TowerPanel;

/// Everything that shows one connection's workspace. The features meet only here, through their signals.
class Console : public QWidget
{
    Q_OBJECT

public:
    Console(Connection& connection, const WindowCommands& commands);
    ~Console() override;

    [[nodiscard]] QString title() const;

signals:
    void titleChanged();
    void attachRequested(const QString& link);

private:
    /// Adds a page to the middle of the window, and returns its button for the sidebar.
    Button* addPage(QWidget* page, const QString& name, const QString& text, const QString& icon);
    QWidget* makeSidebar();
    [[nodiscard]] int needingYou() const { return m_inbox.rowCount() + m_workspace.info().overview.questions; }
    void connectFeatures();
    void addNavigation();
    void showSession(const SessionId& id);
    void showPage(QWidget* page);

    Ticker m_ticker{this};
    WorkspaceModel m_workspace;
    ActionsModel m_inbox;
    QActionGroup* m_pageCommands = new QActionGroup(this);
    QAction* m_newSession;
    QAction* m_toggleActivity;
    TopBar* m_topBar;
    TowerPanel* m_tower;
    SessionList* m_sessions;
    SessionPage* m_session;
    ApprovalsPage* m_approvals;
    AgentsPage* m_agents;
    ComparePage* m_compare;
    ActionCard* m_card;
    ActivityPane* m_activity;
    Button* m_approvalsButton = nullptr;
    QStackedWidget* m_pages = new QStackedWidget;
    QSplitter* m_panes = nullptr;
};

} // namespace belay
