#include "views/shell/workspace_view.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/action_from_edit.h"
#include "views/activity/activity_pane.h"
#include "views/activity/audit_page.h"
#include "views/agents/agents_page.h"
#include "views/approvals/action_card.h"
#include "views/approvals/inbox_page.h"
#include "views/approvals/rules_page.h"
#include "views/automations/automations_page.h"
#include "views/automations/report_list.h"
#include "views/common/button.h"
#include "views/connections/connections_page.h"
#include "views/dashboards/dashboards_page.h"
#include "views/data/action_form.h"
#include "views/data/data_page.h"
#include "views/sessions/compare_page.h"
#include "views/sessions/search_dialog.h"
#include "views/sessions/session_page.h"
#include "views/settings/entries_page.h"
#include "views/settings/people_page.h"
#include "views/settings/rule_form.h"
#include "views/setup/slack_dialog.h"
#include "views/shell/finder.h"
#include "views/shell/news_bar.h"
#include "views/shell/panes.h"
#include "views/shell/settings_page.h"
#include "views/tower/tower_panel.h"

#include <QSettings>

namespace belay {

WorkspaceView::WorkspaceView(Connection& connection, const WindowCommands& commands)
    : m_workspace(connection),
      m_inbox(connection, ActionsModel::Scope::Inbox),
      m_newSession(addCommand(this, "newSession", tr("New session"), Qt::CTRL | Qt::Key_N)),
      m_toggleTower(addCommand(this, "toggleTower", tr("Show or hide the tower"), Qt::CTRL | Qt::SHIFT | Qt::Key_J)),
      m_toggleActivity(addCommand(this, "toggleActivity", tr("Show or hide the activity"), Qt::CTRL | Qt::Key_J)),
      m_topBar(new TopBar(m_workspace, m_ticker, commands, {m_toggleTower, m_toggleActivity})),
      m_tower(new TowerPanel(m_workspace, m_ticker, m_newSession)),
      m_inboxPage(new InboxPage(m_workspace, m_inbox)),
      m_session(new SessionPage(m_workspace, m_ticker)),
      m_dashboards(new DashboardsPage(m_workspace)),
      m_data(new DataPage(m_workspace)),
      m_audit(new AuditPage(m_workspace)),
      m_settings(new SettingsPage),
      m_compare(new ComparePage(m_workspace, m_ticker)),
      m_card(new ActionCard(m_workspace, m_inbox)),
      m_activity(new ActivityPane(m_workspace)),
      m_panes(new Panes(m_tower, m_pages, m_card, m_activity))
{
    addPages();
    auto* news = new NewsBar;
    connect(this, &WorkspaceView::alerted, news, &NewsBar::take);
    connect(news, &NewsBar::opened, this, &WorkspaceView::answer);
    setLayout(column({m_topBar, news, Grow{boxed(row({m_rail, verticalDivider(), Grow{m_panes}}, 0))}}, 0));
    connectFeatures();
    connectCard();
    addNavigation();
    connect(&m_workspace, &WorkspaceModel::changed, this, &WorkspaceView::fitToRole);

    auto* last = findChild<QAction*>(QSettings().value("layout/page", "goToSessions").toString());
    const qsizetype place = m_pageCommands->actions().indexOf(last);
    showPage(place < 0 ? m_session : m_pages->widget(static_cast<int>(place)));
}

WorkspaceView::~WorkspaceView()
{
    QSettings().setValue("layout/page", m_pageCommands->checkedAction()->objectName());
    // They hold on to the models, which would otherwise go first.
    delete m_panes;
    delete m_topBar;
}

int WorkspaceView::needingYou() const
{
    return (m_workspace.isMember() ? 0 : m_inbox.rowCount()) + m_workspace.info().overview.questions;
}

QString WorkspaceView::title() const
{
    QString name = m_workspace.isLoaded() ? tr("%1 — Belay").arg(Wording::line(m_workspace.info().name)) : tr("Belay");
    if (const QString urgency = m_tower->urgency(); !urgency.isEmpty())
        name.prepend(urgency + " — ");
    return needingYou() > 0 ? QString("(%1) %2").arg(QString::number(needingYou()), name) : name;
}

void WorkspaceView::fitToRole()
{
    if (!m_workspace.isMember())
        return;
    for (QAction* command : m_notForMembers)
        command->setVisible(false);
    m_panes->dropActivity();
    if (m_notForMembers.contains(m_pageCommands->checkedAction()))
        showPage(m_session);
}

void WorkspaceView::addPages()
{
    m_inboxButton = addPage(m_inboxPage, "goToInbox", tr("Inbox"), "inbox", Qt::CTRL | Qt::Key_1);
    addPage(m_session, "goToSessions", tr("Sessions"), "chat", Qt::CTRL | Qt::Key_2);
    addPage(m_dashboards, "goToDashboards", tr("Dashboards"), "dashboard", Qt::CTRL | Qt::Key_3);
    addPage(m_data, "goToData", tr("Data"), "data", Qt::CTRL | Qt::Key_4);
    addAutomations();
    m_notForMembers << addPage(m_audit, "goToAudit", tr("Audit"), "audit", Qt::CTRL | Qt::Key_5)->defaultAction();
    m_rail->addStretch();
    m_notForMembers
        << addPage(m_settings, "goToSettings", tr("Settings"), "settings", Qt::CTRL | Qt::Key_Comma)->defaultAction();

    addSettings();
}

void WorkspaceView::addSettings()
{
    QList<QAction*> forAdmins;
    const auto addEntries = [&](const QString& name, const QString& title, const QString& icon,
                                EntriesPage::Kinds kinds) {
        auto* page = new EntriesPage(m_workspace, title, std::move(kinds));
        forAdmins << addSetting(page, name, title, icon);
        return page;
    };
    addSetting(new AgentsPage(m_workspace), "goToAgents", tr("Agents"), "agent", Qt::CTRL | Qt::Key_6);
    addEntries("goToSources", tr("Databases"), "data", [] { return std::vector{EntryKinds::source()}; });
    EntriesPage* actions = addEntries("goToActions", tr("Actions"), "play",
                                      [this] { return std::vector{EntryKinds::action(m_workspace.info().sources)}; });
    connect(m_card, &ActionCard::declarationRequested, actions,
            [actions](const Action& edit) { actions->suggest(actionFromEdit(edit)); });
    addEntries("goToModels", tr("Models"), "model", [] {
        return std::vector{EntryKinds::provider(), EntryKinds::models()};
    });

    auto* servers = new EntriesPage(m_workspace, tr("Tool servers"), [this] {
        return std::vector{EntryKinds::toolServer(isAtTheMachine(m_workspace.info().you))};
    });
    servers->setFixedHeight(8 * space::xl);
    auto* connections = new ConnectionsPage(m_workspace, m_ticker);
    QWidget* tools = boxed(column({servers, divider(), Grow{connections}}, 0));
    tools->setFocusProxy(connections);
    addSetting(tools, "goToToolServers", tr("Tool servers"), "server", Qt::CTRL | Qt::Key_7);

    auto* rules = new RulesPage(m_workspace);
    connect(rules, &RulesPage::additionRequested, this, [this] { openRuleForm(m_workspace.connection(), this); });
    addSetting(rules, "goToRules", tr("Rules"), "shield");
    forAdmins << addSetting(new PeoplePage(m_workspace), "goToPeople", tr("People"), "person");
    addEntries("goToNotifications", tr("Notifications"), "send", [] {
        return std::vector{EntryKinds::webhook(), EntryKinds::slack()};
    });
    addEntries("goToRetention", tr("Retention"), "clock", [] { return std::vector{EntryKinds::retention()}; });
    m_notForMembers.removeIf([&forAdmins](QAction* command) { return forAdmins.contains(command); });
    const auto showToAdmins = [this, forAdmins, servers] {
        const bool isAdmin = m_workspace.info().you.role == Role::Admin;
        for (QAction* command : forAdmins)
            command->setVisible(isAdmin);
        servers->setVisible(isAdmin);
    };
    connect(&m_workspace, &WorkspaceModel::changed, servers, showToAdmins);
    showToAdmins();
    addSetting(m_compare, "goToCompare", tr("Compare models"), "compare", Qt::CTRL | Qt::Key_8);
}

void WorkspaceView::addAutomations()
{
    auto* page = new AutomationsPage(m_workspace);
    auto* reports = new ReportList(m_workspace);
    m_inboxPage->layout()->addWidget(reports);
    m_notForMembers
        << addPage(page, "goToAutomations", tr("Automations"), "clock", Qt::CTRL | Qt::Key_9)->defaultAction();
    connect(page, &AutomationsPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(reports, &ReportList::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_session, &SessionPage::automationRequested, page, &AutomationsPage::saveConversation);
    connect(page, &AutomationsPage::saved, this, [this, page] { goTo(page); });
}

Button* WorkspaceView::addPage(QWidget* page, const QString& name, const QString& text, const QString& icon,
                               const QKeySequence& key)
{
    m_pages->addWidget(page);
    QAction* command = m_pageCommands->addAction(addCommand(this, name, text, key));
    command->setCheckable(true);
    command->setToolTip(tr("Go to %1").arg(text));
    connect(command, &QAction::triggered, this, [this, page] { goTo(page); });
    auto* button = new Button(command, Button::Rail, icon);
    m_rail->addWidget(button);
    return button;
}

QAction* WorkspaceView::addSetting(QWidget* section, const QString& name, const QString& text, const QString& icon,
                                   const QKeySequence& key)
{
    QAction* command = addCommand(this, name, text, key);
    command->setToolTip(tr("Settings: %1").arg(text));
    m_notForMembers << command;
    m_settings->addSection(section, command, icon);
    connect(command, &QAction::triggered, this, [this] { goTo(m_settings); });
    return command;
}

void WorkspaceView::connectFeatures()
{
    connect(m_inboxPage, &InboxPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_session, &SessionPage::opened, m_tower, &TowerPanel::mark);
    connect(m_session, &SessionPage::dashboardRequested, this, &WorkspaceView::showDashboard);
    connect(m_session, &SessionPage::analyticsRequested, this, [this](const SessionId& id) {
        m_dashboards->openAnalytics(id);
        showPage(m_dashboards);
    });
    connect(m_dashboards, &DashboardsPage::dataRequested, this, [this](const BrowseObjects& place) {
        m_data->browse(place);
        showPage(m_data);
    });
    connect(m_dashboards, &DashboardsPage::proposalRequested, this, [this](const QString& name, const Json& known) {
        openActionForm(m_workspace.connection(), name, known, this, [this](const ActionId& id) { showAction(id); });
    });
    connect(m_dashboards, &DashboardsPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_compare, &ComparePage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_tower, &TowerPanel::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_tower, &TowerPanel::attachRequested, this, &WorkspaceView::attachRequested);
    connect(m_tower, &TowerPanel::urgencyChanged, this, &WorkspaceView::titleChanged);
    connect(m_activity, &ActivityPane::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_audit, &AuditPage::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_data, &DataPage::historyRequested, this, [this](const AuditFilter& row) {
        m_audit->showWrites(row);
        showPage(m_audit);
    });
    connect(&m_workspace.connection(), &Connection::updated, this,
            [this](const Update& update) { emit alerted(Alert::in(update, m_workspace.info().you)); });

    const auto follow = [this] {
        m_inboxButton->setDetail(needingYou() > 0 ? withCommas(needingYou()) : QString(), true);
        m_newSession->setEnabled(m_workspace.can(Permission::Converse));
        emit titleChanged();
    };
    connect(&m_inbox, &ActionsModel::rowsInserted, this, follow);
    connect(&m_inbox, &ActionsModel::rowsRemoved, this, follow);
    connect(&m_workspace, &WorkspaceModel::changed, this, follow);
}

void WorkspaceView::connectCard()
{
    connect(m_inboxPage, &InboxPage::chosen, this, [this](const Action& action) { m_card->open(action.id, action); });
    connect(m_session, &SessionPage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_compare, &ComparePage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_tower, &TowerPanel::actionRequested, this, &WorkspaceView::showAction);
    connect(m_activity, &ActivityPane::actionRequested, this, &WorkspaceView::showAction);
    connect(m_data, &DataPage::actionRequested, this, &WorkspaceView::showAction);
    connect(m_audit, &AuditPage::actionRequested, this, &WorkspaceView::showAction);

    connect(m_audit, &AuditPage::rowRequested, this, [this](const ActionId& id, const RowName& name) {
        showAction(id);
        m_card->openAt(id, name);
    });
    connect(m_card, &ActionCard::dataRequested, this, [this](const BrowseObjects& place) {
        m_data->browse(place);
        showPage(m_data);
        showAction(m_card->actionId());
    });

    connect(m_session, &SessionPage::opened, this, &WorkspaceView::placeCard);
    connect(m_compare, &ComparePage::changed, this, &WorkspaceView::placeCard);
    connect(m_card, &ActionCard::opened, this, [this] {
        m_inboxPage->mark(m_card->actionId());
        m_cardAskedFor = m_cardAskedFor && !m_card->actionId().isEmpty();
        placeCard();
    });
    connect(m_card, &ActionCard::strayed, this,
            [this](const SessionId& id) { id.isEmpty() ? showPage(m_inboxPage) : showSession(id); });
    connect(m_card, &ActionCard::sessionRequested, this, &WorkspaceView::showSession);
    connect(m_card, &ActionCard::roomRequested, this, [this] {
        showPage(m_inboxPage);
        m_card->setFocus();
    });
    connect(m_card, &ActionCard::dismissed, this, [this] {
        m_cardAskedFor = false;
        placeCard();
    });
}

Finder* WorkspaceView::makeFinder()
{
    auto* finder = new Finder(m_workspace.connection());
    connect(finder, &Finder::searchChosen, this, &WorkspaceView::search);
    connect(finder, &Finder::dashboardChosen, this, &WorkspaceView::showDashboard);
    connect(finder, &Finder::actionChosen, this, [this](const ActionId& id) {
        showPage(m_inboxPage);
        showAction(id);
        m_card->setFocus();
    });
    connect(finder, &Finder::tableChosen, this, [this](const QString& source, const QString& table) {
        m_data->browse({source, table});
        goTo(m_data);
    });
    return finder;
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
    if (alert.actionId.isEmpty())
        return showSession(alert.sessionId);
    showPage(m_inboxPage);
    showAction(alert.actionId);
}

void WorkspaceView::addNavigation()
{
    const auto on = [this](QAction* command, auto run) { connect(command, &QAction::triggered, this, run); };
    on(m_newSession, &WorkspaceView::beginSession);
    on(m_toggleTower, [this] { m_panes->toggleTower(); });
    on(m_toggleActivity, [this] { m_panes->showActivity(m_activity->isHidden()); });
    QAction* linkSlack = addCommand(this, "linkSlack", tr("Link my Slack account…"));
    QAction* filterActivity = addCommand(this, "filterActivity", tr("Filter the activity"), Qt::CTRL | Qt::Key_F);
    m_notForMembers << m_toggleActivity << linkSlack << filterActivity;
    on(linkSlack, [this] { (new SlackDialog(m_workspace.connection(), this))->open(); });
    on(addCommand(this, "searchTranscripts", tr("Search transcripts…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F),
       [this] { search(m_lastSearch); });
    on(addCommand(this, "nextSession", tr("Next session"), Qt::ALT | Qt::Key_Down), [this] { m_tower->step(1); });
    on(addCommand(this, "previousSession", tr("Previous session"), Qt::ALT | Qt::Key_Up),
       [this] { m_tower->step(-1); });
    on(addCommand(this, "goToCard", tr("Go to the card's rows"), Qt::CTRL | Qt::Key_D), [this] {
        if (m_card->isHidden())
            showPage(m_inboxPage);
        m_card->focusRows();
    });
    on(filterActivity, [this] {
        m_panes->showActivity(true);
        m_activity->setFocus();
    });
}

void WorkspaceView::beginSession()
{
    m_session->open({});
    goTo(m_session);
    m_cardPutAway = m_card->actionId();
    placeCard();
}

void WorkspaceView::showSession(const SessionId& id)
{
    m_session->open(id);
    showPage(m_session);
}

void WorkspaceView::showAction(const ActionId& id)
{
    m_card->open(id);
    m_cardAskedFor = true;
    placeCard();
}

void WorkspaceView::showDashboard(const DashboardId& id)
{
    m_dashboards->openDashboard(id);
    showPage(m_dashboards);
}

void WorkspaceView::placeCard()
{
    using Place = ActionCard::Place;
    const QWidget* page = m_pages->currentWidget();
    if (page == m_session)
        m_card->stand(Place::Conversation, {m_session->sessionId()});
    else if (page == m_settings && m_settings->currentSection() == m_compare)
        m_card->stand(Place::Conversation, m_compare->sessionIds());
    else
        m_card->stand(page == m_inboxPage ? Place::Inbox : Place::Page);
    const bool isPutAway = page == m_session && m_session->sessionId().isEmpty() && m_card->actionId() == m_cardPutAway;
    const bool isWanted = m_cardAskedFor || (m_card->place() == Place::Conversation && !isPutAway);
    m_card->setVisible(page == m_inboxPage || (isWanted && !m_card->actionId().isEmpty()));
}

void WorkspaceView::showPage(QWidget* page)
{
    using Arrangement = Panes::Arrangement;
    m_cardAskedFor = false;
    m_pages->setCurrentWidget(page);
    m_pageCommands->actions().at(m_pages->currentIndex())->setChecked(true);
    setFocusProxy(page);
    placeCard();
    const Arrangement unlessInbox = page == m_session ? Arrangement::Sessions : Arrangement::Page;
    m_panes->arrange(page == m_inboxPage ? Arrangement::Inbox : unlessInbox);
    m_toggleTower->setEnabled(page != m_session);
    m_tower->mark(page == m_session ? m_session->sessionId() : SessionId{});
}

void WorkspaceView::goTo(QWidget* page)
{
    showPage(page);
    m_card->leaveIfDecided();
    page->setFocus();
}

} // namespace belay
