#pragma once

#include "models/client/connection.h"
#include "models/records/proposal.h"

namespace belay {

/// A family of tools that act outside Belay and its sources: those of MCP servers, or of the workstation.
///
/// Any thread may call these, and none blocks. Each `done` is called once, from any thread, unless `finish` comes
/// first. `agent` is a name in the registry, or a guest's kind.
class OutsideTools
{
public:
    /// A read's result, or else the card for the call.
    using Prepared = std::variant<ToolOutput, Proposal>;
    /// It needs only `progress`, `total` and `message`. Every client gets each one, so send few.
    using Progress = std::function<void(CallProgress)>;

    virtual ~OutsideTools() = default;

    /// By the form of the name alone.
    [[nodiscard]] virtual bool owns(const QString& tool) const = 0;

    /// Those of its tools that `granted` covers (see `grants`), always in the same order.
    virtual void offer(const QString& agent, const QStringList& granted,
                       std::function<void(std::vector<ToolSpec>)> done) = 0;

    /// Changes nothing. A proposal needs a `source`, and a `definition` that `LiveConfiguration::definitionOf` gives
    /// too for as long as the tool stays the same.
    virtual void prepare(const QString& agent, const QString& tool, const Json& arguments, Callback<Prepared> done) = 0;

    /// The card that takes back a `reversible` action of its own. Executing it is like executing any other.
    virtual void prepareUndo(const Action& /*original*/, const RowChanges& /*written*/, const Callback<Proposal>& done)
    {
        done(Error{ErrorCode::Conflict, "This tool's calls cannot be undone."});
    }

    /// Sends an approved call once. `Unavailable` holds the action for another try, unless it `mayHaveWritten`, which
    /// makes the outcome unknown.
    virtual void execute(const Action& action, const RowChanges& approved, Progress progress,
                         std::function<void(Execution)> done) = 0;

    /// Breaks off that execution, if it is under way. It may be called more than once.
    virtual void cancel(const ActionId& id) = 0;

    /// `belay.json` has changed.
    virtual void reconfigure() { }
    virtual void describeServers(const std::function<void(std::vector<ToolServerInfo>)>& done) { done({}); }

    /// Blocks until every execution has been broken off and has reported, and no process is left. Nothing is called
    /// back after it. It may be called more than once.
    virtual void finish() = 0;
};

} // namespace belay
