#pragma once

/// Which standing rule decides a call.

#include "app/engine/rules/draft.h"

namespace belay::rules {

struct JudgedCall
{
    Party party;
    QString tool;
    const Json& arguments;
    const RowChanges* changes = nullptr; ///< Without them, no rule about effects can allow it.
    bool isSql = false;                  ///< Only a rule about effects can allow it.
};

Party partyOf(const State& state, const Agent& agent);

/// The strongest rule that matches, if any does.
const Rule* ruleFor(Draft& draft, const JudgedCall& call);

/// Every rule that matches an action. A change of rows is judged both as a call to `propose_action` and under its own
/// name, where `depot` and `params.depot` are the same.
std::vector<const Rule*> rulesFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes);

/// The strongest of those.
const Rule* ruleFor(Draft& draft, const Party& party, const Action& action, const RowChanges* changes = nullptr);

/// Whether its proposer wrote the SQL.
bool isSql(const Action& action);

/// Its parameters, with the source that SQL runs on even where they leave that out.
Json judgedParams(const Action& action);

/// The rule that now denies an open action, if any does.
const Rule* denialOf(Draft& draft, const ActionRecord& record);

/// What the caller is told.
Error deniedBy(const Rule& rule);

} // namespace belay::rules
