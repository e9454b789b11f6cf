#pragma once

#include "models/domain/ids.h"
#include "models/domain/row_change.h"
#include "models/domain/timestamp.h"

#include <optional>
#include <vector>

namespace belay {

enum class ActionStatus {
    Proposed,
    Approved,
    Executing,
    Executed,
    Failed,
    Stale,   ///< It would no longer have done what the preview showed, so nothing was written.
    Unknown, ///< Sent at most once with no answer. A person must look, and resolve it.
    Rejected,
    Expired,
    Withdrawn, ///< Replaced by an edit, redefined, or its session was stopped.
};

constexpr auto enumNames(ActionStatus /*tag*/)
{
    return std::array{"proposed", "approved", "executing", "executed", "failed",
                      "stale",    "unknown",  "rejected",  "expired",  "withdrawn"};
}

/// Whether the action may still run.
constexpr bool isOpen(ActionStatus status)
{
    return status == ActionStatus::Proposed || status == ActionStatus::Approved || status == ActionStatus::Executing;
}

enum class Guarantee { ExactlyOnce, AtMostOnce };

constexpr auto enumNames(Guarantee /*tag*/)
{
    return std::array{"exactly_once", "at_most_once"};
}

struct CheckResult
{
    QString name;
    bool passed = false;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("passed", self.passed);
    }
};

/// A proposed change and what became of it. Its rows are not part of it: see the query `ListChanges`.
struct Action
{
    ActionId id;
    qint64 number = 0; ///< Rises with each new action; lists are paged by it.
    ActionStatus status = ActionStatus::Proposed;

    // Fixed when it is proposed:
    QString action;
    QString description;
    QString source;
    Json params = Json::object();
    QString reason; ///< The proposer's own words, which the engine has not checked.
    SessionId sessionId;
    QString proposedBy;
    QString digest;     ///< Over the action, its parameters and its changes.
    QString definition; ///< A digest of the action's definition, to notice when that changes.
    std::vector<CheckResult> checks;
    qint64 changeCount = 0;
    QString summary;
    Guarantee guarantee = Guarantee::ExactlyOnce;
    ActionId replaces;
    Timestamp createdAt;
    Timestamp expiresAt;

    QString decidedBy;
    std::optional<Timestamp> decidedAt;
    QString note; ///< Why it was rejected, is held, went stale, failed, expired or was withdrawn.
    /// Approved, but it cannot run now, because of a pause or because its source is unavailable.
    bool held = false;
    ActionId replacedBy;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("status", self.status);
        field("action", self.action);
        field("description", self.description);
        field("source", self.source);
        field("params", self.params);
        field("reason", self.reason);
        field("session_id", self.sessionId);
        field("proposed_by", self.proposedBy);
        field("digest", self.digest);
        field("definition", self.definition);
        field("checks", self.checks);
        field("change_count", self.changeCount);
        field("summary", self.summary);
        field("guarantee", self.guarantee);
        field("replaces", self.replaces);
        field("created_at", self.createdAt);
        field("expires_at", self.expiresAt);
        field("decided_by", self.decidedBy);
        field("decided_at", self.decidedAt);
        field("note", self.note);
        field("held", self.held);
        field("replaced_by", self.replacedBy);
    }
};

} // namespace belay
