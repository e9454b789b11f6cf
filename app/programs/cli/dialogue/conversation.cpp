#include "app/programs/cli/dialogue/conversation.h"

#include "app/programs/cli/dialogue/asking.h"
#include "app/programs/cli/dialogue/question.h"
#include "app/programs/cli/dialogue/review.h"
#include "app/programs/cli/game.h"
#include "app/programs/cli/text/card.h"
#include "app/programs/cli/text/wording.h"

namespace belay {

void Conversation::follow(Invocation& invocation, const SessionId& id, Cursor after, Decisions decisions,
                          std::function<void(Session)> rested)
{
    (new Conversation(invocation, id, after, decisions, std::move(rested)))->refresh();
}

Conversation::Conversation(Invocation& invocation, const SessionId& id, Cursor after, Decisions decisions,
                           std::function<void(Session)> rested)
    : QObject(&invocation),
      m_invocation(invocation),
      m_decisions(decisions == Decisions::Ask && !invocation.console().isInteractive() ? Decisions::Leave : decisions),
      m_rested(std::move(rested)),
      m_session{.id = id, .working = true},
      m_transcript(invocation, id, Transcript::Kind::Live, after, this)
{
    Connection& connection = invocation.connection();
    connect(&connection, &Connection::updated, this, &Conversation::noteUpdate);
    connect(&connection, &Connection::streamed, this, &Conversation::noteDeltas);
    connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (state == ConnectionState::Connected)
            refresh();
    });
    invocation.failOnEngineProblem();
    invocation.onInterrupt([this] { interrupt(); });
}

void Conversation::noteUpdate(const Update& update)
{
    bool isAffected = std::any_of(update.messages.begin(), update.messages.end(),
                                  [this](const Message& message) { return message.sessionId == m_session.id; });
    for (const Session& session : update.sessions) {
        if (session.id == m_session.id) {
            m_session = session;
            isAffected = true;
        }
    }
    if (isAffected)
        refresh();
}

void Conversation::noteDeltas(const std::vector<Delta>& deltas)
{
    for (const Delta& delta : deltas) {
        // Subagents write at the same time as each other, so their answers are shown only when whole.
        const auto author = std::ranges::find(m_session.members, delta.author, &Member::name);
        if (delta.sessionId == m_session.id && (author == m_session.members.end() || author->parent.isEmpty()))
            m_transcript.addToDraft(delta);
    }
    if (!m_busy)
        m_transcript.printDraft(m_session.offline);
}

// Reading what is stored, instead of printing updates, keeps the order right across a card and a reconnection.
void Conversation::refresh()
{
    m_outdated = std::exchange(m_busy, true);
    if (m_outdated)
        return;
    m_invocation.connection().query(GetSession{m_session.id}, this, [this](const Result<Session>& session) {
        if (!session)
            return refreshFailed(session.error());
        m_session = *session;
        m_transcript.nameAgents(m_session.members.size() > 1);
        m_transcript.catchUp([this](const Result<>& printed) { printed ? proceed() : refreshFailed(printed.error()); });
    });
}

void Conversation::refreshFailed(const Error& error)
{
    m_busy = false;
    if (m_invocation.connection().state() != ConnectionState::Reconnecting)
        m_invocation.fail(error);
}

void Conversation::proceed()
{
    m_busy = false;
    if (m_outdated)
        return refresh();
    if (m_session.working) {
        m_transcript.printDraft(m_session.offline);
        const QStringList tools = m_transcript.runningTools();
        return m_invocation.console().setProgress(tools.isEmpty() ? "Waiting for " + m_session.model
                                                                  : "Running " + tools.join(", "));
    }

    m_busy = true;
    m_transcript.abandonDraft();
    m_invocation.console().setProgress({});
    for (const ActionId& id : m_session.pendingActions) {
        if (m_presented.insert(id).second)
            return m_invocation.query(GetAction{id}, [this](const Action& action) { present(action); });
    }
    for (const Question& question : m_session.questions) {
        if (m_asked.insert(question.number).second) {
            return presentQuestion(m_invocation, m_session.id, question, m_decisions == Decisions::Ask, this, [this] {
                m_busy = false;
                refresh();
            });
        }
    }
    // Only now, since an agent may keep a note after it has heard of the rejection.
    if (const std::optional<Action> rejected = std::exchange(m_rejected, {})) {
        return offerKeptNotes(m_invocation, *rejected, [this] {
            m_busy = false;
            refresh();
        });
    }
    m_invocation.onInterrupt(nullptr);
    deleteLater();
    m_rested(m_session);
}

void Conversation::present(const Action& action)
{
    if (m_decisions == Decisions::Ask) {
        auto* review = new Review(m_invocation, action, this);
        connect(review, &Review::finished, this, [this, review](const Action& decided) {
            review->deleteLater();
            presented(decided);
        });
        return;
    }
    printCard(m_invocation, action, Detail::Brief, [this, action](bool isPartial) {
        if (m_decisions == Decisions::Leave) {
            printHowToDecide(m_invocation, action, isPartial);
            return presented(action);
        }
        approveAndWait(m_invocation, {action.id}, this, m_invocation.then<Action>([this](const Action& outcome) {
            printOutcome(m_invocation, outcome);
            presented(outcome);
        }));
    });
}

