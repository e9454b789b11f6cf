#pragma once

#include "models/base/enum_names.h"
#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

namespace belay {

enum class EventType {
    Unknown, ///< From a later version. See Event::typeName.
    SessionStarted,
    SessionCompleted,
    SessionFailed,
    SessionPaused,
    SessionResumed,
    SessionStopped,
    MessageSent,
    ModelReplied,
    ModelRetried,
    ToolCalled,
    ProposalRepeated,
    ActionProposed,
    ActionApproved,
    ActionVoted,
    GlassBroken,
    ActionRejected,
    ActionEdited,
    ActionHeld,
    ActionExecuted,
    ActionFailed,
    ActionStale,
    ActionUnknown,
    ActionResolved,
    ActionExpired,
    ActionWithdrawn,
    DashboardPublished,
    DashboardRevised,
    DashboardDeleted,
    TokenAdded,
    TokenRevoked,
    CommandQueued,
    CommandDelivered,
    AgentSpawned,
    AgentFinished,
    AgentPaused,
    AgentResumed,
    AgentStopped,
    MilestonePosted,
    NoteSent,
    QuestionAsked,
    QuestionAnswered,
    BudgetSet,
    SuspectMarked,
    DrillEvaluated,
    DrillRevealed,
    AgentSaved,
    AgentDeleted,
    MemoryCleared,
    SessionDeleted,
    RuleAdded,
    RuleRevoked,
    CallDenied,
    PreviewDropped,
    ColumnsIgnored,
    ActionUndone,
    StoreRestored,
    ActionCommented,
    AutomationFired,
    AutomationFinished,
    AutomationPaused,
    AutomationResumed,
    AutomationSaved,
    AutomationDeleted,
    SlackLinked,
    SlackUnlinked,
    SettingsChanged,
    RowsRemoved,
    ActionErased,
};

constexpr auto enumNames(EventType /*tag*/)
{
    return std::array{
        "unknown",           "session_started",     "session_completed", "session_failed",     "session_paused",
        "session_resumed",   "session_stopped",     "message_sent",      "model_replied",      "model_retried",
        "tool_called",       "proposal_repeated",   "action_proposed",   "action_approved",    "action_voted",
        "glass_broken",      "action_rejected",     "action_edited",     "action_held",        "action_executed",
        "action_failed",     "action_stale",        "action_unknown",    "action_resolved",    "action_expired",
        "action_withdrawn",  "dashboard_published", "dashboard_revised", "dashboard_deleted",  "token_added",
        "token_revoked",     "command_queued",      "command_delivered", "agent_spawned",      "agent_finished",
        "agent_paused",      "agent_resumed",       "agent_stopped",     "milestone_posted",   "note_sent",
        "question_asked",    "question_answered",   "budget_set",        "suspect_marked",     "drill_evaluated",
        "drill_revealed",    "agent_saved",         "agent_deleted",     "memory_cleared",     "session_deleted",
        "rule_added",        "rule_revoked",        "call_denied",       "preview_dropped",    "columns_ignored",
        "action_undone",     "store_restored",      "action_commented",  "automation_fired",   "automation_finished",
        "automation_paused", "automation_resumed",  "automation_saved",  "automation_deleted", "slack_linked",
        "slack_unlinked",    "settings_changed",    "rows_removed",      "action_erased"};
}

/// In rising order of urgency.
enum class Severity { Info, Success, Attention, Danger };

constexpr auto enumNames(Severity /*tag*/)
{
    return std::array{"info", "success", "attention", "danger"};
}

/// One line of the audit. Events are permanent, so they hold no transcript text and no rows.
struct Event
{
    qint64 seq = 0; ///< Set by the store: 1, 2, 3… without gaps.
    Timestamp time;
    EventType type = EventType::SessionStarted;
    Severity severity = Severity::Info;
    QString actor;
    SessionId sessionId;
    ActionId actionId;
    QString summary;
    Json details = Json::object();
    QString hash;        ///< Set by the store: covers the other fields and the previous event's hash.
    QString unknownType; ///< What a type that is `Unknown` here was called.

    [[nodiscard]] QString typeName() const { return type == EventType::Unknown ? unknownType : nameOf(type); }

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("time", self.time);
        if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>) {
            QString name;
            field("type", name);
            self.type = enumNamed<EventType>(name).value_or(EventType::Unknown);
            self.unknownType = self.type == EventType::Unknown ? name : QString();
        } else if (self.type == EventType::Unknown) {
            field("type", self.unknownType);
        } else {
            field("type", self.type);
        }
        field("severity", self.severity);
        field("actor", self.actor);
        field("session_id", self.sessionId);
        field("action_id", self.actionId);
        field("summary", self.summary);
        field("details", self.details);
        field("hash", self.hash);
    }
};

} // namespace belay
