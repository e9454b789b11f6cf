#pragma once

#include "models/base/ids.h"
#include "models/base/timestamp.h"
#include "models/records/row_change.h"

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

enum class ActionKind {
    Rows,      ///< A change to a source, previewed row by row.
    Call,      ///< A foreign tool's call, or with no source a read that a rule asks about. It has only its `params`.
    Shell,     ///< A command.
    File,      ///< A write. Its change has the table "file", the key "path" and the column "text".
    Delegated, ///< A coding agent's call, which that agent runs itself. It may have changes like those of `File`.
};

constexpr auto enumNames(ActionKind /*tag*/)
{
    return std::array{"rows", "call", "shell", "file", "delegated"};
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
    ActionKind kind = ActionKind::Rows;
    QString action; ///< For any kind but `Rows`, the tool's name.
    QString description;
    QString source;
    Json params = Json::object();
    QString reason; ///< The proposer's own words, which the engine has not checked.
    SessionId sessionId;
    QString proposedBy;
    QString agent; ///< The registry's name for its topmost ancestor, or a guest's kind. Empty outside a session.
    QString guestOwner;
    QString digest;     ///< Over the action, its parameters and its changes.
    QString definition; ///< A digest of the action's definition, to notice when that changes.
    std::vector<CheckResult> checks;
    qint64 changeCount = 0;
    QString summary;
    QStringList remarks; ///< What else to know before deciding, such as a language server's diagnostics.
    Guarantee guarantee = Guarantee::ExactlyOnce;
    ActionId replaces;
    ActionId undoes;
    bool reversible = false;     ///< Once it is executed, Belay can write its changes back.
    QString whyIrreversible;     ///< For a change of rows that is not `reversible`.
    QStringList changedByOthers; ///< See execution::Stale. It is about the card that this one `replaces`.
    QString requestedBy;         ///< The person or token whose request led to it.
    QStringList editedBy;        ///< Who changed it since it was first proposed, in order.
    Timestamp createdAt;
    Timestamp expiresAt;

    QString decidedBy;
    std::optional<Timestamp> decidedAt;
    QString note; ///< Why it was rejected, is held, went stale, failed, expired or was withdrawn.
    /// Approved, but it cannot run now, because of a pause or because its source is unavailable.
    bool held = false;
    bool awaitsToken = false; ///< Approved, and runs when `ExecuteAction` shows its token.
    bool handedOver = false;  ///< Approved, and its coding agent may now run it.
    QStringList ignored;      ///< Each "table.column" in which others' changes do not make this card stale.
    ActionId replacedBy;
    ActionId undoneBy; ///< Set once that undo has been executed.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("status", self.status);
        field("kind", self.kind);
        field("action", self.action);
        field("description", self.description);
        field("source", self.source);
        field("params", self.params);
        field("reason", self.reason);
        field("session_id", self.sessionId);
        field("proposed_by", self.proposedBy);
        field("agent", self.agent);
        field("guest_owner", self.guestOwner);
        field("digest", self.digest);
        field("definition", self.definition);
        field("checks", self.checks);
        field("change_count", self.changeCount);
        field("summary", self.summary);
        field("remarks", self.remarks);
        field("guarantee", self.guarantee);
        field("replaces", self.replaces);
        field("created_at", self.createdAt);
        field("expires_at", self.expiresAt);
        field("decided_by", self.decidedBy);
        field("decided_at", self.decidedAt);
        field("note", self.note);
        field("held", self.held);
        field("awaits_token", self.awaitsToken);
        field("handed_over", self.handedOver);
        field("replaced_by", self.replacedBy);
        field("undoes", self.undoes);
        field("reversible", self.reversible);
        field("why_irreversible", self.whyIrreversible);
        field("changed_by_others", self.changedByOthers);
        field("ignored", self.ignored);
        field("requested_by", self.requestedBy);
        field("edited_by", self.editedBy);
        field("undone_by", self.undoneBy);
    }
};

inline bool canBeUndone(const Action& action)
{
    return action.status == ActionStatus::Executed && action.reversible && action.undoneBy.isEmpty();
}

/// The action or tool that it is, or that it takes back however many undos ago.
inline QString performerOf(const Action& action)
{
    return action.undoes.isEmpty() ? action.action : stringIn(member(action.params, "action"));
}

/// The client that may see it with the agent role; empty if one of Belay's own agents proposed it.
inline QString ownerOf(const Action& action)
{
    return action.sessionId.isEmpty() ? action.proposedBy : action.guestOwner;
}

} // namespace belay