void Conversation::presented(const Action& action)
{
    if (isHeld(action.phase)) {
        const bool isPaused = m_session.status == SessionStatus::Paused;
        return m_invocation.fail({ErrorCode::Unavailable, outcomeText(m_invocation, action, isPaused)});
    }
    if (action.status == ActionStatus::Rejected)
        m_rejected = action;
    m_busy = false;
    refresh();
}

void Conversation::interrupt()
{
    m_busy = true;
    m_transcript.abandonDraft();
    const QString id = m_session.id.text;
    const auto leave = [this](const QString& state, const QString& command) {
        m_invocation.fail(
            {ErrorCode::Unavailable, QString("Interrupted. %1: %2").arg(state, m_invocation.commandLine(command))});
    };
    if (!m_session.working && !m_session.pendingActions.empty()) {
        const QString pending = m_session.pendingActions.front().text;
        return leave(pending + " still waits for a decision. To see it", "actions show " + pending);
    }
    if (!m_session.working && !m_session.questions.empty())
        return leave(id + " still waits for an answer. To see the question", "sessions show " + shellWord(id));
    if (!m_invocation.ownsEngine())
        return leave(id + " goes on in the running engine. To stop it", "sessions stop " + shellWord(id));
    // Left as it is, the session would go on unasked when the desktop or a server next opens the workspace.
    m_invocation.connection().send(PauseSession{m_session.id}, this, [leave, id](const Result<Session>& paused) {
        if (paused)
            leave(id + " is paused. To go on", "sessions resume " + shellWord(id));
        else
            leave("To see where " + id + " stands", "sessions show " + shellWord(id));
    });
}

void findTranscriptEnd(Invocation& invocation, const SessionId& id, std::function<void(Cursor)> next)
{
    if (id.isEmpty())
        return next({});
    invocation.query(ListMessages{.id = id, .order = Order::NewestFirst, .limit = 1},
                     [next = std::move(next)](const Page<Message>& page) {
                         next(page.items.empty() ? Cursor() : page.items.front().seq);
                     });
}

QString sessionTrouble(const Invocation& invocation, const Session& session)
{
    const QString reason = sentence(session.statusReason);
    const QString resume = invocation.commandLine("sessions resume " + shellWord(session.id.text));
    if (session.status == SessionStatus::Failed)
        return QString("%1\n%2 failed. To try again: %3").arg(reason, session.id.text, resume);
    if (session.overBudget) {
        return QString(
                   "%1\n%2 is paused. To go on, add a higher --max-tokens, --max-cost or --max-calls, or none, to: %3")
            .arg(reason, session.id.text, invocation.commandLine("sessions budget " + shellWord(session.id.text)));
    }
    if (session.status == SessionStatus::Paused)
        return QString("%1\n%2 is paused. To go on: %3").arg(reason, session.id.text, resume);
    if (session.status == SessionStatus::Stopped)
        return QString("%1 was stopped. %2").arg(session.id.text, reason);
    if (session.status != SessionStatus::Running || !session.pendingActions.empty() || !session.questions.empty())
        return {};
    const auto paused =
        std::ranges::find_if(session.members, [](const Member& agent) { return agent.paused && !agent.endedAt; });
    if (paused != session.members.end())
        return QString("%1 waits for %2, which is paused. To go on: %3 --agent %4")
            .arg(session.id.text, paused->name, resume, shellWord(paused->name));
    if (!session.crew || !session.crew->external) {
        return QString("%1 waits for an action that is held or unresolved. To find it: %2")
            .arg(session.id.text, invocation.commandLine("actions list --status approved,executing,unknown"));
    }
    return {};
}

void noteSessionTrouble(Invocation& invocation, const Session& session)
{
    if (const QString trouble = sessionTrouble(invocation, session); !trouble.isEmpty())
        invocation.console().note(trouble, Style::Attention);
}

void finishWithSession(Invocation& invocation, const Session& session)
{
    const QString trouble = sessionTrouble(invocation, session);
    if (!trouble.isEmpty()) {
        invocation.console().note("belay: " + trouble, Style::Danger);
    } else if (const Lines moves = nextMovesInGame(invocation, session); !moves.empty()) {
        invocation.console().separate();
        invocation.console().printLines(moves);
    } else if (session.status == SessionStatus::Completed && invocation.console().isLive()) {
        invocation.console().separate();
        invocation.console().print(
            Line("To follow up: " + invocation.commandLine("ask --session " + shellWord(session.id.text)) + " PROMPT",
                 Style::Muted));
    }
    invocation.finish(encode(session), trouble.isEmpty() ? ExitStatus::Done : ExitStatus::Failed);
}

} // namespace belay
