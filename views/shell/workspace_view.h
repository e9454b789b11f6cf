#pragma once

#include "models/items/actions_model.h"
#include "models/items/alert.h"
#include "views/common/layout.h"
#include "views/shell/top_bar.h"

#include <QActionGroup>
#include <QStackedWidget>

namespace belay {

class ActionCard;
class ActivityPane;
class AuditPage;
class ComparePage;
class DataPage;
class DashboardsPage;
class Finder;
class InboxPage;
class Panes;
class SessionPage;
class SettingsPage;
class TowerPanel;

/// Everything that shows one connection's workspace. The features meet only here, through their signals.
class WorkspaceView : public QWidget
{
    Q_OBJECT

public:
    WorkspaceView(Connection& connection, const WindowCommands& commands);
    ~WorkspaceView() override;

    [[nodiscard]] QString title() const;
    [[nodiscard]] int needingYou() const;
    /// For a command palette. What is chosen from it opens here.
    [[nodiscard]] Finder* makeFinder();
    /// Shows what needs a person.
    void answer(const Alert& alert);
    /// Shows the invitation to ask something new.
    void beginSession();

signals:
    void titleChanged();
    void alerted(const std::vector<belay::Alert>& alerts);
    void attachRequested(const QString& link);

private:
    /// Adds a page to the middle of the window, and its button to the rail.
    Button* addPage(QWidget* page, const QString& name, const QString& text, const QString& icon,
                    const QKeySequence& key = {});
    void addSettings();
    QAction* addSetting(QWidget* section, const QString& name, const QString& text, const QString& icon,
                        const QKeySequence& key = {});
    void addPages();
    void fitToRole();
    void addAutomations();
    void connectFeatures();
    void connectCard();
    void addNavigation();
    void search(const QString& text);
    void showSession(const SessionId& id);
    void showAction(const ActionId& id);
    void showDashboard(const DashboardId& id);
    /// Tells the card which conversations are on screen, and shows it if it has a place there.
    void placeCard();
    void showPage(QWidget* page);
    /// As the operator's own move, which takes the focus along and leaves a decided card behind.
    void goTo(QWidget* page);

    Ticker m_ticker{this};
    WorkspaceModel m_workspace;
    ActionsModel m_inbox;
    QActionGroup* m_pageCommands = new QActionGroup(this);
    QList<QAction*> m_notForMembers;
    QAction* m_newSession;
    QAction* m_toggleTower;
    QAction* m_toggleActivity;
    TopBar* m_topBar;
    TowerPanel* m_tower;
    InboxPage* m_inboxPage;
    SessionPage* m_session;
    DashboardsPage* m_dashboards;
    DataPage* m_data;
    AuditPage* m_audit;
    SettingsPage* m_settings;
    ComparePage* m_compare;
    ActionCard* m_card;
    ActivityPane* m_activity;
    QStackedWidget* m_pages = new QStackedWidget;
    Panes* m_panes;
    QBoxLayout* m_rail = column({}, 2, {space::xs, space::s, space::xs, space::s});
    Button* m_inboxButton = nullptr;
    bool m_cardAskedFor = false; ///< On this page. Only the inbox and conversations show a card unasked.
    ActionId
        m_cardPutAway; ///< It was waiting already when a new session was asked for, so it does not stand beside that.
    QString m_lastSearch;
};

} // namespace belay
