#pragma once

#include "models/base/ids.h"
#include "models/base/timestamp.h"
#include "models/records/action_kind.h"
#include "models/records/approvals.h"
#include "models/records/concern.h"
#include "models/records/discussion.h"
#include "models/records/row_change.h"

#include <optional>
#include <type_traits>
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

/// Where an action stands between its approval and its outcome.
enum class Phase {
    None,              ///< It is not yet approved, or has ended.
    Due,               ///< Nothing holds it back, so it is about to run or is running.
    Held,              ///< It cannot run now, because of a pause or because its source is unavailable.
    AwaitsToken,       ///< It runs when `ExecuteAction` shows its token.
    HeldAwaitingToken, ///< A pause came while it waited for that.
    HandedOver,        ///< Its coding agent may now run it.
};

constexpr bool isHeld(Phase phase)
{
    return phase == Phase::Held || phase == Phase::HeldAwaitingToken;
}

constexpr bool awaitsToken(Phase phase)
{
    return phase == Phase::AwaitsToken || phase == Phase::HeldAwaitingToken;
}

/// What a person or a rule decided about a card.
struct CardDecision
{
    enum class Kind { Approved, Rejected, Edited };

    Kind kind = Kind::Approved;
    QString by;
    Timestamp at;

    friend bool operator==(const CardDecision&, const CardDecision&) = default;

    static void fields(auto& self, auto field)
    {
        field("decision", self.kind);
        field("by", self.by);
        field("at", self.at);
    }
};

constexpr auto enumNames(CardDecision::Kind /*tag*/)
{
    return std::array{"approved", "rejected", "edited"};
}

/// Something that a person can do with a card.
enum class CardChoice {
    Approve,
    BreakGlass,
    AllowSession,
    AllowAlways,
    IgnoreCard,
    IgnoreAlways,
    Reject,
    Edit,
    Retry,
    Resolve,
    Undo,
    Exclude, ///< Leave out some of its rows.
    Comment,
    Ask,
    Erase,
};

constexpr auto enumNames(CardChoice /*tag*/)
{
    return std::array{"approve",       "break_glass", "allow_session", "allow_always", "ignore_card",
                      "ignore_always", "reject",      "edit",          "retry",        "resolve",
                      "undo",          "exclude",     "comment",       "ask",          "erase"};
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
    std::vector<Concern> concerns;
    /// Rows of the proposal that a person has left out. If there are any, it writes its rows, and runs no SQL.
    qint64 leftOut = 0;
    Timestamp createdAt;
    Timestamp expiresAt;
    QString title;         ///< Its proposer's own, or else `computedTitle`.
    QString titleBy;       ///< Empty unless `title` is its proposer's own, which the engine has not checked.
    QString computedTitle; ///< From its declaration, or else from its changes.
    QString request;       ///< The start of the words in which `requestedBy` asked for it.
    std::vector<CardEdit> edits;

    std::vector<Comment> comments;       ///< Oldest first. A replacement takes them over.
    std::vector<CardDecision> decisions; ///< Oldest first.
    Phase phase = Phase::None;
    QString note;        ///< Why it was rejected, is held, went stale, failed, expired or was withdrawn.
    QStringList ignored; ///< Each "table.column" in which others' changes do not make this card stale.
    ActionId replacedBy;
    ActionId undoneBy;                      ///< Set once that undo has been executed.
    std::optional<Timestamp> rowsRemovedAt; ///< By retention, or with its erasure.
    bool erased = false;                    ///< On request, with its parameters, titles, notes and comments.

    QString belongsTo;  ///< The person who started its session, or else who first proposed it.
    QStringList barred; ///< Who asked, steered or edited, and so gives none of the approvals that it `needs`.
    std::vector<ApprovalNeed> needs; ///< Without any, one approval by anybody who may decide is enough.
    std::vector<Approval> approvals; ///< Oldest first.
    QString brokenGlass;             ///< The reason for which an admin approved it past its needs.

    // The engine fills these in on the way to a client. They are empty in its own records.
    std::vector<CardChoice> choices; ///< What the card is open to.
    std::vector<CardChoice> may;     ///< Those of them that are open to this client.

    /// Of the last decision; empty without one.
    [[nodiscard]] QString decidedBy() const;
    [[nodiscard]] std::optional<Timestamp> decidedAt() const;

    /// The phase and the last decision as JSON has them, for scripts and in the store.
    struct Keys
    {
        QString decidedBy;
        std::optional<Timestamp> decidedAt;
        bool held = false;
        bool awaitsToken = false;
        bool handedOver = false;
    };

    [[nodiscard]] Keys keys() const;
    void setKeys(const Keys& given);

    template<class Self>
    static void fields(Self& self, auto field)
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
        field("note", self.note);
        field("replaced_by", self.replacedBy);
        field("undoes", self.undoes);
        field("reversible", self.reversible);
        field("why_irreversible", self.whyIrreversible);
        field("changed_by_others", self.changedByOthers);
        field("ignored", self.ignored);
        field("requested_by", self.requestedBy);
        field("edited_by", self.editedBy);
        field("concerns", self.concerns);
        field("left_out", self.leftOut);
        field("undone_by", self.undoneBy);
        field("rows_removed_at", self.rowsRemovedAt);
        field("erased", self.erased);
        field("title", self.title);
        field("title_by", self.titleBy);
        field("computed_title", self.computedTitle);
        field("request", self.request);
        field("edits", self.edits);
        field("comments", self.comments);
        field("belongs_to", self.belongsTo);
        field("barred", self.barred);
        field("needs", self.needs);
        field("approvals", self.approvals);
        field("broken_glass", self.brokenGlass);
        field("choices", self.choices);
        field("may", self.may);
        field("decisions", self.decisions);
        Keys flat = self.keys();
        field("decided_by", flat.decidedBy);
        field("decided_at", flat.decidedAt);
        field("held", flat.held);
        field("awaits_token", flat.awaitsToken);
        field("handed_over", flat.handedOver);
        if constexpr (!std::is_const_v<Self>)
            self.setKeys(flat);
    }
};

bool isOpenTo(const Action& action, CardChoice choice);
bool clientMay(const Action& action, CardChoice choice);

/// It waits for an approval that this client can give.
inline bool isMine(const Action& action)
{
    return clientMay(action, CardChoice::Approve);
}

/// Whether it waits for a decision, and its agent has not spoken since the last question.
bool awaitsAnswer(const Action& action);

/// A read that is a card only because a rule asks about it.
inline bool isRuledRead(const Action& action)
{
    return action.kind == ActionKind::Call && action.source.isEmpty();
}

/// The action or tool that it is, or that it takes back however many undos ago.
inline QString toolOf(const Action& action)
{
    return action.undoes.isEmpty() ? action.action : stringIn(member(action.params, "action"));
}

/// The client that may see it with the agent role; empty if one of Belay's own agents proposed it.
inline QString ownerOf(const Action& action)
{
    return action.sessionId.isEmpty() ? action.proposedBy : action.guestOwner;
}

} // namespace belay
