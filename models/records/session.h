#pragma once

#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"
#include "models/records/actor.h"
#include "models/records/automation.h"
#include "models/records/crew.h"
#include "models/records/drill.h"
#include "models/records/guest.h"
#include "models/records/member.h"
#include "models/records/usage.h"

#include <QStringList>

#include <array>
#include <vector>

namespace belay {

/// `Running` includes waiting for a person.
enum class SessionStatus { Idle, Running, Paused, Completed, Failed, Stopped };

constexpr auto enumNames(SessionStatus /*tag*/)
{
    return std::array{"idle", "running", "paused", "completed", "failed", "stopped"};
}

/// One conversation between operators and agents.
struct Session
{
    SessionId id;
    qint64 number = 0; ///< Rises with each new session; lists are paged by it.
    QString title;
    SessionStatus status = SessionStatus::Idle;
    QString statusReason;        ///< Why it failed or paused, and what to do about it.
    QStringList agents;          ///< The main agent, then the other members of a crew.
    std::vector<Member> members; ///< Those, then every subagent in the order they were started.
    QString model;               ///< The reference of the model in use.
    bool offline = false;        ///< That model is the rule-based one, which every client must say.
    int currentTurn = 0;         ///< The number of the latest model call, by any of its agents.
    QString answer;              ///< The start of the last final answer; the transcript holds all of it.
    Usage usage;                 ///< Of its whole tree.
    qint64 changedRows = 0;      ///< By its actions that were executed, or may have been.
    int turnsBeforeRequest = 0;  ///< With the next, where the limits of a request count from.
    qint64 tokensBeforeRequest = 0;
    Budget budget;
    bool overBudget = false;              ///< It is paused for that reason, and raising the budget resumes it.
    bool working = false;                 ///< It will change without anyone's help: a step is due or under way.
    std::vector<ActionId> pendingActions; ///< Its proposals that wait for a decision.
    std::vector<Question> questions;
    std::optional<Crew> crew;
    std::optional<Drill> drill;
    std::optional<Guest> guest;
    std::optional<Firing> firing;
    QString channel; ///< Names the interface that started it, if that must find its own sessions again.
    Json labels;     ///< Whatever its starter wants to keep with it.
    Timestamp createdAt;
    Timestamp updatedAt;
    std::optional<Timestamp> endedAt; ///< Set while it is completed, failed or stopped.
    QString startedBy;                ///< A person. No other member sees it.
    std::vector<Person> askers;       ///< Everybody who has started it or spoken to it.
    QStringList advisers;             ///< Whose words on its cards have reached its agents since then.
    bool heldByOperator = false;      ///< An operator has paused or stopped some of it, which no member may undo.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("title", self.title);
        field("status", self.status);
        field("status_reason", self.statusReason);
        field("agents", self.agents);
        field("model", self.model);
        field("offline", self.offline);
        field("current_turn", self.currentTurn);
        field("answer", self.answer);
        field("usage", self.usage);
        field("working", self.working);
        field("pending_actions", self.pendingActions);
        field("members", self.members);
        field("changed_rows", self.changedRows);
        field("turns_before_request", self.turnsBeforeRequest);
        field("tokens_before_request", self.tokensBeforeRequest);
        field("budget", self.budget);
        field("over_budget", self.overBudget);
        field("questions", self.questions);
        field("crew", self.crew);
        field("drill", self.drill);
        field("guest", self.guest);
        field("firing", self.firing);
        field("channel", self.channel);
        field("labels", self.labels);
        field("started_by", self.startedBy);
        field("askers", self.askers);
        field("advisers", self.advisers);
        field("held_by_operator", self.heldByOperator);
        field("ended_at", self.endedAt);
        field("created_at", self.createdAt);
        field("updated_at", self.updatedAt);
    }
};

/// It has begun and not ended.
inline bool isActive(const Session& session)
{
    return session.status == SessionStatus::Running || session.status == SessionStatus::Paused;
}

} // namespace belay
