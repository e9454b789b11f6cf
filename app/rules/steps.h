#pragma once

#include "app/rules/inputs.h"
#include "app/rules/state.h"

namespace belay {

struct CallModel
{
    TurnId id;
    SessionId session;
    QString agentName;
    QString model;
    bool offline = false;
    QStringList tools;
};

struct RunTool
{
    TurnId id;
    SessionId session;
    ToolCall call;
};

/// Mint the action's token and spend it.
struct Authorize
{
    ActionId id;
};

struct Execute
{
    Action action;
};

/// Work that is due. A step stays due until its result is committed, so that a restart repeats it.
using Step = std::variant<CallModel, RunTool, Authorize, Execute>;

/// The steps of a session's agents and of the actions that they wait for.
std::vector<Step> nextSteps(const State& state, const Session& session);
std::optional<Step> nextStep(const State& state, const ActionRecord& record);

/// When the action needs an `ActionReviewed`.
std::optional<Timestamp> deadlineOf(const ActionRecord& record);

} // namespace belay
