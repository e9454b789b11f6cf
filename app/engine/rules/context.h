#pragma once

#include "models/base/limits.h"
#include "models/protocol/commands.h"
#include "models/records/proposal.h"

namespace belay {

/// What an agent is given for a request.
struct AgentSetup
{
    QString name;
    QString model;
    bool offline = false;
    QStringList tools;
};

/// What the rules know of the workspace's configuration. No call blocks.
class Setup
{
public:
    virtual ~Setup() = default;

    [[nodiscard]] virtual Limits limits() const = 0;
    [[nodiscard]] virtual Budget budget() const = 0;
    /// It stays valid while one input is decided.
    [[nodiscard]] virtual const std::vector<Rule>& rules() const = 0;
    /// The rule with its defaults filled in. Fails if it names a tool, an argument or a value that cannot exist.
    [[nodiscard]] virtual Result<Rule> fitted(const Rule& rule) const = 0;
    /// The source that a call to this built-in tool reads if it names none; empty if there is no such thing.
    [[nodiscard]] virtual QString impliedSource(const QString& tool) const = 0;
    /// What a call to `propose_action` would propose, with defaults filled in and no preview. None if its arguments
    /// would keep it from reaching a source.
    [[nodiscard]] virtual std::optional<Proposal> outline(const Json& arguments) const = 0;
    [[nodiscard]] virtual std::optional<Price> priceOf(const QString& model) const = 0;
    /// What the agent would be with this text as its file.
    [[nodiscard]] virtual Result<AgentInfo> previewAgent(const QString& name, const QString& text) const = 0;
    /// An empty name means the default agent.
    [[nodiscard]] virtual Result<AgentSetup> agent(const QString& name, const QString& requestedModel,
                                                   std::optional<LlmMode> mode) const = 0;
    /// What the action's `definition` would be if it were proposed now; empty if it has been removed.
    [[nodiscard]] virtual QString definitionOf(const Action& action) const = 0;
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
};

} // namespace belay
