#include "app/programs/cli/dialogue/several_cards.h"

#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/text/card.h"

namespace belay {
namespace {

class SeveralCards : public QObject
{
public:
    SeveralCards(Invocation& invocation, JointDecision decision)
        : QObject(&invocation), m_invocation(invocation), m_decision(std::move(decision))
    { }

    /// Looks each one up first, so that a mistyped id decides nothing.
    void prepare(QStringList ids)
    {
        if (ids.isEmpty())
            return decide();
        const ActionId id{ids.takeFirst()};
        m_invocation.query(GetAction{id}, [this, ids](const Action& action) {
            m_ids.push_back(action.id);
            findTranscriptEnd(m_invocation, action.sessionId, [this, ids, session = action.sessionId](Cursor end) {
                if (!session.isEmpty() && m_invocation.ownsEngine())
                    m_transcriptEnds.emplace(session, end);
                prepare(ids);
            });
        });
    }

private:
    void decide()
    {
        m_invocation.onInterrupt([this] {
            m_invocation.fail({ErrorCode::Unavailable,
                               "Interrupted. One more change may still be made. To see: "
                                   + m_invocation.commandLine("actions list")});
        });
        decideTogether(m_invocation.connection(), m_ids, m_decision, this,
                       [this](std::size_t place, const Result<Action>& outcome) {
                           report(m_ids[place], outcome);
                           if (place + 1 == m_ids.size())
                               letAgentsGoOn();
                       });
    }

    void report(const ActionId& id, const Result<Action>& outcome)
    {
        Json result = {{"id", id.text}, {"action", outcome ? encode(*outcome) : Json()}, {"error", nullptr}};
        if (outcome)
            m_invocation.failOnEngineProblem();
        if (wentAsMeant(m_decision, outcome)) {
            printOutcome(m_invocation, *outcome);
        } else {
            const Error error =
                outcome ? Error{ErrorCode::Conflict, outcomeText(m_invocation, *outcome)} : outcome.error();
            m_invocation.console().note("belay: " + error.message, Style::Danger);
            result["error"] = encode(error);
            m_status = ExitStatus::Failed;
        }
        m_results.push_back(std::move(result));
    }

    /// No other process would run the agents that waited for these decisions.
    void letAgentsGoOn()
    {
        if (m_transcriptEnds.empty())
            return m_invocation.finish({{"results", m_results}}, m_status);
        const auto next = m_transcriptEnds.extract(m_transcriptEnds.begin());
        Conversation::follow(m_invocation, next.key(), next.mapped(), Decisions::Leave, [this](const Session& session) {
            noteSessionTrouble(m_invocation, session);
            letAgentsGoOn();
        });
    }

    Invocation& m_invocation;
    JointDecision m_decision;
    std::vector<ActionId> m_ids;
    std::map<SessionId, Cursor> m_transcriptEnds;
    Json m_results = Json::array();
    ExitStatus m_status = ExitStatus::Done;
};

} // namespace

QStringList namedActions(const Invocation& invocation)
{
    return invocation.arguments().operands.front().simplified().split(' ');
}

void decideSeveral(Invocation& invocation, const JointDecision& decision)
{
    QStringList ids = namedActions(invocation);
    ids.removeDuplicates();
    if (invocation.openConnection())
        (new SeveralCards(invocation, decision))->prepare(ids);
}

} // namespace belay
