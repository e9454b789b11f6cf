#pragma once

/// What the engine needs from the world. app/agents implements it.

#include "app/engine/rules/decide.h"
#include "app/engine/rules/steps.h"
#include "models/client/connection.h"

#include <stop_token>

namespace belay {

/// On whose behalf a source is used. Each has only a share of it, and operators have room of their own.
struct Asker
{
    enum class Kind { Session, Client, Operator };

    QString name;
    Kind kind = Kind::Session;
    std::stop_token stop;
};

inline Asker askerFor(const Actor& actor)
{
    return {actor.name, allows(actor.role, Permission::Operate) ? Asker::Kind::Operator : Asker::Kind::Client};
}

/// The workspace's configuration, as the engine's thread sees it.
class Configuration : public Setup
{
public:
    /// Reads it again if it has changed, and says whether it had.
    virtual bool refresh() = 0;
    /// Without `you` and `overview`.
    [[nodiscard]] virtual WorkspaceInfo describe() const = 0;

    // These three may read agents' files, so the rules get their answers as `Readings`.
    /// What the agent would be with this text as its file.
    [[nodiscard]] virtual Result<AgentInfo> previewAgent(const QString& name, const QString& text) const = 0;
    /// An empty name means the default agent.
    [[nodiscard]] virtual Result<AgentSetup> agent(const QString& name, const QString& requestedModel,
                                                   std::optional<LlmMode> mode) const = 0;
    /// What the action's `definition` would be if it were proposed now; empty if it has been removed.
    [[nodiscard]] virtual QString definitionOf(const Action& action) const = 0;

    virtual std::vector<AgentInfo> agents() = 0;
    virtual Result<AgentInfo> describeAgent(const QString& name) = 0;
    /// Returns what puts the agent's file back as it is now.
    virtual std::function<void()> keepAgent(const QString& name) = 0;
    virtual Result<> apply(const SaveAgent& command) = 0;
    virtual Result<> apply(const DeleteAgent& command) = 0;
    virtual Result<> apply(const SaveAutomation& command) = 0;
    virtual Result<> apply(const DeleteAutomation& command) = 0;
    virtual Result<> apply(const ChangeSettings& command, const Actor& actor) = 0;
    /// What it returns makes `belay.json` what it is now.
    virtual std::function<void()> keepSettings() = 0;
    /// Adds the columns to the source's `ignore` in `belay.json`.
    virtual Result<> ignoreAlways(const QString& source, const QStringList& columns) = 0;
};

/// Performs steps on other threads. No call blocks, and callbacks may come from any thread.
class Workers
{
public:
    using Report = std::function<void(Input)>;
    using Stream = std::function<void(Delta)>;
    using Announce = std::function<void(Update)>;

    virtual ~Workers() = default;

    /// Reports any `ModelRetried`, then one `ModelAnswered`, unless it is cancelled first.
    virtual void start(const CallModel& step, Report report, Stream stream) = 0;
    virtual void cancel(const TurnId& id) = 0;

    /// Each reports one result. A `PreviewDropped`, or before an execution's a `WatchRead`, may come first. Once it is
    /// told to stop it does not begin, and a read or a preview ends early.
    virtual void start(const RunTool& step, std::stop_token stop, Report report) = 0;
    virtual void start(const Execute& step, std::stop_token stop, Report report) = 0;
    virtual void readWatch(const AutomationId& id, const WatchQuery& watch, Report report) = 0;
    virtual void preview(const Asker& asker, const Intent& intent, Callback<Proposal> done) = 0;
    virtual void check(const Asker& asker, const Json& spec, Callback<DashboardSpec> done) = 0;
    /// Makes the work that was told to stop report now, rather than when its turn would have come.
    virtual void dropStopped() = 0;
    /// Breaks off a call or a command, which still reports how it ended.
    virtual void cancel(const ActionId& id) = 0;

    /// Takes the rows out of these actions' receipts.
    virtual void emptyReceipts(const QString& source, const std::vector<ActionId>& ids, Callback<Done> done) = 0;

    /// Answers a `WorkerQuery` that the actor's role allows.
    virtual void answer(const Actor& actor, const Query& query, Callback<Json> done) = 0;

    /// The configuration has changed.
    virtual void reconfigure() = 0;

    /// Where to send news that is no commit, such as a call's progress. Called once, before any step.
    virtual void announceTo(Announce announce) = 0;
};

} // namespace belay
