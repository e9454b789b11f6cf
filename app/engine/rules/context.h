#pragma once

#include "models/base/limits.h"
#include "models/protocol/commands.h"
#include "models/records/automation_plan.h"
#include "models/records/proposal.h"

#include <map>

namespace belay {

/// What an agent is given for a request.
struct AgentSetup
{
    QString name;
    QString model;
    bool offline = false;
    QStringList tools;
};

struct WantedAgent
{
    QString name; ///< Empty for the default agent.
    QString requestedModel;
    std::optional<LlmMode> mode;

    friend bool operator<(const WantedAgent& left, const WantedAgent& right)
    {
        return std::tie(left.name, left.requestedModel, left.mode)
            < std::tie(right.name, right.requestedModel, right.mode);
    }
};

/// What depends on agents' files, as it was read for one input.
struct Readings
{
    std::map<WantedAgent, Result<AgentSetup>> agents; ///< See Decision::unread.
    std::optional<Result<AgentInfo>> savedAgent;      ///< For `SaveAgent`: what the agent would be.
    QString definition; ///< For `ActionReviewed`: what the action's would be now, or empty if it has been removed.
};

/// What the rules know of `belay.json`. It answers from the version in memory, and reads no file.
class Setup
{
public:
    virtual ~Setup() = default;

    [[nodiscard]] virtual Limits limits() const = 0;
    [[nodiscard]] virtual Budget budget() const = 0;
    [[nodiscard]] virtual Retention retention() const { return {}; }
    /// It stays valid while one input is decided.
    [[nodiscard]] virtual const std::vector<Rule>& rules() const = 0;
    /// Likewise.
    [[nodiscard]] virtual const AutomationPlans& automations() const = 0;
    /// The rule with its defaults filled in. Fails if it names a tool, an argument or a value that cannot exist.
    [[nodiscard]] virtual Result<Rule> fitted(const Rule& rule) const = 0;
    /// The source that a call to this built-in tool reads if it names none; empty if there is no such thing.
    [[nodiscard]] virtual QString impliedSource(const QString& tool) const = 0;
    /// What a call to `propose_action` would propose, with defaults filled in and no preview. None if its arguments
    /// would keep it from reaching a source.
    [[nodiscard]] virtual std::optional<Proposal> outline(const Json& arguments) const = 0;
    /// A call to an action's own tool as the call to `propose_action` that it stands for. Any other call as it is.
    [[nodiscard]] virtual ToolCall speltOut(const ToolCall& call) const { return call; }
    [[nodiscard]] virtual std::optional<Price> priceOf(const QString& model) const = 0;
    /// Set while `belay.json` is broken, in which case the other answers come from its last valid version.
    [[nodiscard]] virtual std::optional<Error> problem() const = 0;
};

/// Everything that the rules take from outside, so that they do no I/O and a test can replay them.
struct Context
{
    const Setup& setup;
    Timestamp now;
    std::function<QString(int length)> randomText;
    std::function<int(int bound)> randomBelow;
    std::function<qint64()> nextNumber; ///< One count for sessions, agents, actions, messages and memories.
    /// The work that this input names was left by an earlier engine, and this one has not taken it up.
    bool dormant = false;
    QString tag; ///< Ends each action's id, so that this workspace can tell its receipts from those of others.
    Readings readings;
};

} // namespace belay
