#pragma once

/// Which standing rule decides a call.

#include "app/engine/rules/draft.h"

namespace belay::rules {

struct JudgedCall
{
    Party party;
    QString tool;
    const Json& arguments;
    const std::vector<TableTally>* tally = nullptr; ///< Without it, no rule about effects matches.
    bool isSql = false;                             ///< Only a rule about effects can allow it.
};

/// The rules that stand at some time.
struct Rulebook
{
    const Setup& setup;
    std::vector<const Rule*> rules;
    Timestamp now;
};

Rulebook rulebookOf(const Setup& setup, const State& state, Timestamp now);
Rulebook rulebookOf(Draft& draft);

/// For a card from before people were recorded, the names that it holds.
std::vector<Person> askersOf(const ActionRecord& record);

Party partyOf(const State& state, const Agent& agent);
Party partyOf(const ActionRecord& record);
/// For what a client proposes outside any session.
Party partyOf(const Actor& sender);
/// What a coding agent sends through Belay's MCP server is in its session, but the rules for MCP clients judge it.
Party callerOf(Draft& draft, const Agent& agent, ActionKind kind = ActionKind::Call);

/// The strongest rule that matches, if any does.
const Rule* ruleFor(Draft& draft, const JudgedCall& call);

/// Every rule that matches an action. A change of rows is judged both as a call to `propose_action` and under its own
/// name, where `depot` and `params.depot` are the same. What asks about an action or denies it does so for its undo
/// too.
std::vector<const Rule*> rulesFor(const Rulebook& book, const ActionRecord& record);

/// Those that keep any rule from allowing it. For a person's own proposal, that includes the rules for every agent.
std::vector<const Rule*> rulesAgainstAllowing(const Rulebook& book, const ActionRecord& record);

/// Whether its proposer wrote the SQL.
bool isSql(const Action& action);

/// Its parameters, with the source that SQL runs on even where they leave that out.
Json judgedParams(const Action& action);

/// The rule that now denies an open action, if any does.
const Rule* denialOf(Draft& draft, const ActionRecord& record);

/// What the caller is told.
Error deniedBy(const Rule& rule);

} // namespace belay::rules
