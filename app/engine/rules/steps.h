#pragma once

#include "app/engine/rules/inputs.h"
#include "app/engine/rules/state.h"

namespace belay {

struct CallModel
{
    TurnId id;
    Agent agent;
    QStringList crew; ///< Empty unless it is one of a crew.
};

struct RunTool
{
    TurnId id;
    SessionId session;
    ToolCall call;
    QString agent;      ///< See State::workplaceOf.
    QString guestOwner; ///< Set for a guest's call.
    bool mustAsk = false;
    QString askedBy; ///< The person for whom it works.
};

/// Mint the action's token and spend it.
struct Authorize
{
    ActionId id;
};

struct Execute
{
    Action action;
    bool cancelled = false;
    bool withheld = false;   ///< See rules::isWithheld.
    bool inDoubt = false;    ///< An earlier attempt may have written.
    AutomationId automation; ///< The one whose run proposed it, if any.
};

/// Work that is due. A step stays due until its result is committed, so that a restart repeats it.
using Step = std::variant<CallModel, RunTool, Authorize, Execute>;

/// The steps of an agent, and of the actions that it waits for.
std::vector<Step> nextSteps(const State& state, const Agent& agent);
std::optional<Step> nextStep(const State& state, const ActionRecord& record);

/// Whether the agent still waits for a `RunTool` of this call, and is neither paused nor stopped.
bool isStillDue(const State& state, const TurnId& id, const QString& callId);

/// When the action needs an `ActionReviewed`.
std::optional<Timestamp> deadlineOf(const ActionRecord& record);
/// When the session needs a `SessionReviewed`.
std::optional<Timestamp> deadlineOf(const State& state, const Session& session);

} // namespace belay
