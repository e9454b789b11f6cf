#include "app/engine/rules/previews.h"

#include "app/engine/rules/standing.h"
#include "app/engine/rules/verdicts.h"
#include "models/base/digest.h"
#include "models/base/text.h"

namespace belay::rules {

void logDroppedPreview(Draft& draft, const Proposal& proposal, const QString& outcome, const AgentId& agentId,
                       const QString& actor)
{
    if (!traitsOf(proposal.kind).hasRows)
        return;
    const QString action = shortened(proposal.action, 128);
    Event& event = draft.log(EventType::PreviewDropped, Severity::Info,
                             QString("%1: previewed, but no card was made (%2)").arg(action, outcome));
    event.details = {{"action", action},
                     {"source", proposal.source},
                     {"params_digest", digestOf(toBytes(proposal.params))},
                     {"outcome", outcome}};
    event.sessionId = {agentId.text.section('/', 0, 0)};
    // The agent of a session that was stopped meanwhile is no longer loaded.
    if (const Agent* agent = draft.find(agentId))
        event.actor = agent->path.join('/');
    else
        event.actor = agentId.isEmpty() ? actor : agentId.text.section('/', 1);
}

std::optional<Proposal> outlineOf(const Context& context, const QString& action, const Json& params)
{
    return context.setup.outline({{"action", action}, {"params", params}});
}

const Rule* denialOf(Draft& draft, const Party& party, const ToolCall& call)
{
    if (const Rule* rule = ruleFor(draft, {party, call.name, call.arguments}); rule && rule->decision == Verdict::Deny)
        return rule;
    const std::optional<Proposal> outline =
        call.name == ProposeAction::name ? draft.context().setup.outline(call.arguments) : std::nullopt;
    return outline ? denialOf(draft, party, *outline, stringIn(member(call.arguments, "reason"))) : nullptr;
}

std::optional<Proposal> deniedUnseen(Draft& draft, const ProposeAction& command)
{
    std::optional<Proposal> outline = outlineOf(draft.context(), command.action, command.params);
    if (!outline || !denialOf(draft, partyOf(draft.sender()), *outline, command.reason))
        return std::nullopt;
    outline->summary = "denied before any preview";
    return outline;
}

void auditPreviewIn(Draft& draft, const Input& input)
{
    const auto tellsOfIt = [](const Event& event) {
        return event.type == EventType::ActionProposed || event.type == EventType::PreviewDropped;
    };
    if (std::ranges::any_of(draft.change().events, tellsOfIt))
        return;
    if (const auto* request = std::get_if<CommandInput>(&input); request && request->proposal)
        logDroppedPreview(draft, *request->proposal, "unused", {}, request->actor.name);
    if (const auto* previewed = std::get_if<CallPreviewed>(&input))
        logDroppedPreview(draft, previewed->proposal, "unused", previewed->id.agent);
}

Result<> handle(Draft& draft, const PreviewDropped& input)
{
    logDroppedPreview(draft, input.proposal, input.error ? nameOf(*input.error) : QString("unused"), input.agent,
                      input.actor);
    return Done{};
}

} // namespace belay::rules
