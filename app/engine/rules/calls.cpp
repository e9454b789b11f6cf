#include "app/engine/rules/calls.h"

#include "app/engine/rules/control.h"
#include "app/engine/rules/coordination.h"
#include "app/engine/rules/dashboards.h"
#include "app/engine/rules/duplicates.h"
#include "app/engine/rules/guest_calls.h"
#include "app/engine/rules/own_cards.h"
#include "app/engine/rules/previews.h"
#include "app/engine/rules/proposals.h"
#include "app/engine/rules/reports.h"
#include "app/engine/rules/standing.h"
#include "app/engine/rules/undo.h"
#include "app/engine/rules/verdicts.h"
#include "app/engine/rules/waiting.h"
#include "models/base/digest.h"
#include "models/base/text.h"
#include "models/protocol/coordination_tools.h"

namespace belay::rules {
namespace {

constexpr int setbacksBeforePause = 3;
constexpr std::size_t maxSetbacks = 200;

auto findCall(auto& calls, const QString& callId)
{
    return std::ranges::find(calls, callId, [](const OpenCall& open) { return open.call.id; });
}

Agent* agentCalling(Draft& draft, const TurnId& id, const QString& callId)
{
    const Agent* agent = draft.find(id.agent);
    if (!agent || agent->turn != id.turn)
        return nullptr;
    const auto open = findCall(agent->calls, callId);
    return open != agent->calls.end() && !open->isWaiting() ? &draft.edit(id.agent) : nullptr;
}

void logCall(Draft& draft, const Agent& agent, const QString& tool, const Result<ToolOutput>& output,
             Milliseconds duration)
{
    // An error's text stays in the transcript, which can be erased: it may quote data.
    const QString name = shortened(tool, 128);
    draft
        .log(agent, EventType::ToolCalled, output ? Severity::Info : Severity::Attention,
             output ? name + ": " + output->summary : name + " failed")
        .details = {{"tool", name}, {"ok", output.ok()}, {"duration_ms", duration.count()}};
}

void failCall(Draft& draft, Agent& agent, const QString& callId, const Error& error, Milliseconds duration = {})
{
    const ToolCall call = findCall(agent.calls, callId)->call;
    logCall(draft, agent, call.name, error, duration);
    Message& result = answerCall(draft, agent, callId, error.message, shortened(error.message.simplified(), 200));
    result.isError = true;
    result.duration = duration;

    const QString digest = digestOf(toBytes(Json::array({call.name, call.arguments, error.message})));
    // A guest's loops cost nothing here, and its session may last for days.
    if (!agent.isGuest() && noteSetback(agent, digest, {}).times >= setbacksBeforePause) {
        pauseBecause(
            draft, agent.sessionId,
            QString("%1 is looping: the same call to %2 keeps failing in the same way. Send it a hint, then resume.")
                .arg(agent.name, shortened(call.name, 128)));
    }
}

std::optional<Error> reasonNotToRun(const Agent& agent, const ToolCall& call)
{
    if (!call.problem.isEmpty())
        return Error{ErrorCode::Invalid, call.problem};
    if (!grants(agent.tools, call.name)) {
        return Error{ErrorCode::Forbidden,
                     QString("Refused: you were not given the tool \"%1\". Your tools are %2.")
                         .arg(shortened(call.name, 128), agent.tools.join(", "))};
    }
    if (std::ssize(agent.calls) > maxOpenCalls)
        return Error{ErrorCode::LimitExceeded, QString("Not run: a turn may hold at most %1 calls.").arg(maxOpenCalls)};
    return std::nullopt;
}

/// The rules saw a read's path as the model typed it. This shows them each file that it really read.
Result<> checkFilesRead(Draft& draft, const Agent& agent, const QString& tool, const QStringList& files)
{
    const auto guardsPath = [](const Rule* rule) {
        return rule && rule->decision != Verdict::Allow && rule->arguments.contains("path");
    };
    if (files.isEmpty()
        || (std::ranges::none_of(draft.context().setup.rules(), [&](const Rule& rule) { return guardsPath(&rule); })
            && std::ranges::none_of(draft.records().allRules(), guardsPath)))
        return Done{};
    const Party party = callerOf(draft, agent);
    for (const QString& file : files) {
        const Json arguments = {{"path", file}};
        for (const QString& name : {tool, tool == "search_files" ? QString("read_file") : tool}) {
            const Rule* rule = ruleFor(draft, {party, name, arguments});
            if (!guardsPath(rule))
                continue;
            const bool denies = rule->decision == Verdict::Deny;
            if (denies)
                logDenial(draft, *rule, party, tool);
            return Error{
                ErrorCode::Forbidden,
                QString(R"(This reaches "%1", which the rule "%2" %3.)")
                    .arg(file, rule->name,
                         denies ? "denies. Leave it out" : "asks about. Leave it out, or call it by that path")};
        }
    }
    return Done{};
}

/// Fails the call if a rule denies it, and notes whether one asks about it.
bool passesRules(Draft& draft, Agent& agent, OpenCall& open)
{
    const Party party = callerOf(draft, agent);
    if (const Rule* rule = denialOf(draft, party, open.call)) {
        const QString action =
            open.call.name == ProposeAction::name ? stringIn(member(open.call.arguments, "action")) : QString();
        logDenial(draft, *rule, party, action.isEmpty() ? open.call.name : action);
        failCall(draft, agent, QString(open.call.id), deniedBy(*rule));
        return false;
    }
    const Rule* rule = ruleFor(draft, {party, open.call.name, open.call.arguments});
    open.mustAsk = rule && rule->decision == Verdict::Ask;
    return true;
}

void runInside(Draft& draft, Agent& agent, const ToolCall& call)
{
    const Result<std::optional<ToolOutput>> output = coordinate(draft, agent, agent.calls.back());
    if (!output)
        return failCall(draft, agent, call.id, output.error());
    const ToolOutput result = output->value_or(ToolOutput{.summary = "started"});
    logCall(draft, agent, call.name, result, {});
    if (*output)
        answerCall(draft, agent, call.id, result.text, result.summary);
}

void refuseRepetition(Draft& draft, Agent& agent, const QString& callId, const QString& action, const QString& effect)
{
    const Setback rejection = noteSetback(agent, effect, {});
    draft.log(agent, EventType::ProposalRepeated, Severity::Attention, action + ": already rejected");
    answerCall(
        draft, agent, callId,
        QString("The operator has already rejected this same proposal, so it was not shown again. %1 Do not repeat it.")
            .arg(rejection.reason.isEmpty() ? "No reason was given." : "The reason: \"" + rejection.reason + "\"."),
        "already rejected")
        .isError = true;
    if (rejection.times >= setbacksBeforePause) {
        pauseBecause(
            draft, agent.sessionId,
            QString("%1 keeps proposing a change that was rejected (%2). Tell it what to do instead, then resume.")
                .arg(agent.name, action));
    }
}

/// The first call goes on waiting for the card, and an action answers only one.
void answerWithCard(Draft& draft, Agent& agent, const QString& callId, const Action& card)
{
    const Json report = {{"status", nameOf(card.status)},
                         {"id", card.id.text},
                         {"summary", card.summary},
                         {"note",
                          "The same proposal already has this card, so no second one was made. It has not run yet, and "
                          "runs at most once. get_action tells what becomes of it."}};
    answerCall(draft, agent, callId, verdictFirst(report), "already proposed").isError = !traitsOf(card.kind).hasRows;
}

/// Why no card may be made of the call, whatever its rows are.
Result<> checkTerms(Draft& draft, const Agent& agent, const ProposalTerms& terms)
{
    if (const auto own = terms.replaces.isEmpty() ? nullptr : ownOpenCard(draft, agent, terms.replaces); !own)
        return own.error();
    if (const auto original = terms.undoes.isEmpty() ? nullptr : undoable(draft.records(), terms.undoes); !original)
        return original.error();
    return Done{};
}

/// Gives the rows back to the model, if it asked for that or would be surprised by them, and says whether it did.
bool answerWithPreview(Draft& draft, Agent& agent, const QString& callId, const ReviewedProposal& proposal,
                       const ProposalTerms& terms)
{
    const qint64 all = proposal.rows.count;
    const qint64 direct = proposal.rows.direct;
    const bool surprises = terms.expectRows && terms.expectRows != direct && terms.expectRows != all;
    if (!surprises && !terms.dryRun)
        return false;
    const QString outcome = surprises ? "unexpected_rows" : "dry_run";
    logDroppedPreview(draft, proposal, outcome, agent.id);
    Json report = reportForModel(proposal);
    report["status"] = outcome;
    report["note"] = surprises
        ? QString("You expected %1, but it would change %2. No card was made and nothing was changed. Find out why "
                  "before you propose again.")
              .arg(counted(*terms.expectRows, "row"), counted(direct > 0 ? direct : all, "row"))
        : "No card was made and nothing was changed. To propose it, call again without dry_run.";
    answerCall(draft, agent, callId, verdictFirst(report),
               (surprises ? "unexpected: " : "dry run: ") + counted(all, "row"))
        .isError = surprises;
    return true;
}

} // namespace

void openCall(Draft& draft, Agent& agent, const OpenCall& open)
{
    // From here on nothing can tell it from `propose_action`, so grants and rules bind both alike.
    const ToolCall call = draft.context().setup.speltOut(open.call);
    agent.calls.emplace_back(open).call = call;
    if (const auto refusal = reasonNotToRun(agent, call))
        return failCall(draft, agent, call.id, *refusal);

    if (!passesRules(draft, agent, agent.calls.back()))
        return;
    if (isCoordinationTool(call.name))
        runInside(draft, agent, call);
    else if (call.name == getActionTool)
        watchAction(draft, agent, agent.calls.back());
}

Action* proposeForCall(Draft& draft, Agent& agent, const QString& callId, const ReviewedProposal& proposal,
                       const ProposalTerms& terms)
{
    const Party party = callerOf(draft, agent, proposal.kind);
    if (const Rule* rule = denialOf(draft, party, proposal, terms.reason, proposal.rows.tally)) {
        logDenial(draft, *rule, party, proposal.action);
        failCall(draft, agent, callId, deniedBy(*rule));
        return nullptr;
    }
    if (const Result<> fit = checkTerms(draft, agent, terms); !fit) {
        failCall(draft, agent, callId, fit.error());
        return nullptr;
    }
    if (answerWithPreview(draft, agent, callId, proposal, terms))
        return nullptr;
    const QString& effect = proposal.effect;
    if (std::ranges::find(agent.setbacks, effect, &Setback::digest) != agent.setbacks.end()) {
        refuseRepetition(draft, agent, callId, proposal.action, effect);
        return nullptr;
    }

    const std::optional<Guest>& guest = draft.find(agent.sessionId)->guest;
    const Action origin{.reason = terms.reason,
                        .sessionId = agent.sessionId,
                        .proposedBy = agent.path.join('/'),
                        .agent = draft.records().workplaceOf(agent),
                        .guestOwner = guest ? guest->owner : QString(),
                        .undoes = terms.undoes,
                        .title = terms.title};
    ActionRecord asked{.action = origin, .agentId = agent.id, .party = party};
    if (const ActionRecord* same = cardRepeatedBy(draft, proposal, asked, terms.replaces)) {
        answerWithCard(draft, agent, callId, same->action);
        return nullptr;
    }
    if (!terms.replaces.isEmpty())
        giveWayTo(draft, agent, draft.edit(terms.replaces), asked.action);
    ActionRecord& record = addProposal(draft, proposal, asked, origin.proposedBy);
    if (!terms.replaces.isEmpty())
        noteReplacement(draft, agent, record);
    const bool allowed = !proposal.needsPerson && approveByRule(draft, record);
    awaitAction(draft, agent, *findCall(agent.calls, callId), record.action,
                allowed ? "Allowed by " + record.action.decidedBy() : "Proposed");
    return &record.action;
}

Result<> handle(Draft& draft, const ToolAnswered& input)
{
    Agent* agent = agentCalling(draft, input.id, input.callId);
    if (!agent)
        return Done{};
    // A rule may have come while a pause held the call. If it asks, the step is due again, and makes a card.
    OpenCall& open = *findCall(agent->calls, input.callId);
    const bool hadToAsk = open.mustAsk;
    if (!passesRules(draft, *agent, open) || (open.mustAsk && !hadToAsk))
        return Done{};
    if (const Result<> passed =
            input.output ? checkFilesRead(draft, *agent, open.call.name, input.output->files) : input.output.error();
        !passed) {
        failCall(draft, *agent, input.callId, passed.error(), input.duration);
        return Done{};
    }
    logCall(draft, *agent, findCall(agent->calls, input.callId)->call.name, input.output, input.duration);
    answerCall(draft, *agent, input.callId, input.output->text, input.output->summary).duration = input.duration;
    return Done{};
}

Result<> handle(Draft& draft, const CallPreviewed& input)
{
    if (Agent* agent = agentCalling(draft, input.id, input.callId))
        proposeForCall(draft, *agent, input.callId, input.proposal, input.terms);
    return Done{};
}

Result<> handle(Draft& draft, const CallPublished& input)
{
    const Agent* agent = agentCalling(draft, input.id, input.callId);
    if (!agent)
        return Done{};
    return handle(draft, ToolAnswered{input.id, input.callId, publishDashboard(draft, *agent, input), input.duration});
}

Result<> handle(Draft& draft, const RulesChanged& /*input*/)
{
    for (const SessionId& session : draft.records().sessionIds()) {
        for (const AgentId& id : agentsOf(*draft.find(session))) {
            QStringList denied;
            for (const OpenCall& open : draft.find(id)->calls) {
                if (!open.isWaiting() && denialOf(draft, callerOf(draft, *draft.find(id)), open.call))
                    denied << open.call.id;
            }
            for (const QString& callId : denied)
                passesRules(draft, draft.edit(id), *findCall(draft.edit(id).calls, callId));
        }
    }
    return Done{};
}

Message& answerCall(Draft& draft, Agent& agent, QString callId, const QString& text, const QString& summary)
{
    const auto open = findCall(agent.calls, callId);
    Message& message =
        open->setAside ? queueLateResult(draft, agent, text) : draft.write(agent, MessageRole::Tool, text);
    message.callId = std::move(callId);
    message.tool = open->call.name;
    message.actionId = open->actionId;
    message.summary = summary;
    agent.calls.erase(open);
    agent.owesReply = !agent.isGuest();
    startClaimClock(agent, message.callId, draft.now());
    return message;
}

void awaitAction(Draft& draft, Agent& agent, OpenCall& open, const Action& action, const QString& notice)
{
    open.actionId = action.id;
    open.call.arguments = Json::object();
    // A client may drop its connection at any time while a person thinks. `propose_action` does not keep it waiting.
    const bool mayRetry =
        agent.isGuest() && traitsOf(action.kind).isForwarded && action.status == ActionStatus::Proposed;
    if (mayRetry || isClaimed(agent, open.call.id))
        claimResult(agent, open);
    Message& message = draft.write(
        agent, MessageRole::Notice,
        QString("%1: %2 (%3)")
            .arg(notice, action.computedTitle.isEmpty() ? action.action : action.computedTitle, action.summary));
    message.callId = open.call.id;
    message.tool = open.call.name;
    message.actionId = action.id;
}

OpenCall& callAwaiting(Agent& agent, const ActionId& action)
{
    return *std::ranges::find(agent.calls, action, &OpenCall::actionId);
}

const Setback& noteSetback(Agent& agent, const QString& digest, const QString& reason)
{
    const auto known = std::ranges::find(agent.setbacks, digest, &Setback::digest);
    if (known != agent.setbacks.end()) {
        ++known->times;
        return *known;
    }
    if (agent.setbacks.size() >= maxSetbacks)
        agent.setbacks.erase(agent.setbacks.begin());
    agent.setbacks.push_back({digest, reason, 1});
    return agent.setbacks.back();
}

} // namespace belay::rules
