#include "views/shell/workspace_view.h"

#include "models/items/wording.h"
#include "views/activity/activity_pane.h"
#include "views/activity/audit_page.h"
#include "views/agents/agents_page.h"
#include "views/approvals/action_card.h"
#include "views/approvals/approvals_page.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/connections/connections_page.h"
#include "views/dashboards/dashboards_page.h"
#include "views/data/data_page.h"
#include "views/sessions/compare_page.h"
#include "views/sessions/search_dialog.h"
#include "views/sessions/session_list.h"
#include "views/sessions/session_page.h"
#include "views/tower/tower_panel.h"

#include <QSettings>

namespace belay {
namespace {

/// The pane at `stretching` takes the room that the others leave, and none can be dragged shut.
QSplitter* makeSplitter(const QString& name, Qt::Orientation orientation, const QWidgetList& panes,
                        const QList<int>& sizes, int stretching)
{
    auto* splitter = new QSplitter(orientation);
    for (QWidget* pane : panes)
        splitter->addWidget(pane);
    splitter->setStretchFactor(stretching, 1);
    splitter->setSizes(sizes);
    splitter->restoreState(QSettings().value("layout/" + name).toByteArray());
    splitter->setChildrenCollapsible(false);
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter,
                     [splitter, name] { QSettings().setValue("layout/" + name, splitter->saveState()); });
    return splitter;
}

} // namespace

WorkspaceView::WorkspaceView(Connection& connection, const WindowCommands& commands)
    : m_workspace(connection),
      m_inbox(connection, ActionsModel::Scope::Inbox),
      m_newSession(addCommand(this, "newSession", tr("New session"), Qt::CTRL | Qt::Key_N)),
      m_toggleActivity(addCommand(this, "toggleActivity", tr("Show or hide the activity"), Qt::CTRL | Qt::Key_J)),
      m_topBar(new TopBar(m_workspace, m_ticker, commands, m_toggleActivity)),
      m_tower(new TowerPanel(m_workspace, m_ticker)),
      m_sessions(new SessionList(connection, m_ticker)),
      m_session(new SessionPage(m_workspace, m_ticker)),
      m_approvals(new ApprovalsPage(m_workspace, m_inbox)),
      m_agents(new AgentsPage(m_workspace)),
      m_compare(new ComparePage(m_workspace, m_ticker)),
      m_data(new DataPage(m_workspace)),
      m_audit(new AuditPage(m_workspace)),
      m_dashboards(new DashboardsPage(m_workspace)),
      m_card(new ActionCard(m_workspace, m_inbox)),
      m_activity(new ActivityPane(m_workspace))
{
    addPages();
    m_pages->setMinimumWidth(360);
    m_card->setMinimumWidth(380);
    // The card has the window's whole height, since every row of it that is in view is one more that gets read.
    QSplitter* work = makeSplitter("sidebar", Qt::Horizontal, {makeSidebar(), m_pages}, {240, 400}, 1);
    QSplitter* left = makeSplitter("activity", Qt::Vertical, {work, m_activity}, {400, 140}, 0);
    m_panes = makeSplitter("card", Qt::Horizontal, {left, m_card}, {600, 432}, 0);
    setLayout(column({m_topBar, Grow{boxed(row({m_rail, verticalDivider(), Grow{m_panes}}, 0))}}, 0));
    setFocusProxy(m_session);
    connectFeatures();
    connectArchive();
    addNavigation();
    restoreLayout();
}

WorkspaceView::~WorkspaceView()
{
    QSettings().setValue("layout/page", m_pageCommands->checkedAction()->objectName());
    // They hold on to the models, which would otherwise go first.
    delete m_panes;
    delete m_topBar;
}

QString WorkspaceView::title() const
{
    QString name = m_workspace.isLoaded() ? tr("%1 — Belay").arg(Wording::line(m_workspace.info().name)) : tr("Belay");
    if (const QString urgency = m_tower->urgency(); !urgency.isEmpty())
        name.prepend(urgency + " — ");
    return needingYou() > 0 ? QString("(%1) %2").arg(QString::number(needingYou()), name) : name;
}

