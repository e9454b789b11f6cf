#include "app/engine/rules/guest_calls.h"

#include "app/engine/rules/calls.h"
#include "app/engine/rules/guests.h"
#include "app/engine/rules/outcomes.h"
#include "app/engine/rules/standing.h"
#include "app/engine/rules/verdicts.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QRegularExpression>

namespace belay::rules {
namespace {

constexpr std::chrono::hours claimLifetime{24};
constexpr std::chrono::minutes claimLifetimeOnceRead{1};
constexpr std::chrono::minutes announcementLifetime{10};
constexpr auto protectionRule = "protect-belay";
constexpr std::size_t maxClaims = 1'000;
static_assert(maxClaims > maxOpenCalls, "A full list of claims must hold one of a call that has ended.");

Subject ticketFor(const Agent& agent, const QString& callId)
{
    return encode(CallTicket{agent.sessionId, callId});
}

Result<> checkCall(const Setup& setup, const CallTool& command)
{
    static const QRegularExpression name(R"(\A[\w.:-]{1,200}\z)");
    if (!name.match(command.tool).hasMatch()
        || (command.guest.kind == GuestKind::Mcp
            && !grants(toolsForMcpClients(), setup.speltOut({.name = command.tool}).name)))
        return Error{ErrorCode::NotFound,
                     QString("There is no tool \"%1\".").arg(revealInvisible(shortened(command.tool, 128)))};
    if (!command.arguments.is_object())
        return Error{ErrorCode::Invalid, "\"arguments\" must be an object."};
    return Done{};
}

/// A client that has read a result through `get_action` needs its claim only for a retry that is on its way.
void ageClaims(Draft& draft, Agent& agent, const CallTool& command)
{
    std::erase_if(agent.claims, [&draft](const Claim& claim) { return claim.until && draft.now() >= *claim.until; });
    if (command.tool != "get_action")
        return;
    for (Claim& claim : agent.claims) {
        if (claim.until && claim.actionId.text == stringIn(member(command.arguments, "id")))
            claim.until = std::min<Timestamp>(*claim.until, draft.now() + claimLifetimeOnceRead);
    }
}

Proposal delegatedProposal(const CallTool& command)
{
    QStringList remarks;
    for (const QString& remark : command.remarks.mid(0, 20))
        remarks << shortened(remark, 500);
    return {.action = command.tool,
            .source = nameOf(command.guest.kind),
            .params = command.arguments,
            .guarantee = Guarantee::AtMostOnce,
            .preview = {.changes = command.changes},
            .kind = ActionKind::Delegated,
            .summary = shortened(startOf(command.summary, 1000).simplified(), 200),
            .remarks = remarks,
            .needsPerson = command.handling == Handling::ByPerson};
}

QString digestOfCall(const QString& tool, const Json& arguments)
{
    return digestOf(toBytes(Json::array({tool, arguments})));
}

/// A claim with no call yet, by which a call that the agent's hook has let through finds the agent again.
QString announcementOf(const QString& tool, const Json& arguments)
{
    return "next " + digestOfCall(tool, arguments);
}

void announceCall(Draft& draft, const Agent& agent, const CallTool& command)
{
    std::vector<Claim>& claims = draft.edit(agentsOf(*draft.find(agent.sessionId)).front()).claims;
    if (claims.size() < maxClaims) {
        claims.push_back({.digest = announcementOf(command.tool.section("__", 2), command.arguments),
                          .until = draft.now() + announcementLifetime});
    }
}

/// The sender's coding agent whose hook announced this MCP call, if there is one.
Agent* announcerOf(Draft& draft, const CallTool& command)
{
    if (command.guest.kind != GuestKind::Mcp)
        return nullptr;
    const QString announcement = announcementOf(command.tool, command.arguments);
    const auto fits = [&](const Claim& claim) { return claim.digest == announcement && draft.now() < claim.until; };
    for (const SessionId& id : guestSessionsOf(draft.records(), draft.actor())) {
        const Session& session = *draft.find(id);
        const AgentId main = agentIdOf(id, session.agents.front());
        if (session.guest->kind == GuestKind::Mcp || !isActive(session)
            || std::ranges::none_of(draft.find(main)->claims, fits))
            continue;
        Agent& agent = draft.edit(main);
        agent.claims.erase(std::ranges::find_if(agent.claims, fits));
        return &agent;
    }
    return nullptr;
}

/// Answers a call that needs no card, and says whether it did.
bool answerAtOnce(Draft& draft, Agent& agent, const ToolCall& call, const CallTool& command)
{
    if (command.handling == Handling::Usual || command.handling == Handling::ByPerson)
        return false;
    const Party party = partyOf(draft.records(), agent);
    if (command.handling == Handling::Refused) {
        logDenial(draft, {.name = protectionRule}, party, call.name);
        answerCall(draft, agent, call.id, shortened(command.remarks.join(' '), 1'000), "denied").isError = true;
        return true;
    }
    const bool isForwarded = command.handling == Handling::Forwarded;
    if (isForwarded) {
        const ToolCall own = draft.context().setup.speltOut({call.id, call.name.section("__", 2), call.arguments});
        if (!grants(toolsForMcpClients(), own.name))
            return false;
        // A rule on the agent's name for `propose_action` binds an action's own tool too.
        const QString meant = call.name.section("__", 0, 1) + "__" + own.name;
        if (const Rule* rule = ruleFor(draft, {party, meant, own.arguments});
            meant != call.name && rule && rule->decision == Verdict::Deny) {
            logDenial(draft, *rule, party, call.name);
            answerCall(draft, agent, call.id, deniedBy(*rule).message, "denied").isError = true;
            return true;
        }
    }
    if (const Rule* rule = ruleFor(draft, {party, call.name, call.arguments});
        rule && rule->decision >= (isForwarded ? Verdict::Deny : Verdict::Ask))
        return false;
    if (isForwarded)
        announceCall(draft, agent, command);
    else
        draft.log(agent, EventType::ToolCalled, Severity::Info, call.name).details = {{"tool", call.name},
                                                                                      {"ok", true}};
    answerCall(draft, agent, call.id,
               isForwarded ? "Belay's MCP server judges this call." : "It acts only inside its agent.", "passed");
    return true;
}

void openDelegatedCall(Draft& draft, Agent& agent, const ToolCall& call, const CallTool& command)
{
    agent.presence = Presence::Working;
    agent.calls.push_back({.call = call, .guestKey = startOf(command.callKey, 200)});
    if (answerAtOnce(draft, agent, call, command))
        return;
    Action* action = proposeForCall(draft, agent, call.id, delegatedProposal(command), {});
    if (action && action->status == ActionStatus::Proposed && command.patience)
        action->expiresAt =
            draft.now() + std::clamp<Milliseconds>(*command.patience, {}, action->expiresAt - draft.now());
}

/// The session's first open call that fits, with its agent.
std::pair<Agent*, OpenCall*> guestCallWhere(Draft& draft, const Session& session,
                                            const std::function<bool(const OpenCall&)>& fits)
{
    for (const AgentId& id : agentsOf(session)) {
        if (std::ranges::any_of(draft.find(id)->calls, fits)) {
            Agent& agent = draft.edit(id);
            return {&agent, &*std::ranges::find_if(agent.calls, fits)};
        }
    }
    return {};
}

void takeReport(Draft& draft, ActionRecord& record, const ReportCall& report)
{
    if (record.action.phase != Phase::HandedOver) {
        return withdraw(draft, record,
                        report.ok ? "Its agent ran it without waiting for a decision. Check how its hook is set up."
                                  : "Its agent went on without waiting for a decision.");
    }
    const QString note = shortened(report.note, 300);
    concludeCall(draft, record, {report.output, note.isEmpty() ? "as its agent reports" : note, !report.ok});
    if (!note.isEmpty())
        record.action.note = note;
}

} // namespace

Result<Subject> handle(Draft& draft, const CallTool& command)
{
    if (const auto valid = checkCall(draft.context().setup, command); !valid)
        return valid.error();
    // The rules of its last valid version may be just what the user was changing.
    if (const auto problem = draft.context().setup.problem())
        return *problem;
    Agent* announcer = announcerOf(draft, command);
    const Result<Agent*> received = announcer ? announcer : receiveGuest(draft, command.guest);
    if (!received)
        return received.error();
    Agent& agent = **received;
    if (agent.stopped)
        return Error{ErrorCode::Refused, "An operator has stopped this subagent."};
    if (draft.find(agent.sessionId)->status == SessionStatus::Stopped) {
        return Error{ErrorCode::Refused,
                     QString("An operator has stopped this agent. Ask them to resume the session %1.")
                         .arg(agent.sessionId.text)};
    }

    const QString digest = digestOfCall(command.tool, command.arguments);
    ageClaims(draft, agent, command);
    if (const auto claim = std::ranges::find(agent.claims, digest, &Claim::digest); claim != agent.claims.end())
        return ticketFor(agent, claim->callId);
    if (std::ssize(agent.calls) >= maxOpenCalls)
        return Error{ErrorCode::LimitExceeded, QString("At most %1 calls may be open at once.").arg(maxOpenCalls)};

    // Its id is its message's number, from which the store finds its result.
    Message& message = draft.write(agent, MessageRole::Assistant, {});
    const ToolCall call{QString::number(message.seq), command.tool, command.arguments};
    message.toolCalls = {call};
    if (command.guest.kind == GuestKind::Mcp) {
        agent.tools = toolsForMcpClients();
        openCall(draft, agent, {.call = call, .guestKey = digest});
    } else {
        openDelegatedCall(draft, agent, call, command);
    }
    return ticketFor(agent, call.id);
}

Result<Subject> handle(Draft& draft, const ReleaseCall& command)
{
    const Session* session = draft.find(command.id);
    if (!session || !session->guest || session->guest->owner != draft.actor())
        return noSuch(command.id);
    const auto [agent, open] =
        guestCallWhere(draft, *session, [&command](const OpenCall& each) { return each.call.id == command.call; });
    if (command.how == Release::Pending) {
        if (!open)
            return Error{ErrorCode::Conflict, "The call has ended."};
        claimResult(*agent, *open);
        return Subject(Json::object());
    }
    if (open && command.how == Release::Cancelled)
        cancelCall(draft, *agent, *open, command.note);
    std::erase_if(draft.edit(agentsOf(*session).front()).claims,
                  [&command](const Claim& claim) { return claim.callId == command.call; });
    return Subject(Json::object());
}

Result<Subject> handle(Draft& draft, const ReportCall& command)
{
    const Session* session = draft.find(sessionOfGuest(draft.actor(), command.guest));
    if (!session || !session->guest || command.guest.kind == GuestKind::Mcp)
        return Subject(Json::object());
    const QString key = startOf(command.callKey, 200);
    const auto isReported = [&](const OpenCall& each) { return each.guestKey == key && isDelegated(draft, each); };
    const OpenCall* open = guestCallWhere(draft, *session, isReported).second;
    if (!open)
        return Subject(Json::object());

    draft.edit(session->id).guest->lastSeen = draft.now();
    takeReport(draft, draft.edit(open->actionId), command);
    return Subject(Json::object());
}

bool isDelegated(Draft& draft, const OpenCall& open)
{
    return !open.actionId.isEmpty() && traitsOf(draft.find(open.actionId)->action.kind).runsAtItsAgent;
}

void takeReports(Draft& draft, Agent& agent, const VisitGuest& visit)
{
    for (const OpenCall& open : std::vector(agent.calls)) {
        if (!isDelegated(draft, open))
            continue;
        auto report = std::ranges::find(visit.reports, open.guestKey, &ReportCall::callKey);
        if (report == visit.reports.end() && draft.find(open.actionId)->action.phase == Phase::HandedOver)
            report = std::ranges::find(visit.reports, "every " + open.call.name, &ReportCall::callKey);
        if (report != visit.reports.end())
            takeReport(draft, draft.edit(open.actionId), *report);
        else if (visit.endsTurn)
            cancelCall(draft, agent, open, "Its agent's turn has ended.");
    }
}

void cancelCall(Draft& draft, Agent& agent, const OpenCall& open, const QString& note)
{
    const QString why = note.trimmed().isEmpty() ? "Its client cancelled the call." : shortened(note, 200);
    if (open.actionId.isEmpty())
        answerCall(draft, agent, open.call.id, why, "cancelled").isError = true;
    else
        callOff(draft, draft.edit(open.actionId), why);
}

bool isClaimed(const Agent& agent, const QString& callId)
{
    return std::ranges::find(agent.claims, callId, &Claim::callId) != agent.claims.end();
}

void claimResult(Agent& agent, const OpenCall& open)
{
    if (const auto known = std::ranges::find(agent.claims, open.call.id, &Claim::callId); known != agent.claims.end()) {
        known->actionId = open.actionId;
        return;
    }
    if (agent.claims.size() >= maxClaims)
        agent.claims.erase(
            std::ranges::find_if(agent.claims, [](const Claim& claim) { return claim.until.has_value(); }));
    agent.claims.push_back({open.guestKey, open.call.id, open.actionId});
}

void startClaimClock(Agent& agent, const QString& callId, Timestamp now)
{
    if (const auto claim = std::ranges::find(agent.claims, callId, &Claim::callId); claim != agent.claims.end())
        claim->until = now + claimLifetime;
}

} // namespace belay::rules
