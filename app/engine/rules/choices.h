#pragma once

/// What may be done with a card. The commands are refused by these checks, and clients are told their answers.

#include "app/engine/rules/state.h"
#include "models/protocol/action_commands.h"

namespace belay::rules {

/// Judges by the card alone. Its command can still be refused for what lies around it, such as a rule or a budget.
Result<> checkChoice(const ActionRecord& record, CardChoice choice);
/// The card, if it exists, is open to that choice, and has not expired by now.
Result<const ActionRecord*> cardOpenTo(const State& state, const ActionId& id, CardChoice choice, Timestamp now);

Permission permissionFor(CardChoice choice);

/// See Action::choices.
std::vector<CardChoice> choicesOn(const ActionRecord& record);
/// The action as a client gets it, still without its `may`.
Action withChoices(const ActionRecord& record);
/// For an agent: what the team says among itself may quote hidden columns.
Action withoutRemarks(Action action);
/// Fills in `may` from `choices`.
Action shownTo(const Actor& actor, Action action);

inline CardChoice choiceMadeBy(const EditAction& command)
{
    return command.exclude.empty() ? CardChoice::Edit : CardChoice::Exclude;
}

} // namespace belay::rules
