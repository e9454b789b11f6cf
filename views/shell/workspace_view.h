#pragma once

#include "models/items/actions_model.h"
#include "models/items/alert.h"
#include "views/common/layout.h"
#include "views/shell/top_bar.h"

#include <QActionGroup>
#include <QSplitter>
#include <QStackedWidget>

namespace belay {

class ActionCard;
class ActivityPane;
class AgentsPage;
class ApprovalsPage;
class AuditPage;
class ComparePage;
class DataPage;
class DashboardsPage;
class SessionList;
class SessionPage;
class TowerPanel;

/// Everything that shows one connection's workspace. The features meet only here, through their signals.
class WorkspaceView : public QWidget
{
    Q_OBJECT

public:
    WorkspaceView(Connection& connection, const WindowCommands& commands);
    ~WorkspaceView() override;

    [[nodiscard]] QString title() const;
    [[nodiscard]] int needingYou() const { return m_inbox.rowCount() + m_workspace.info().overview.questions; }

    /// Opens the search over all transcripts.
    void search(const QString& text);
    /// Shows what needs a person.
    void answer(const Alert& alert);

signals:
    void titleChanged();
    void alerted(const std::vector<belay::Alert>& alerts);
    void attachRequested(const QString& link);

private:
    /// Adds a page to the middle of the window, and its button to the rail.
    Button* addPage(QWidget* page, const QString& name, const QString& text, const QString& icon);
    void addPages();
    QWidget* makeSidebar();
    void connectFeatures();
    void connectArchive();
    void addNavigation();
    void restoreLayout();
    void showSession(const SessionId& id);
    void showAction(const ActionId& id);
    /// Gives the card's room to a page that is not about proposals, unless one is waiting.
    void putCardAway();
    /// Tells the card which conversations are on screen.
    void placeCard();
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
    DataPage* m_data;
    AuditPage* m_audit;
    DashboardsPage* m_dashboards;
    ActionCard* m_card;
    ActivityPane* m_activity;
    Button* m_approvalsButton = nullptr;
    QBoxLayout* m_rail = column({}, 2, {space::xs, space::s, space::xs, space::s});
    QStackedWidget* m_pages = new QStackedWidget;
    QSplitter* m_panes = nullptr;
    QString m_lastSearch;
};

} // namespace belay
