#pragma once

/// What guests send. Whatever the sender's role, a guest's results are those that a model may see.

#include "models/records/actor.h"
#include "models/records/guest.h"
#include "models/records/row_change.h"

namespace belay {

struct CallTicket
{
    SessionId id;
    QString call;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("call", self.call);
    }
};

/// What a coding agent's hook has found out about a call. A rule that denies it holds in every case.
enum class Handling {
    Usual,     ///< A card, unless a rule allows it.
    Harmless,  ///< It acts only inside the agent, so it is a card only if a rule asks.
    Forwarded, ///< It comes again through Belay's own MCP server, and is judged then.
    ByPerson,  ///< A card, whatever the rules allow.
    Refused,   ///< Denied for the reason in its remarks, whatever the rules allow.
};

constexpr auto enumNames(Handling /*tag*/)
{
    return std::array{"usual", "harmless", "forwarded", "by_person", "refused"};
}

/// Opens a call, which `GuestCall` follows. An MCP client that repeats a call whose result it has not collected gets
/// the same ticket.
struct CallTool
{
    static constexpr auto name = "call_tool";
    static constexpr auto permission = Permission::Propose;
    using Reply = CallTicket;

    GuestName guest;
    QString tool;
    Json arguments = Json::object();

    // From a coding agent:
    QString callKey;                      ///< Its own id for the call, for `ReportCall`.
    QString summary;                      ///< A line for the inbox.
    RowChanges changes;                   ///< The files that it says it will write, as for `ActionKind::File`.
    std::optional<Milliseconds> patience; ///< The card expires after this, in case the asker dies waiting.
    Handling handling = Handling::Usual;
    QStringList remarks;

    static void fields(auto& self, auto field)
    {
        field("guest", self.guest);
        field("tool", self.tool);
        field("arguments", self.arguments);
        field("call_key", self.callKey);
        field("summary", self.summary);
        field("changes", self.changes);
        field("patience_ms", self.patience);
        field("handling", self.handling);
        field("remarks", self.remarks);
    }
};

enum class Release {
    Pending,   ///< The client is told to ask again, so keep the result for it. Refused if the call has ended.
    Collected, ///< The client has the result, so the same call is from now on a new one.
    Cancelled, ///< It must not run. One that is running is broken off, and its outcome is unknown.
};

constexpr auto enumNames(Release /*tag*/)
{
    return std::array{"pending", "collected", "cancelled"};
}

/// The guest no longer waits for the call.
struct ReleaseCall
{
    static constexpr auto name = "release_call";
    static constexpr auto permission = Permission::Propose;
    using Reply = Done;

    SessionId id;
    QString call;
    Release how = Release::Pending;
    QString note; ///< Why it was cancelled, for its card.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("call", self.call);
        field("how", self.how);
        field("note", self.note);
    }
};

/// A coding agent has run a call. One that Belay was not asked about is ignored.
struct ReportCall
{
    static constexpr auto name = "report_call";
    static constexpr auto permission = Permission::Propose;
    using Reply = Done;

    GuestName guest;
    QString callKey;
    bool ok = false;
    QString output; ///< For the transcript.
    QString note;   ///< For its card and the audit, where "it ran" is not the whole truth. It holds no data.

    static void fields(auto& self, auto field)
    {
        field("guest", self.guest);
        field("call_key", self.callKey);
        field("ok", self.ok);
        field("output", self.output);
        field("note", self.note);
    }
};

/// Says that a guest, or its subagent, is there and what it is doing. A guest that is silent for half an hour with no
/// call open counts as gone.
struct VisitGuest
{
    static constexpr auto name = "visit_guest";
    static constexpr auto permission = Permission::Propose;
    using Reply = Done;

    GuestName guest;
    Presence presence = Presence::Idle;
    bool prompted = false; ///< Its user has spoken, and may be asking for just what was rejected.
    std::vector<ReportCall> reports;
    bool endsTurn = false; ///< Nothing more will be heard of the calls that are still open after `reports`.

    static void fields(auto& self, auto field)
    {
        field("guest", self.guest);
        field("presence", self.presence);
        field("prompted", self.prompted);
        field("reports", self.reports);
        field("ends_turn", self.endsTurn);
    }
};

} // namespace belay
