#include "views/sessions/session_page.h"

#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/sessions/composer.h"
#include "views/sessions/transcript_view.h"

namespace belay {

template<class C>
QAction* SessionPage::addControl(const QString& name, const QString& text, const QKeySequence& key)
{
    QAction* action = addCommand(this, name, text, key);
    connect(action, &QAction::triggered, this, [this] {
        m_workspace.connection().send(C{sessionId()}, this, [this](const Result<Session>& reply) {
            m_refusal->displayError(reply ? QString() : reply.error().message);
        });
    });
    return action;
}

SessionPage::SessionPage(WorkspaceModel& workspace, Ticker& ticker)
    : m_workspace(workspace),
      m_ticker(ticker),
      m_session(workspace.connection(), &Update::sessions, [this] { showSession(); }),
      m_transcript(new TranscriptModel(workspace.connection(), this)),
      m_pause(addControl<PauseSession>("pauseSession", tr("Pause"), Qt::CTRL | Qt::Key_P)),
      m_resume(addControl<ResumeSession>("resumeSession", tr("Resume"), Qt::CTRL | Qt::Key_R)),
      m_stop(addControl<StopSession>("stopSession", tr("Stop"), Qt::CTRL | Qt::Key_Period)),
      m_view(new TranscriptView(workspace.connection(), *m_transcript)),
      m_composer(new Composer)
{
    fillWithSurface(this);
    setFocusProxy(m_composer);
    m_welcome->extras()->setContentsMargins(0, space::s, 0, 0);
    m_pause->setToolTip(tr("Pause this session after the step under way"));
    m_resume->setToolTip(tr("Resume this session"));
    m_stop->setToolTip(tr("Stop this session and withdraw its proposals"));
    explainWhenEmpty(m_view, m_transcript, [] { return EmptyState::Content{"chat", tr("No messages yet")}; });

    QWidget* header =
        paneHeader({Grow{m_title}, new Button(m_pause, Button::Outlined, "pause"),
                    new Button(m_resume, Button::Outlined, "play"), new Button(m_stop, Button::Outlined, "stop")});
    m_factsRow = boxed(row({m_status, Grow{m_facts}}, space::s, {space::l, 0, space::l, space::s}));
    QWidget* input = boxed(column({m_refusal, m_composer}));
    input->setMaximumWidth(760);
    setLayout(column({header, m_factsRow, divider(), m_reason, Grow{m_view}, Grow{m_welcome},
                      row({Grow{input}}, 0, {space::l, space::xs, space::l, space::m})},
                     0));

    connect(m_composer, &Composer::submitted, this, &SessionPage::send);
    connect(m_view, &TranscriptView::actionRequested, this, &SessionPage::actionRequested);
    connect(&workspace, &WorkspaceModel::changed, this, &SessionPage::showSession);
    showSession();
}

void SessionPage::open(const SessionId& id, std::optional<Session> known)
{
    if (id != sessionId()) {
        m_unsent[sessionId()] = m_composer->text();
        m_composer->setText(std::exchange(m_unsent[id], {}));
        m_refusal->clear();
        m_session.watch(id, std::move(known));
    }
    if (id.isEmpty())
        m_workspace.refresh();
    emit opened(id);
}

void SessionPage::send(const QString& text)
{
    const auto answered = [this, text, id = sessionId()](const Result<Session>& reply) {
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
            m_unsent[id] = without(m_unsent[id]);
            return;
        }
        const QString rest = without(m_composer->text());
        m_composer->setText({});
        open(reply->id, *reply);
        m_composer->setText(rest);
        m_view->followTail();
    };
    m_sending = true;
    showControls();
    if (sessionId().isEmpty())
        m_workspace.connection().send(StartSession{.prompt = text}, this, answered);
    else
        m_workspace.connection().send(SendMessage{sessionId(), text}, this, answered);
}

void SessionPage::showSession()
{
    const std::optional<Session>& session = m_session.record();
    const bool isNew = sessionId().isEmpty();
    m_transcript->setSession(session.value_or(Session{.id = sessionId()}));
    m_welcome->setVisible(isNew);
    m_view->setVisible(!isNew);
    m_view->viewport()->update();
    m_factsRow->setVisible(!isNew);
    m_status->setVisible(session.has_value());
    m_ticker.setAnimated(m_status, session && session->working);
    m_ticker.setAnimated(m_view->viewport(), session && session->working);
    showControls();
    if (isNew)
        showWelcome();
    if (!session) {
        m_title->setText(isNew ? tr("New session") : QString());
        m_facts->clear();
        return m_reason->displayError(m_session.error());
    }

    m_title->setText(Wording::title(*session));
    m_status->setStatus(statusOf(*session));
    m_reason->display(statusOf(*session), session->statusReason);
    QStringList facts{tr("turn %1").arg(session->currentTurn),
                      session->offline ? QString() : Wording::tokens(session->usage),
                      session->offline ? tr("offline model, rule-based") : Wording::line(session->model)};
    facts.removeAll(QString());
    m_facts->setText(facts.join("  ·  "));
}

void SessionPage::showWelcome()
{
    const WorkspaceInfo& info = m_workspace.info();
    const QString text =
        tr("An agent answers from your data. It can propose a change, but nothing is written until you "
           "have seen the rows and approved.");
    m_welcome->display({"belay", tr("Ask about your data"), text});
    if (std::exchange(m_examples, info.examplePrompts) != info.examplePrompts) {
        qDeleteAll(m_welcome->findChildren<Button*>());
        for (const QString& prompt : info.examplePrompts.mid(0, 4)) {
            auto* action = new QAction(Wording::line(prompt));
            action->setObjectName("examplePrompt");
            auto* button = new Button(action, Button::OutlinedRow, "chat");
            action->setParent(button);
            m_welcome->extras()->addWidget(button);
            connect(action, &QAction::triggered, this, [this, prompt] {
                if (!m_sending)
                    send(prompt);
                m_composer->setFocus();
            });
        }
    }
    m_welcome->setEnabled(m_workspace.canOperate());
}

void SessionPage::showControls()
{
    const std::optional<Session>& session = m_session.record();
    const SessionStatus status = session ? session->status : SessionStatus::Idle;
    m_pause->setVisible(status == SessionStatus::Running);
    m_resume->setVisible(status == SessionStatus::Paused || status == SessionStatus::Failed);
    m_stop->setVisible(status == SessionStatus::Running || status == SessionStatus::Paused);
    for (QAction* action : {m_pause, m_resume, m_stop})
        action->setEnabled(m_workspace.canOperate());

    const WorkspaceInfo& info = m_workspace.info();
    QString hint = tr("Enter sends, Shift+Enter adds a line");
    if (!m_workspace.canOperate())
        hint = m_workspace.obstacle();
    else if (status == SessionStatus::Running || status == SessionStatus::Paused)
        hint = tr("A message waits for the agent's next turn");
    else if (sessionId().isEmpty() && info.offline)
        hint = tr("Offline model: rule-based. Name a real one in belay.json");
    else if (sessionId().isEmpty() && !info.model.isEmpty())
        hint = Wording::line(info.model);
    m_composer->setHint(hint);
    m_composer->setPlaceholder(sessionId().isEmpty() ? tr("Ask a question, or ask for a change")
                                                     : tr("Ask a follow-up"));
    m_composer->setCanSend(m_workspace.canOperate() && !m_sending);
}

} // namespace belay
