#include "app/engine/rules/guests.h"

#include "app/engine/rules/guest_calls.h"
#include "app/engine/rules/needs.h"
#include "app/engine/rules/standing.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

constexpr std::chrono::minutes guestSilence{30};
constexpr auto guestIdPrefix = "gst_";

Agent& addGuestAgent(Draft& draft, Session& session, const QString& name, const Agent* parent)
{
    const AgentId id = agentIdOf(session.id, name);
    session.members.push_back({.name = name});
    return draft.records().agents[id] = {.id = id,
                                         .number = draft.context().nextNumber(),
                                         .sessionId = session.id,
                                         .name = name,
                                         .kind = nameOf(session.guest->kind),
                                         .parent = parent ? parent->id : AgentId(),
                                         .path = parent ? parent->path + QStringList{name} : QStringList{name},
                                         .turn = 1,
                                         .presence = Presence::Idle};
}

void startGuestSession(Draft& draft, const SessionId& id, GuestKind kind)
{
    // What a guest calls itself stays out of its agent's name, which is an actor in the audit.
    const QString name = nameOf(kind) + ':' + QString(draft.actor()).replace('/', '_');
    Session& session = draft.records().sessions[id] = {.id = id,
                                                       .number = draft.context().nextNumber(),
                                                       .title = name,
                                                       .agents = {name},
                                                       .guest = Guest{kind, draft.actor()},
                                                       .createdAt = draft.now(),
                                                       .startedBy = draft.person().name};
    addGuestAgent(draft, session, name, nullptr);
}

Agent& guestSubagent(Draft& draft, Session& session, Agent& main, const QString& given)
{
    static const QRegularExpression unfit(R"([^\p{L}\p{N}_.@-])");
    if (given.isEmpty() || session.guest->kind == GuestKind::Mcp)
        return main;
    const QString name = startOf(given, 64).replace(unfit, "-");
    if (const AgentId id = agentIdOf(session.id, name); draft.find(id))
        return draft.edit(id);
    return std::ssize(session.members) < maxAgentsPerSession ? addGuestAgent(draft, session, name, &main) : main;
}

/// Whether the call is pointless once its guest has left. A coding agent will neither take a decision nor report an
/// outcome. An MCP client may come back for its cards, and for what it was told is pending.
bool endsWithGuest(Draft& draft, const Agent& agent, const OpenCall& open)
{
    if (!open.actionId.isEmpty())
        return isDelegated(draft, open);
    return (open.question || draft.records().isPaused(agent)) && !isClaimed(agent, open.call.id);
}

void seeOff(Draft& draft, Agent& agent)
{
    agent.presence = Presence::Gone;
    for (const OpenCall& open : std::vector(agent.calls)) {
        if (endsWithGuest(draft, agent, open))
            cancelCall(draft, agent, open, "Its agent has ended.");
    }
    if (!agent.parent.isEmpty() && !agent.endedAt)
        agent.endedAt = draft.now();
}

void seeAllOff(Draft& draft, const Session& session)
{
    for (const AgentId& id : agentsOf(session)) {
        if (draft.find(id)->presence != Presence::Gone)
            seeOff(draft, draft.edit(id));
    }
    dropAllowancesOf(draft, session.id);
}

} // namespace

SessionId sessionOfGuest(const QString& owner, const GuestName& guest)
{
    return {guestIdPrefix + digestOf(toBytes(Json::array({owner, nameOf(guest.kind), guest.key}))).left(20)};
}

std::vector<SessionId> guestSessionsOf(const State& state, const QString& owner)
{
    std::vector<SessionId> ids = state.sessionIds(guestIdPrefix);
    std::erase_if(ids, [&](const SessionId& id) {
        const std::optional<Guest>& guest = state.find(id)->guest;
        return !guest || guest->owner != owner;
    });
    return ids;
}

QStringList toolsForMcpClients()
{
    return {"describe_ontology", "find",           "query_objects", "get_object",      "run_sql",
            "list_actions",      "propose_action", "get_action",    "withdraw_action", "comment_action",
            "publish_dashboard", "call_tower",     "*__*"};
}

Result<Agent*> receiveGuest(Draft& draft, const GuestName& guest)
{
    const SessionId id = sessionOfGuest(draft.actor(), guest);
    if (!draft.find(id))
        startGuestSession(draft, id, guest.kind);
    Session& session = draft.edit(id);
    if (!session.guest)
        return Error{ErrorCode::Conflict, QString("Another session has the id %1.").arg(id.text)};
    session.guest->lastSeen = draft.now();
    noteAsker(draft, session);
    if (!guest.title.trimmed().isEmpty())
        session.title = shortened(startOf(guest.title, 1000).simplified(), 80);

    Agent& main = draft.edit(agentIdOf(id, session.agents.front()));
    if (session.status == SessionStatus::Idle || session.status == SessionStatus::Completed) {
        session.status = SessionStatus::Running;
        draft.log(main, EventType::SessionStarted, Severity::Info, main.name + " has connected");
    }
    Agent& agent = guestSubagent(draft, session, main, guest.subagent);
    for (Agent* present : {&main, &agent}) {
        if (present->presence == Presence::Gone)
            present->presence = Presence::Idle;
    }
    if (!agent.stopped)
        agent.endedAt.reset();
    return &agent;
}

Result<Subject> handle(Draft& draft, const VisitGuest& command)
{
    const Session* known = draft.find(sessionOfGuest(draft.actor(), command.guest));
    // A coding agent's hook may give it a session already, so as an MCP client it gets one only by a call.
    const bool mayHaveHook = command.guest.kind == GuestKind::Mcp
        && QStringList{"claude-code", "codex-mcp-client"}.contains(command.guest.key);
    if ((command.presence == Presence::Gone || mayHaveHook) && !(known && isActive(*known)))
        return Subject(Json::object());
    const Result<Agent*> received = receiveGuest(draft, command.guest);
    if (!received)
        return received.error();
    Agent& agent = **received;
    takeReports(draft, agent, command);
    if (command.prompted)
        agent.setbacks.clear();
    if (command.presence != Presence::Gone)
        agent.presence = command.presence;
    else if (command.guest.subagent.isEmpty())
        seeAllOff(draft, *draft.find(agent.sessionId));
    else if (!agent.parent.isEmpty())
        seeOff(draft, agent);
    return Subject(Json::object());
}

void dismissGuestsOf(Draft& draft, const QString& owner)
{
    for (const SessionId& id : guestSessionsOf(draft.records(), owner)) {
        const Session& session = *draft.find(id);
        for (const AgentId& member : agentsOf(session)) {
            Agent& agent = draft.edit(member);
            for (const OpenCall& open : std::vector(agent.calls))
                cancelCall(draft, agent, open, "Its client's token was revoked.");
            agent.claims.clear();
        }
        seeAllOff(draft, session);
    }
}

bool settleGuest(Draft& draft, Session& session)
{
    const std::vector<AgentId> agents = agentsOf(session);
    session.guest->leavesAt.reset();
    if (session.status != SessionStatus::Running
        || std::ranges::any_of(agents, [&draft](const AgentId& id) { return !draft.find(id)->calls.empty(); }))
        return false;
    const Timestamp leavesAt = session.guest->lastSeen + guestSilence;
    if (draft.find(agents.front())->presence != Presence::Gone && draft.now() < leavesAt) {
        session.guest->leavesAt = leavesAt;
        return false;
    }
    seeAllOff(draft, session);
    draft.edit(agents.front()).setbacks.clear();
    return true;
}

} // namespace belay::rules
