#include "views/sessions/session_page.h"

#include "models/items/wording.h"
#include "models/items/work_wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"
#include "views/sessions/composer.h"
#include "views/sessions/drill_bar.h"
#include "views/sessions/member_bar.h"
#include "views/sessions/question_panel.h"
#include "views/sessions/session_menu.h"
#include "views/sessions/start_dialog.h"
#include "views/sessions/transcript_view.h"
#include "views/sessions/welcome.h"

namespace belay {

template<class C>
QAction* SessionPage::addControl(const QString& name, const QString& text, const QKeySequence& key)
{
    QAction* action = addCommand(this, name, text, key);
    connect(action, &QAction::triggered, this,
            [this] { sendBeside(m_refusal, m_workspace.connection(), C{sessionId()}); });
    return action;
}

SessionPage::SessionPage(WorkspaceModel& workspace, Ticker& ticker)
    : m_workspace(workspace),
      m_ticker(ticker),
      m_session(workspace.connection(), &Update::sessions, [this] { showSession(); }),
      m_transcript(new TranscriptModel(workspace.connection(), this)),
      m_agents(new AgentsModel(workspace.connection(), this)),
      m_pause(addControl<PauseSession>("pauseSession", tr("Pause"), Qt::CTRL | Qt::Key_P)),
      m_resume(addControl<ResumeSession>("resumeSession", tr("Resume"), Qt::CTRL | Qt::Key_R)),
      m_stop(addControl<StopSession>("stopSession", tr("Stop"), Qt::CTRL | Qt::Key_Period)),
      m_budget(addCommand(this, "setBudget", tr("Budget…"), Qt::CTRL | Qt::Key_B)),
      m_configure(addCommand(this, "configureSession", tr("Crew, model or budget…"), Qt::CTRL | Qt::SHIFT | Qt::Key_N)),
      m_analytics(addCommand(this, "sessionAnalytics", tr("Analytics"))),
      m_menu(new SessionMenu(workspace, m_refusal)),
      m_welcome(new Welcome(workspace, *m_agents, m_configure)),
      m_members(new MemberBar(workspace)),
      m_drill(new DrillBar(workspace)),
      m_question(new QuestionPanel(workspace)),
      m_view(new TranscriptView(workspace.connection(), *m_transcript)),
      m_composer(new Composer)
{
    fillWithSurface(this);
    setFocusProxy(m_composer);
    m_pause->setToolTip(tr("Pause this session after the step under way"));
    m_resume->setToolTip(tr("Resume this session"));
    m_stop->setToolTip(tr("Stop this session and withdraw its proposals"));
    m_budget->setToolTip(tr("Set this session's budget"));
    m_configure->setToolTip(tr("New session with a crew, a model or a budget"));
    m_analytics->setToolTip(tr("This session's analytics"));
    m_raiseBudget->setObjectName("raiseBudget");
    m_reason->addButton(m_raiseBudget);
    explainWhenEmpty(m_view, m_transcript, [] { return EmptyState::Content{"chat", tr("No messages yet")}; });
    arrange();
    connectParts();
    showSession();
}

void SessionPage::arrange()
{
    QWidget* header = paneHeader({Grow{m_title}, new Button(m_pause, Button::Outlined, "pause"),
                                  new Button(m_resume, Button::Outlined, "play"),
                                  new Button(m_stop, Button::Outlined, "stop"), m_menu});
    m_factsRow = boxed(row({m_status, Grow{m_facts}, new Button(m_budget, Button::Link),
                            new Button(m_analytics, Button::IconOnly, "chart")},
                           space::s, {space::l, 0, space::s, space::xs}));
    QWidget* input = boxed(column({m_question, m_refusal, m_composer}));
    input->setMaximumWidth(760);
    setLayout(column({header, m_factsRow, divider(), m_members, m_drill, m_reason, Grow{m_view}, Grow{m_welcome},
                      row({Grow{input}}, 0, {space::l, space::xs, space::l, space::m})},
                     0));
}

void SessionPage::connectParts()
{
    connect(m_menu, &SessionMenu::automationRequested, this, &SessionPage::automationRequested);
    connect(m_composer, &Composer::submitted, this, &SessionPage::send);
    connect(m_view, &TranscriptView::actionRequested, this, &SessionPage::actionRequested);
    connect(m_view, &TranscriptView::dashboardRequested, this, &SessionPage::dashboardRequested);
    connect(m_analytics, &QAction::triggered, this, [this] { emit analyticsRequested(sessionId()); });
    connect(&m_workspace, &WorkspaceModel::changed, this, &SessionPage::showSession);
    connect(m_agents, &AgentsModel::modelReset, this, &SessionPage::showSession);
    connect(&m_composer->recipient(), &Choice::chosen, this, &SessionPage::showControls);
    connect(m_members, &MemberBar::memberChosen, m_transcript, &TranscriptModel::showOnly);
    connect(&m_workspace.connection(), &Connection::updated, this, [this](const Update& update) {
        if (std::ranges::count(deletedSessions(update), sessionId()) > 0)
            open({});
    });
    connect(m_configure, &QAction::triggered, this, &SessionPage::configure);
    connect(m_raiseBudget, &QAction::triggered, m_budget, &QAction::trigger);
    connect(m_budget, &QAction::triggered, this, [this] {
        if (const std::optional<Session>& session = m_session.record())
            (new BudgetDialog(m_workspace.connection(), *session, this))->open();
    });
    connect(addCommand(this, "chooseRecipient", tr("Choose who gets the message"), Qt::CTRL | Qt::Key_T),
            &QAction::triggered, &m_composer->recipient(), &QComboBox::showPopup);
    connect(m_welcome, &Welcome::startRequested, this, [this](const StartSession& command) { sendTyped(command, {}); });
    connect(m_welcome, &Welcome::promptChosen, this, [this](const QString& prompt) {
        send(prompt);
        m_composer->setFocus();
    });
}

void SessionPage::open(const SessionId& id, std::optional<Session> known)
{
    if (id != sessionId()) {
        m_unsent[sessionId()] = {m_composer->text(), m_composer->recipient().key()};
        const Unsent unsent = std::exchange(m_unsent[id], {});
        m_composer->setText(unsent.text);
        m_refusal->clear();
        m_session.watch(id, std::move(known));
        showRecipients(unsent.recipient);
        showControls();
    }
    if (id.isEmpty()) {
        m_workspace.refresh();
        m_agents->refresh();
    }
    emit opened(id);
}

void SessionPage::reveal(qint64 seq)
{
    m_view->reveal(seq);
}

template<class C>
void SessionPage::sendTyped(C command, const QString& text)
{
    const auto answered = [this, text, id = sessionId()](const Result<typename C::Reply>& reply) {
        m_sending = false;
        showControls();
        m_refusal->displayError(reply ? QString() : reply.error().message);
        if (!reply)
            return;
        // What was typed while it was on its way stays.
        const auto without = [&text](const QString& typed) {
            return typed.startsWith(text) ? typed.mid(text.size()) : typed;
        };
        if (id != sessionId()) {
            m_unsent[id].text = without(m_unsent[id].text);
            return;
        }
        const QString rest = without(m_composer->text());
        m_composer->setText({});
        if constexpr (std::is_same_v<C, StartSession>)
            open(reply->id, *reply);
        m_composer->setText(rest);
        m_view->followTail();
    };
    if (std::exchange(m_sending, true))
        return;
    showControls();
    m_workspace.connection().send(std::move(command), this, answered);
}

void SessionPage::send(const QString& text)
{
    const QString agent = m_composer->recipient().key();
    if (sessionId().isEmpty())
        sendTyped(StartSession{.prompt = text, .agents = agent.isEmpty() ? QStringList() : QStringList{agent}}, text);
    else if (agent.isEmpty())
        sendTyped(SendMessage{sessionId(), text}, text);
    else
        sendTyped(SteerAgent{sessionId(), agent, text}, text);
}

void SessionPage::configure()
{
    m_agents->refresh();
    const bool takesTyped = sessionId().isEmpty();
    auto* dialog =
        new StartDialog(m_workspace.connection(), *m_agents, takesTyped ? m_composer->text() : QString(), this);
    connect(dialog, &StartDialog::started, this, [this, takesTyped](const Session& session) {
        if (takesTyped)
            m_composer->setText({});
        open(session.id, session);
    });
    dialog->open();
}

void SessionPage::showSession()
{
    const std::optional<Session>& session = m_session.record();
    const bool isNew = sessionId().isEmpty();
    const Session shown = session.value_or(Session{.id = sessionId()});
    m_transcript->setSession(shown);
    m_menu->display(session);
    m_members->display(shown);
    m_drill->display(shown);
    m_question->display(shown);
    m_welcome->setVisible(isNew);
    m_view->setVisible(!isNew);
    m_view->viewport()->update();
    m_factsRow->setVisible(!isNew);
    m_status->setVisible(session.has_value());
    m_ticker.setAnimated(m_status, session && session->working);
    m_ticker.setAnimated(m_view->viewport(), session && session->working);
    showRecipients(m_composer->recipient().key());
    showControls();
    if (!session) {
        m_title->setText(isNew ? tr("New session") : QString());
        m_facts->clear();
        return m_reason->displayError(m_session.error());
    }

    m_title->setText(Wording::title(*session));
    Status status = statusOf(*session);
    const bool waitsForCard = session->status == SessionStatus::Running && !session->working
        && session->questions.empty() && !session->pendingActions.empty();
    // The inbox's count and the card itself call for attention.
    if (waitsForCard)
        status = {"clock", tr("Waits for approval"), Tone::Muted};
    m_status->setStatus(status);
    m_reason->display(statusOf(*session), session->statusReason);
    const QString budget = WorkWording::budget(session->budget);
    QStringList facts{tr("turn %1").arg(session->currentTurn),
                      session->offline ? QString() : Wording::tokens(session->usage),
                      session->offline ? QString() : WorkWording::cost(session->usage),
                      budget.isEmpty() ? QString() : tr("budget %1").arg(budget),
                      session->offline ? tr("offline model, rule-based") : Wording::line(session->model)};
    facts.removeAll(QString());
    if (const std::optional<Guest>& guest = session->guest)
        facts = QStringList{tr("runs elsewhere, as %1").arg(Wording::line(guest->owner)), nameOf(guest->kind)};
    m_facts->setText(facts.join("  ·  "));
}

void SessionPage::showRecipients(const QString& chosen)
{
    const std::optional<Session>& session = m_session.record();
    std::vector<Choice::Option> options;
    if (sessionId().isEmpty()) {
        // The default agent is listed first.
        for (const AgentInfo& agent : m_agents->agents())
            options.push_back({options.empty() ? QString() : agent.name, tr("To: %1").arg(Wording::line(agent.name))});
    } else if (session) {
        options.push_back({{}, session->crew ? tr("To: the crew") : tr("To: the session")});
        for (const Member& member : session->members) {
            // One that ends stays chosen, so that what was meant for it never goes to another.
            if (!member.endedAt || (session->endedAt && member.parent.isEmpty()) || member.name == chosen)
                options.push_back({member.name, tr("To: %1, as a command").arg(member.name)});
        }
    } else if (!chosen.isEmpty()) {
        options.push_back({chosen, tr("To: %1, as a command").arg(chosen)});
    }
    m_composer->recipient().offer(options, chosen);
    m_composer->recipient().setVisible(options.size() > 1);
}

void SessionPage::showControls()
{
    const std::optional<Session>& session = m_session.record();
    const SessionStatus status = session ? session->status : SessionStatus::Idle;
    m_pause->setVisible(status == SessionStatus::Running);
    const bool overBudget = session && session->overBudget;
    const bool isGuest = session && session->guest;
    m_resume->setVisible((status == SessionStatus::Paused && !overBudget) || status == SessionStatus::Failed
                         || (isGuest && status == SessionStatus::Stopped));
    m_stop->setVisible(status == SessionStatus::Running || status == SessionStatus::Paused);
    const bool isMember = m_workspace.isMember();
    m_budget->setVisible(session && !isGuest && !isMember);
    m_configure->setVisible(!isMember);
    m_composer->setVisible(!isGuest);
    m_analytics->setVisible(session && !isMember);
    m_raiseBudget->setVisible(overBudget && !isMember);
    for (QAction* action : {m_pause, m_resume, m_stop, m_budget, m_raiseBudget, m_configure})
        action->setEnabled(m_workspace.can(Permission::Converse));
    if (isMember && session && session->heldByOperator)
        m_resume->setVisible(false);

    const QString agent = m_composer->recipient().key();
    if (sessionId().isEmpty())
        m_composer->setPlaceholder(tr("Ask a question, or ask for a change"));
    else
        m_composer->setPlaceholder(agent.isEmpty() ? tr("Ask a follow-up") : tr("Tell %1 what to do").arg(agent));
    m_composer->setHint(composerHint());
    m_composer->setCanSend(m_workspace.can(Permission::Converse) && !m_sending);
}

QString SessionPage::composerHint() const
{
    const std::optional<Session>& session = m_session.record();
    const QString agent = m_composer->recipient().key();
    if (!m_workspace.can(Permission::Converse))
        return m_workspace.obstacle(Permission::Converse);
    if (sessionId().isEmpty()) {
        const WorkspaceInfo& info = m_workspace.info();
        const int row = m_agents->rowOf(agent);
        if (row < 0 ? info.offline : m_agents->at(row).offline)
            return tr("Offline model: rule-based");
        return Wording::line(row < 0 ? info.model : m_agents->at(row).model);
    }
    if (!agent.isEmpty())
        return tr("It overrides the agent's task at its next turn");
    if (session && isActive(*session))
        return tr("A message waits for the next turn");
    return tr("Enter sends, Shift+Enter adds a line");
}

} // namespace belay
