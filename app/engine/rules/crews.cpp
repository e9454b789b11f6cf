#include "app/engine/rules/crews.h"

#include "app/engine/rules/sessions.h"
#include "app/engine/rules/settle.h"
#include "models/base/codec.h"

namespace belay::rules {
namespace {

constexpr int defaultRounds = 10;
constexpr Milliseconds gapBetweenSpeeches(500);

std::vector<const Agent*> crewOf(const Draft& draft, const Session& session)
{
    std::vector<const Agent*> members;
    for (const QString& name : session.agents)
        members.push_back(draft.find(agentIdOf(session.id, name)));
    return members;
}

} // namespace

Result<std::optional<Crew>> crewFor(const StartSession& command)
{
    if (command.agents.size() < 2 && !command.rounds && !asksForGame(command) && !command.external)
        return std::optional<Crew>();
    if (command.agents.isEmpty())
        return Error{ErrorCode::Invalid, "\"agents\" must name the crew's members."};
    const int rounds = command.rounds.value_or(defaultRounds);
    if (rounds < 1 || rounds > maxRounds)
        return Error{ErrorCode::Invalid, QString("\"rounds\" must be from 1 to %1.").arg(maxRounds)};
    return std::optional(Crew{.rounds = rounds, .external = command.external});
}

void passTheFloor(Draft& draft, Session& session)
{
    Crew& crew = *session.crew;
    const std::vector<const Agent*> members = crewOf(draft, session);
    if (crew.external || std::ranges::any_of(members, &Agent::isBusy))
        return;
    const auto canSpeak = [](const Agent* agent) { return !agent->paused && !agent->endedAt; };
    const auto isForAll = [](const Queued& queued) { return queued.origin == Origin::Operator; };
    // What an operator says to the crew is always heard, if need be in a round of its own.
    const bool mustHear = std::ranges::any_of(members.front()->inbox, isForAll);
    if (!hasSpeechesLeft(session) && mustHear)
        ++crew.rounds;
    if (hasSpeechesLeft(session) && crew.nextSpeechAt && draft.now() < *crew.nextSpeechAt)
        return;
    crew.nextSpeechAt.reset();

    while (hasSpeechesLeft(session) && std::ranges::any_of(members, canSpeak)) {
        const Agent* next = members.at(static_cast<std::size_t>(crew.speeches++) % members.size());
        if (canSpeak(next)) {
            Agent& speaker = draft.edit(next->id);
            speaker.owesReply = true;
            speaker.modelCalls = 0;
            return;
        }
        if (!hasSpeechesLeft(session) && mustHear)
            ++crew.rounds;
    }
}

void endSpeech(Draft& draft, Session& session, Agent& speaker)
{
    session.crew->nextSpeechAt = draft.now() + gapBetweenSpeeches;
    noteSpeechInGame(draft, session, speaker);
}

bool hasSpeechesLeft(const Session& session)
{
    return session.crew
        && (session.crew->external || session.crew->speeches < session.crew->rounds * session.agents.size());
}

Result<Subject> handle(Draft& draft, const TakeTurn& command)
{
    const auto found = sessionToEdit(draft, command.id);
    if (!found)
        return found.error();
    Session& session = **found;
    if (!session.crew || !session.crew->external)
        return Error{ErrorCode::Conflict, QString("Belay runs the agents of session %1 itself.").arg(session.id.text)};
    const auto asking = agentToEdit(draft, session, command.agent);
    if (!asking)
        return asking.error();
    if (command.turn < 0)
        return Error{ErrorCode::Invalid, "\"turn\" must not be negative."};

    Agent& agent = **asking;
    TurnGrant grant{.paused = session.status != SessionStatus::Running || agent.paused || agent.endedAt};
    if (grant.paused)
        return Subject(encode(grant));
    session.currentTurn = command.turn;
    agent.turn = std::max(command.turn, 1); // A message's turn 0 means that it is still queued.
    const auto next = std::ranges::find(agent.inbox, Origin::Command, &Queued::origin);
    if (next != agent.inbox.end()) {
        grant.command = next->seq;
        deliver(draft, agent, *next);
        agent.inbox.erase(next);
    }
    return Subject(encode(grant));
}

} // namespace belay::rules
