#include "views/shell/console.h"

#include "models/items/wording.h"
#include "views/activity/activity_pane.h"
#include "views/agents/agents_page.h"
#include "views/approvals/action_card.h"
#include "views/approvals/approvals_page.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/connections/connections_page.h"
#include "views/sessions/compare_page.h"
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

Console::Console(Connection& connection, const WindowCommands& commands)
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
      m_card(new ActionCard(m_workspace, m_inbox)),
      m_activity(new ActivityPane(m_workspace))
{
    m_pages->setMinimumWidth(360);
    m_card->setMinimumWidth(380);
    // The card has the window's whole height, since every row of it that is in view is one more that gets read.
    QSplitter* work = makeSplitter("sidebar", Qt::Horizontal, {makeSidebar(), m_pages}, {256, 400}, 1);
    QSplitter* left = makeSplitter("activity", Qt::Vertical, {work, m_activity}, {400, 140}, 0);
    m_panes = makeSplitter("card", Qt::Horizontal, {left, m_card}, {600, 448}, 0);
    setLayout(column({m_topBar, Grow{m_panes}}, 0));
    setFocusProxy(m_session);
    connectFeatures();
    addNavigation();
    showPage(m_session);
}

Console::~Console()
{
    // They hold on to the models, which would otherwise go first.
    delete m_panes;
    delete m_topBar;
}

QString Console::title() const
{
    QString name = m_workspace.isLoaded() ? tr("%1 — Belay").arg(Wording::line(m_workspace.info().name)) : tr("Belay");
    if (const QString urgency = m_tower->urgency(); !urgency.isEmpty())
        name.prepend(urgency + " — ");
    return needingYou() > 0 ? QString("(%1) %2").arg(QString::number(needingYou()), name) : name;
}

Button* Console::addPage(QWidget* page, const QString& name, const QString& text, const QString& icon)
{
    const auto key = static_cast<Qt::Key>(Qt::Key_1 + m_pages->addWidget(page));
    QAction* command = m_pageCommands->addAction(addCommand(this, name, text, Qt::CTRL | key));
    command->setCheckable(true);
    command->setToolTip(tr("Go to %1").arg(text));
    connect(command, &QAction::triggered, this, [this, page] {
        showPage(page);
        page->setFocus();
    });
    return new Button(command, Button::Row, icon);
}

QWidget* Console::makeSidebar()
{
    m_approvalsButton = addPage(m_approvals, "goToApprovals", tr("Approvals"), "inbox");
    Button* sessions = addPage(m_session, "goToSessions", tr("Sessions"), "chat");
    Button* agents = addPage(m_agents, "goToAgents", tr("Agents"), "agent");
    Button* compare = addPage(m_compare, "goToCompare", tr("Compare"), "compare");
    Button* connections =
        addPage(new ConnectionsPage(m_workspace, m_ticker), "goToConnections", tr("Connections"), "server");
    const QMargins margins(space::s, space::s, space::s, space::s);
    QWidget* history = boxed(column({m_sessions}, 0, {0, space::s, 0, 0}));
    QSplitter* lists = makeSplitter("tower", Qt::Vertical, {m_tower, history}, {300, 160}, 0);
    QWidget* sidebar =
        boxed(column({column({m_approvalsButton, sessions, agents, compare, connections}, 2, margins), divider(),
                      Grow{lists}, column({new Button(m_newSession, Button::OutlinedRow, "plus")}, 0, margins)},
                     0));
    sidebar->setMinimumWidth(180);
    return sidebar;
}

void Console::connectFeatures()
{
    const auto openCard = [this](const ActionId& id) { m_card->open(id); };
    connect(m_sessions, &SessionList::chosen, this, [this](const Session& session) {
        m_session->open(session.id, session);
        showPage(m_session);
    });
    connect(m_session, &SessionPage::opened, m_sessions, &SessionList::mark);
    connect(m_session, &SessionPage::actionRequested, this, openCard);
    connect(m_compare, &ComparePage::actionRequested, this, openCard);
    connect(m_compare, &ComparePage::sessionRequested, this, &Console::showSession);
    connect(m_approvals, &ApprovalsPage::chosen, this,
            [this](const Action& action) { m_card->open(action.id, action); });
    connect(m_card, &ActionCard::opened, m_approvals, &ApprovalsPage::mark);
    connect(m_card, &ActionCard::sessionRequested, this, &Console::showSession);
    connect(m_tower, &TowerPanel::sessionRequested, this, &Console::showSession);
    connect(m_tower, &TowerPanel::actionRequested, this, openCard);
    connect(m_tower, &TowerPanel::attachRequested, this, &Console::attachRequested);
    connect(m_tower, &TowerPanel::urgencyChanged, this, &Console::titleChanged);
    connect(m_activity, &ActivityPane::actionRequested, this, openCard);
    connect(m_activity, &ActivityPane::sessionRequested, this, &Console::showSession);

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

void Console::addNavigation()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_newSession, [this] {
        showSession({});
        m_session->setFocus();
    });
    on(m_toggleActivity, [this] { m_activity->setVisible(m_activity->isHidden()); });
    on(addCommand(this, "nextSession", tr("Next session"), Qt::ALT | Qt::Key_Down), [this] { m_sessions->step(1); });
    on(addCommand(this, "previousSession", tr("Previous session"), Qt::ALT | Qt::Key_Up),
       [this] { m_sessions->step(-1); });
    on(addCommand(this, "goToCard", tr("Go to the card's rows"), Qt::CTRL | Qt::Key_D), [this] { m_card->setFocus(); });
    on(addCommand(this, "filterActivity", tr("Filter the activity"), Qt::CTRL | Qt::Key_F), [this] {
        m_activity->show();
        m_activity->setFocus();
    });
}

void Console::showSession(const SessionId& id)
{
    m_session->open(id);
    showPage(m_session);
}

void Console::showPage(QWidget* page)
{
    m_pages->setCurrentWidget(page);
    m_pageCommands->actions().at(m_pages->currentIndex())->setChecked(true);
    m_sessions->mark(page == m_session ? m_session->sessionId() : SessionId{});
}

} // namespace belay
