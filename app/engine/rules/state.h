#pragma once

#include "app/engine/rules/records.h"
#include "models/records/dashboard.h"

#include <map>
#include <set>

namespace belay {

/// The calls that a rule has allowed within one minute.
struct RuleUses
{
    Timestamp last;
    int count = 0;

    static void fields(auto& self, auto field)
    {
        field("last", self.last);
        field("count", self.count);
    }
};

/// Records by id, optionally as a layer over other records. A change is a layer over its batch, and a batch a
/// layer over what is on disk, so that a refusal or a failed commit has nothing to undo.
struct State
{
    const State* below = nullptr;
    std::map<SessionId, Session> sessions;
    std::map<AgentId, Agent> agents;
    std::map<ActionId, ActionRecord> actions;
    std::map<DashboardId, Dashboard> dashboards;          ///< Only those that this batch is about.
    std::map<QString, std::optional<AccessToken>> tokens; ///< Empty once revoked.
    std::map<QString, std::optional<Rule>> rules;         ///< Likewise.
    std::map<QString, std::vector<RuleUses>> ruleUses;    ///< Oldest first, and empty once they no longer count.
    /// The `effect` of each action whose outcome is unknown; false once that is resolved.
    std::map<std::pair<QString, ActionId>, bool> doubts;
    std::map<QString, AutomationRecord> automations;              ///< One that is blank need not be kept.
    std::map<QString, std::optional<SlackAccount>> slackAccounts; ///< By person.
    std::map<QString, std::optional<SlackPost>> slackPosts;       ///< By card.
    /// The actions by a hash of each part of their likeness. Only the bottom layer has it, which may hold very many.
    std::set<std::pair<std::size_t, ActionId>> byLikeness;

    [[nodiscard]] const Session* find(const SessionId& id) const;
    [[nodiscard]] const Agent* find(const AgentId& id) const;
    [[nodiscard]] const ActionRecord* find(const ActionId& id) const;
    [[nodiscard]] const Dashboard* find(const DashboardId& id) const;
    [[nodiscard]] const AccessToken* findToken(const QString& name) const;

    /// Of every layer, by name.
    [[nodiscard]] std::vector<const Rule*> allRules() const;
    [[nodiscard]] std::vector<const AccessToken*> allTokens() const;
    [[nodiscard]] std::map<QString, SlackAccount> allSlackAccounts() const;
    [[nodiscard]] std::vector<const SlackPost*> allSlackPosts() const;
    /// A blank one for a name that has none yet.
    [[nodiscard]] const AutomationRecord& automation(const QString& name) const;
    [[nodiscard]] std::map<QString, const std::vector<RuleUses>*> allRuleUses() const;
    /// An action with this effect whose outcome is unknown, if there is one.
    [[nodiscard]] ActionId doubtAbout(const QString& effect) const;

    /// The record in this layer, first copied from below if need be. It must exist.
    Session& edit(const SessionId& id);
    Agent& edit(const AgentId& id);
    ActionRecord& edit(const ActionId& id);
    AutomationRecord& editAutomation(const QString& name);

    /// Actions enter the bottom layer only by this, and leave it only by `release`.
    void absorb(State layer);
    void release(const ActionId& id);

    /// Of every layer, oldest first.
    [[nodiscard]] std::vector<const ActionRecord*> actionsLike(const Likeness& likeness) const;

    /// Whether the engine must keep the session in memory. The others are loaded when a command names them.
    [[nodiscard]] bool isLive(const Session& session) const;
    /// Of every layer, oldest first. Those whose ids do not start with `prefix` cost nothing.
    [[nodiscard]] std::vector<SessionId> sessionIds(const QString& prefix = {}) const;
    /// Of every layer.
    [[nodiscard]] std::set<ActionId> actionIds() const;

    /// The registry's name for its topmost ancestor. Its tools work in that agent's folder and container, so that it
    /// reaches no further than its parent.
    [[nodiscard]] QString workplaceOf(const Agent& agent) const;

    /// Whether it, an ancestor or its session is paused.
    [[nodiscard]] bool isPaused(const Agent& agent) const;
};

/// Parents come before their children.
std::vector<AgentId> agentsOf(const Session& session);

} // namespace belay
