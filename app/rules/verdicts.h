#pragma once

/// Which standing rule decides a call.

#include "app/rules/draft.h"

namespace belay::rules {

struct JudgedCall
{
    Party party;
    QString tool;
    const Json& arguments;
    const RowChanges* changes = nullptr; ///< Without them, no rule about effects can allow it.
};

Party partyOf(const State& state, const Agent& agent);

/// The strongest rule that matches, if any does.
const Rule* ruleFor(Draft& draft, const JudgedCall& call);

/// The same for an action. A change of rows is judged both as a call to `propose_action` and under its own name.
const Rule* ruleFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes = nullptr);

/// The rule that now denies an open action, if any does.
const Rule* denialOf(Draft& draft, const ActionRecord& record);

/// What the caller is told.
Error deniedBy(const Rule& rule);

} // namespace belay::rules