Button* WorkspaceView::addPage(QWidget* page, const QString& name, const QString& text, const QString& icon)
{
    const auto key = static_cast<Qt::Key>(Qt::Key_1 + m_pages->addWidget(page));
    QAction* command = m_pageCommands->addAction(addCommand(this, name, text, Qt::CTRL | key));
    command->setCheckable(true);
    command->setToolTip(tr("Go to %1").arg(text));
    connect(command, &QAction::triggered, this, [this, page] {
        showPage(page);
        page->setFocus();
    });
    auto* button = new Button(command, Button::Rail, icon);
    m_rail->addWidget(button);
    return button;
}

void WorkspaceView::addPages()
{
    m_approvalsButton = addPage(m_approvals, "goToApprovals", tr("Approvals"), "inbox");
    addPage(m_session, "goToSessions", tr("Sessions"), "chat");
    addPage(m_dashboards, "goToDashboards", tr("Dashboards"), "dashboard");
    addPage(m_data, "goToData", tr("Data"), "data");
    addPage(m_audit, "goToAudit", tr("Audit"), "audit");
    addPage(m_agents, "goToAgents", tr("Agents"), "agent");
    addPage(new ConnectionsPage(m_workspace, m_ticker), "goToConnections", tr("Connections"), "server");
    addPage(m_compare, "goToCompare", tr("Compare"), "compare");
    m_rail->addStretch();
}

QWidget* WorkspaceView::makeSidebar()
{
    QWidget* heading =
        boxed(row({Grow{new Label(tr("Sessions"), Type::Strong)}, new Button(m_newSession, Button::IconOnly, "plus")},
                  space::s, {space::l, space::xs, space::s, space::xs}));
    QWidget* history = boxed(column({heading, Grow{m_sessions}}, 0));
    QSplitter* sidebar = makeSplitter("tower", Qt::Vertical, {m_tower, history}, {300, 300}, 1);
    sidebar->setMinimumWidth(180);
    return sidebar;
}

void WorkspaceView::connectFeatures()
{
    connect(m_sessions, &SessionList::chosen, this, [this](const Session& session) {
        m_session->open(session.id, session);
        showPage(m_session);
    });
    connect(m_session, &SessionPage::opened, m_sessions, &SessionList::mark);
    connect(m_session, &SessionPage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_session, &SessionPage::dashboardRequested, this, [this](const DashboardId& id) {
        m_dashboards->openDashboard(id);
        showPage(m_dashboards);
    });
    connect(m_session, &SessionPage::analyticsRequested, this, [this](const SessionId& id) {
        m_dashboards->openAnalytics(id);
        showPage(m_dashboards);
    });
    connect(m_dashboards, &DashboardsPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_compare, &ComparePage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_compare, &ComparePage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_approvals, &ApprovalsPage::chosen, this,
            [this](const Action& action) { m_card->open(action.id, action); });
    connect(m_card, &ActionCard::opened, m_approvals, &ApprovalsPage::mark);
    connect(m_card, &ActionCard::opened, this, [this](const ActionId& id) {
        if (id.isEmpty() && m_card->isVisible())
            putCardAway();
    });
    connect(m_session, &SessionPage::opened, this, [this] {
        if (m_pages->currentWidget() == m_session)
            placeCard();
    });
    connect(m_compare, &ComparePage::changed, this, &WorkspaceView::placeCard);
    connect(m_card, &ActionCard::strayed, this,
            [this](const SessionId& id) { id.isEmpty() ? showPage(m_approvals) : showSession(id); });
    connect(m_card, &ActionCard::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_tower, &TowerPanel::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_tower, &TowerPanel::actionRequested, this, &WorkspaceView::showAction);
    connect(m_tower, &TowerPanel::attachRequested, this, &WorkspaceView::attachRequested);
    connect(m_tower, &TowerPanel::urgencyChanged, this, &WorkspaceView::titleChanged);
    connect(m_activity, &ActivityPane::actionRequested, this, &WorkspaceView::showAction);
    connect(m_activity, &ActivityPane::sessionRequested, this, &WorkspaceView::showSession);

    const auto follow = [this] {
        const int waiting = m_inbox.rowCount();
        m_topBar->setWaiting(needingYou());
        m_approvalsButton->setDetail(waiting > 0 ? Wording::number(waiting) : QString(), true);
        m_newSession->setEnabled(m_workspace.canOperate());
        emit titleChanged();
    };
    connect(&m_inbox, &ActionsModel::rowsInserted, this, follow);
    connect(&m_inbox, &ActionsModel::rowsRemoved, this, follow);
    connect(&m_workspace, &WorkspaceModel::changed, this, follow);
}

