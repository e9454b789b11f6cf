#pragma once

/// What a client can read of the audit.

#include "models/base/page.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/event.h"
#include "models/records/findings.h"

namespace belay {

constexpr const char* listName(const Event* /*tag*/)
{
    return "events";
}

struct ListEvents
{
    static constexpr auto name = "list_events";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<Event>;

    ActionId action;
    SessionId session;
    QString text; ///< Part of the type (with spaces for underscores), actor, summary or an id, in any case.
    Severity minSeverity = Severity::Info;
    Order order = Order::OldestFirst;
    Cursor after; ///< An event's `seq`.
    int limit = defaultPageSize;
    AuditFilter filter;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("session", self.session);
        field("text", self.text);
        field("severity", self.minSeverity);
        AuditFilter::fields(self.filter, field);
        field("order", self.order);
        field("after", self.after);
        field("limit", self.limit);
    }
};

/// Newest first. The filter's actor may have proposed or approved.
struct ListWrites
{
    static constexpr auto name = "list_writes";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = Page<RowWrite>;

    AuditFilter filter;
    Cursor after;
    int limit = defaultPageSize;

    static void fields(auto& self, auto field)
    {
        AuditFilter::fields(self.filter, field);
        field("after", self.after);
        field("limit", self.limit);
    }
};

struct AuditReport
{
    bool ok = false;
    qint64 events = 0; ///< How many were found intact.
    QString head;      ///< The hash of the last of those.
    QString problem;
    // What the intact events say was removed:
    qint64 deletedSessions = 0;
    qint64 agedActions = 0; ///< Retention has removed their rows.
    qint64 erasedActions = 0;

    static void fields(auto& self, auto field)
    {
        field("ok", self.ok);
        field("events", self.events);
        field("head", self.head);
        field("problem", self.problem);
        field("deleted_sessions", self.deletedSessions);
        field("aged_actions", self.agedActions);
        field("erased_actions", self.erasedActions);
    }
};

/// Recomputes the chain, and the digests of the rows that it names.
struct VerifyAudit
{
    static constexpr auto name = "verify_audit";
    static constexpr auto permission = Permission::Read;
    static constexpr auto answerer = Answerer::Readers;
    using Reply = AuditReport;

    QString head; ///< A head noted earlier, which must still be in the chain. This exposes a rewritten or cut one.

    static void fields(auto& self, auto field) { field("head", self.head); }
};

} // namespace belay
