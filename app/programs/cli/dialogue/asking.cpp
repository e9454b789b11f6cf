#include "app/programs/cli/dialogue/asking.h"

#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/text/discussion_text.h"
#include "models/presentation/card_wording.h"
#include "models/presentation/discussion_wording.h"

namespace belay {
namespace {

/// Looks at the card and its session again after each change to them. It deletes itself after calling `done`.
class AnswerWait : public QObject
{
public:
    AnswerWait(Invocation& invocation, const Action& asked, QObject* parent, Callback<Action> done)
        : QObject(parent),
          m_invocation(invocation),
          m_card(asked),
          m_question(asked.comments.back().number),
          m_done(std::move(done))
    {
        Connection& connection = invocation.connection();
        connect(&connection, &Connection::updated, this, [this](const Update& update) {
            if (std::ranges::find(update.sessions, m_card.sessionId, &Session::id) != update.sessions.end())
                look();
        });
        connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
            if (state == ConnectionState::Connected)
                look();
        });
        invocation.failOnEngineProblem();
        invocation.console().setProgress("Waiting for " + asked.proposedBy);
    }

    /// The session is read first, so that an agent that has come to rest has its answer on the card.
    void look()
    {
        if (m_card.sessionId.isEmpty() || !m_card.guestOwner.isEmpty())
            return finish({});
        m_invocation.connection().query(GetSession{m_card.sessionId}, this, [this](const Result<Session>& session) {
            if (session)
                readCard(*session);
            else if (session.error().code != ErrorCode::Disconnected)
                end(session.error());
        });
    }

private:
    void readCard(const Session& session)
    {
        m_invocation.connection().query(GetAction{m_card.id}, this, [this, session](const Result<Action>& card) {
            if (!card)
                return card.error().code == ErrorCode::Disconnected ? void() : end(card);
            m_card = *card;
            if (!card->replacedBy.isEmpty()) {
                m_card.id = card->replacedBy;
                return readCard(session);
            }
            // In a running engine, the session's other agents may work on for long after this one has answered.
            const bool isAnswered =
                m_card.status == ActionStatus::Proposed && !awaitsAnswer(m_card)
                && std::ranges::any_of(session.members, [this](const Member& member) {
                       return member.name == m_card.proposedBy.section('/', -1) && member.state == WorkState::Waiting;
                   });
            if (!session.working || (isAnswered && session.members.size() > 1 && !m_invocation.ownsEngine()))
                finish(session);
        });
    }

    void finish(const Session& session)
    {
        if (!m_done)
            return;
        Console& console = m_invocation.console();
        console.setProgress({});
        std::vector<Comment> answers = m_card.comments;
        std::erase_if(answers, [this](const Comment& comment) { return comment.number <= m_question; });
        console.printLines(commentLines(answers, console.width()));
        if (m_card.status != ActionStatus::Proposed) {
            console.printLines(paragraph(CardWording::news(m_card), Style::Attention));
        } else if (session.id.isEmpty()) {
            console.print(QString("Your question is on %1. %2 finds it when it next looks at its card.")
                              .arg(m_card.id.text, m_card.proposedBy));
        } else if (awaitsAnswer(m_card)) {
            const QString why = sessionTrouble(m_invocation, session);
            console.printLines(
                paragraph(QString(DiscussionWording::pending(m_card) + ' ' + why).trimmed(), Style::Attention));
        }
        end(m_card);
    }

    void end(const Result<Action>& result)
    {
        deleteLater();
        if (m_done)
            std::exchange(m_done, {})(result);
    }

    Invocation& m_invocation;
    Action m_card;
    qint64 m_question;
    Callback<Action> m_done;
};

} // namespace

void askAboutCard(Invocation& invocation, const ActionId& id, const QString& question, QObject* context,
                  const Callback<Action>& done)
{
    invocation.connection().send(CommentOnAction{id, question, true}, context,
                                 [&invocation, context, done](const Result<Action>& asked) {
                                     if (!asked)
                                         return done(asked);
                                     (new AnswerWait(invocation, *asked, context, done))->look();
                                 });
}

void offerKeptNotes(Invocation& invocation, const Action& action, const std::function<void()>& done)
{
    if (action.status != ActionStatus::Rejected || action.sessionId.isEmpty() || invocation.wantsJson())
        return done();
    invocation.connection().query(TraceAction{action.id}, &invocation, [&invocation, done](const Result<Trace>& trace) {
        // Not every role that sees a card may read its session.
        if (trace)
            invocation.console().printLines(keptNoteLines(invocation, trace->kept));
        done();
    });
}

} // namespace belay
