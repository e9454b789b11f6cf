#pragma once

/// A preview runs in somebody's production database. So rules that deny come before it, and it is audited even when no
/// card comes of it.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// The proposal as far as it is known without a preview. None if its parameters would keep it from its source.
std::optional<Proposal> outlineOf(const Context& context, const QString& action, const Json& params);

/// The rule that denies an agent's call, if any does. A call to `propose_action` is also judged as the action it names.
const Rule* denialOf(Draft& draft, const Party& party, const ToolCall& call);

/// The proposal's outline, if a rule denies it to the draft's actor.
std::optional<Proposal> deniedUnseen(Draft& draft, const ProposeAction& command);

/// To be called once the input is decided: logs the preview that it brought, unless that has become a card.
void auditPreviewIn(Draft& draft, const Input& input);

Result<> handle(Draft& draft, const PreviewDropped& input);

/// An error's text may quote rows, and the parameters are a model's words, so the event holds neither.
void logDroppedPreview(Draft& draft, const Proposal& proposal, const QString& outcome, const AgentId& agentId,
                       const QString& actor = {});

} // namespace belay::rules
