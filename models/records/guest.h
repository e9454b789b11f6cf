#pragma once

/// A guest is an agent that runs elsewhere and has its tool calls governed here. Each has a session, so it has a
/// transcript, shows in the tower and can be paused like any other.

#include "models/base/ids.h"
#include "models/base/timestamp.h"

#include <array>

namespace belay {

/// Belay runs an MCP client's calls. A coding agent only asks, and then runs them itself.
enum class GuestKind { Mcp, ClaudeCode, Codex };

constexpr auto enumNames(GuestKind /*tag*/)
{
    return std::array{"mcp", "claude-code", "codex"};
}

/// What a guest says that it is doing. `Waiting` is on a person at its own terminal.
enum class Presence { Idle, Working, Waiting, Gone };

constexpr auto enumNames(Presence /*tag*/)
{
    return std::array{"idle", "working", "waiting", "gone"};
}

/// How a guest names itself. None of it is trusted: its session also belongs to the actor that sends this.
struct GuestName
{
    GuestKind kind = GuestKind::Mcp;
    QString key;      ///< Tells one actor's guests apart: an MCP client's name, or a coding agent's session id.
    QString title;    ///< For its session. Empty keeps the title that it has.
    QString subagent; ///< A name for the coding agent's subagent that speaks, the same each time; else empty.

    static void fields(auto& self, auto field)
    {
        field("kind", self.kind);
        field("key", self.key);
        field("title", self.title);
        field("subagent", self.subagent);
    }
};

struct Guest
{
    GuestKind kind = GuestKind::Mcp;
    QString owner; ///< The actor, which is its token's name.
    Timestamp lastSeen;
    std::optional<Timestamp> leavesAt; ///< When its session ends if nothing more is heard.

    static void fields(auto& self, auto field)
    {
        field("kind", self.kind);
        field("owner", self.owner);
        field("last_seen", self.lastSeen);
        field("leaves_at", self.leavesAt);
    }
};

/// What a foreign tool says about a call under way. It is never stored.
struct CallProgress
{
    SessionId sessionId;
    ActionId actionId;
    QString owner; ///< See `ownerOf`.
    double progress = 0;
    std::optional<double> total;
    QString message;

    static void fields(auto& self, auto field)
    {
        field("session_id", self.sessionId);
        field("action_id", self.actionId);
        field("owner", self.owner);
        field("progress", self.progress);
        field("total", self.total);
        field("message", self.message);
    }
};

} // namespace belay