void WorkspaceView::connectArchive()
{
    connect(m_data, &DataPage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_data, &DataPage::historyRequested, this, [this](const AuditFilter& row) {
        m_audit->showWrites(row);
        showPage(m_audit);
    });
    connect(m_audit, &AuditPage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_audit, &AuditPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(&m_workspace.connection(), &Connection::updated, this,
            [this](const Update& update) { emit alerted(Alert::in(update)); });
}

void WorkspaceView::restoreLayout()
{
    const QSettings settings;
    m_activity->setVisible(!settings.value("layout/activityHidden").toBool());
    QAction* page = findChild<QAction*>(settings.value("layout/page", "goToSessions").toString());
    const qsizetype place = m_pageCommands->actions().indexOf(page);
    showPage(place < 0 ? m_session : m_pages->widget(static_cast<int>(place)));
}

void WorkspaceView::search(const QString& text)
{
    auto* dialog = new SearchDialog(m_workspace.connection(), text, this);
    connect(dialog, &QDialog::finished, this, [this, dialog] { m_lastSearch = dialog->text(); });
    connect(dialog, &SearchDialog::chosen, this, [this](const SearchHit& hit) {
        showSession(hit.sessionId);
        m_session->reveal(hit.seq);
    });
    dialog->open();
}

void WorkspaceView::answer(const Alert& alert)
{
    if (!alert.sessionId.isEmpty())
        showSession(alert.sessionId);
    if (!alert.actionId.isEmpty())
        showAction(alert.actionId);
}

void WorkspaceView::addNavigation()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_newSession, [this] {
        showSession({});
        m_session->setFocus();
    });
    on(m_toggleActivity, [this] {
        m_activity->setVisible(m_activity->isHidden());
        QSettings().setValue("layout/activityHidden", m_activity->isHidden());
    });
    on(addCommand(this, "searchTranscripts", tr("Search transcripts…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F),
       [this] { search(m_lastSearch); });
    on(addCommand(this, "nextSession", tr("Next session"), Qt::ALT | Qt::Key_Down), [this] { m_sessions->step(1); });
    on(addCommand(this, "previousSession", tr("Previous session"), Qt::ALT | Qt::Key_Up),
       [this] { m_sessions->step(-1); });
    on(addCommand(this, "goToCard", tr("Go to the card's rows"), Qt::CTRL | Qt::Key_D), [this] {
        m_card->show();
        m_card->setFocus();
    });
    on(addCommand(this, "filterActivity", tr("Filter the activity"), Qt::CTRL | Qt::Key_F), [this] {
        m_activity->show();
        m_activity->setFocus();
    });
}

void WorkspaceView::showSession(const SessionId& id)
{
    m_session->open(id);
    showPage(m_session);
}

void WorkspaceView::showAction(const ActionId& id)
{
    m_card->open(id);
    m_card->show();
}

/// It never comes back by itself, which could put Approve under a pointer that was aiming at something else.
void WorkspaceView::putCardAway()
{
    const QWidget* page = m_pages->currentWidget();
    m_card->setVisible(page == m_session || page == m_approvals || page == m_compare || m_inbox.rowCount() > 0);
}

void WorkspaceView::placeCard()
{
    const QWidget* page = m_pages->currentWidget();
    if (page == m_session)
        m_card->standBeside({m_session->sessionId()});
    else
        m_card->standBeside(page == m_compare ? m_compare->sessionIds() : std::vector<SessionId>());
}

void WorkspaceView::showPage(QWidget* page)
{
    m_pages->setCurrentWidget(page);
    placeCard();
    putCardAway();
    m_pageCommands->actions().at(m_pages->currentIndex())->setChecked(true);
    m_sessions->mark(page == m_session ? m_session->sessionId() : SessionId{});
}

} // namespace belay
