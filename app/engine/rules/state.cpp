#include "app/engine/rules/state.h"

#include <algorithm>

namespace belay {
namespace {

template<class Key, class Record>
const Record* findIn(const State* state, std::map<Key, Record> State::*table, const Key& key)
{
    for (; state; state = state->below) {
        if (const auto found = (state->*table).find(key); found != (state->*table).end())
            return &found->second;
    }
    return nullptr;
}

template<class Key, class Record>
Record& editIn(State& state, std::map<Key, Record> State::*table, const Key& key)
{
    const Record* current = findIn(&state, table, key);
    if (!current)
        qFatal("The rules edited %s, which is not loaded.", qPrintable(key.text));
    return (state.*table).try_emplace(key, *current).first->second;
}

template<class Table>
void overwrite(Table& table, Table& layer)
{
    table.merge(layer);
    for (auto& [key, record] : layer)
        table.insert_or_assign(key, std::move(record));
}

/// Those that no layer has revoked, by name.
template<class Record>
std::vector<const Record*> standingIn(const State* layer, std::map<QString, std::optional<Record>> State::*table)
{
    std::map<QString, const std::optional<Record>*> topmost;
    for (; layer; layer = layer->below) {
        for (const auto& [name, record] : layer->*table)
            topmost.emplace(name, &record);
    }
    std::vector<const Record*> standing;
    for (const auto& [name, record] : topmost) {
        if (*record)
            standing.push_back(&**record);
    }
    return standing;
}

std::vector<std::size_t> hashesOf(const Likeness& likeness)
{
    if (likeness.request.isEmpty())
        return {};
    if (likeness.rows.isEmpty())
        return {qHash(likeness.request)};
    return {qHash(likeness.request), qHash(likeness.rows)};
}

} // namespace

const Session* State::find(const SessionId& id) const
{
    return findIn(this, &State::sessions, id);
}

const Agent* State::find(const AgentId& id) const
{
    return findIn(this, &State::agents, id);
}

const ActionRecord* State::find(const ActionId& id) const
{
    return findIn(this, &State::actions, id);
}

const Dashboard* State::find(const DashboardId& id) const
{
    return findIn(this, &State::dashboards, id);
}

const AccessToken* State::findToken(const QString& name) const
{
    const auto* token = findIn(this, &State::tokens, name);
    return token && *token ? &**token : nullptr;
}

std::vector<const Rule*> State::allRules() const
{
    return standingIn(this, &State::rules);
}

std::map<QString, SlackAccount> State::allSlackAccounts() const
{
    std::map<QString, SlackAccount> all = below ? below->allSlackAccounts() : std::map<QString, SlackAccount>();
    for (const auto& [person, account] : slackAccounts) {
        if (account)
            all[person] = *account;
        else
            all.erase(person);
    }
    return all;
}

std::vector<const SlackPost*> State::allSlackPosts() const
{
    return standingIn(this, &State::slackPosts);
}

const AutomationRecord& State::automation(const QString& name) const
{
    static const AutomationRecord blank;
    const AutomationRecord* record = findIn(this, &State::automations, name);
    return record ? *record : blank;
}

AutomationRecord& State::editAutomation(const QString& name)
{
    return automations.try_emplace(name, automation(name)).first->second;
}

std::vector<const AccessToken*> State::allTokens() const
{
    return standingIn(this, &State::tokens);
}

std::map<QString, const std::vector<RuleUses>*> State::allRuleUses() const
{
    std::map<QString, const std::vector<RuleUses>*> topmost;
    for (const State* layer = this; layer; layer = layer->below) {
        for (const auto& [key, uses] : layer->ruleUses)
            topmost.emplace(key, &uses);
    }
    return topmost;
}

ActionId State::doubtAbout(const QString& effect) const
{
    for (const State* layer = this; layer; layer = layer->below) {
        for (auto doubt = layer->doubts.lower_bound({effect, {}});
             doubt != layer->doubts.end() && doubt->first.first == effect; ++doubt) {
            if (*findIn(this, &State::doubts, doubt->first))
                return doubt->first.second;
        }
    }
    return {};
}

Session& State::edit(const SessionId& id)
{
    return editIn(*this, &State::sessions, id);
}

Agent& State::edit(const AgentId& id)
{
    return editIn(*this, &State::agents, id);
}

ActionRecord& State::edit(const ActionId& id)
{
    return editIn(*this, &State::actions, id);
}

void State::absorb(State layer)
{
    for (auto action = layer.actions.begin(); !below && action != layer.actions.end(); ++action) {
        for (const std::size_t hash : hashesOf(action->second.likeness))
            byLikeness.emplace(hash, action->first);
    }
    overwrite(sessions, layer.sessions);
    overwrite(agents, layer.agents);
    overwrite(actions, layer.actions);
    overwrite(dashboards, layer.dashboards);
    overwrite(tokens, layer.tokens);
    overwrite(rules, layer.rules);
    overwrite(ruleUses, layer.ruleUses);
    overwrite(doubts, layer.doubts);
    overwrite(automations, layer.automations);
    overwrite(slackAccounts, layer.slackAccounts);
    overwrite(slackPosts, layer.slackPosts);
}

void State::release(const ActionId& id)
{
    for (const std::size_t hash : hashesOf(actions.at(id).likeness))
        byLikeness.erase({hash, id});
    actions.erase(id);
}

std::vector<const ActionRecord*> State::actionsLike(const Likeness& likeness) const
{
    if (likeness.request.isEmpty())
        return {};
    std::map<qint64, const ActionRecord*> found;
    const auto consider = [&](const ActionRecord& record) {
        if (record.likeness.request == likeness.request
            || (!likeness.rows.isEmpty() && record.likeness.rows == likeness.rows))
            found.emplace(record.action.number, &record);
    };
    const State* layer = this;
    for (; layer->below; layer = layer->below) {
        for (const auto& [id, record] : layer->actions)
            consider(record);
    }
    for (const std::size_t hash : hashesOf(likeness)) {
        for (auto entry = layer->byLikeness.lower_bound({hash, {}});
             entry != layer->byLikeness.end() && entry->first == hash; ++entry) {
            if (const ActionRecord* record = layer->find(entry->second))
                consider(*record);
        }
    }
    std::vector<const ActionRecord*> records;
    records.reserve(found.size());
    for (const auto& [number, record] : found)
        records.push_back(record);
    return records;
}

bool State::isLive(const Session& session) const
{
    return isActive(session)
        || std::ranges::any_of(agentsOf(session), [this](const auto& id) { return !find(id)->calls.empty(); });
}

std::vector<SessionId> State::sessionIds(const QString& prefix) const
{
    std::map<qint64, SessionId> byNumber;
    for (const State* layer = this; layer; layer = layer->below) {
        for (auto entry = layer->sessions.lower_bound(SessionId{prefix});
             entry != layer->sessions.end() && entry->first.text.startsWith(prefix); ++entry)
            byNumber.emplace(entry->second.number, entry->first);
    }
    std::vector<SessionId> ids;
    ids.reserve(byNumber.size());
    for (const auto& [number, id] : byNumber)
        ids.push_back(id);
    return ids;
}

std::set<ActionId> State::actionIds() const
{
    std::set<ActionId> ids = below ? below->actionIds() : std::set<ActionId>();
    for (const auto& [id, record] : actions)
        ids.insert(id);
    return ids;
}

QString State::workplaceOf(const Agent& agent) const
{
    return agent.parent.isEmpty() ? agent.kind : workplaceOf(*find(agent.parent));
}

bool State::isPaused(const Agent& agent) const
{
    if (agent.paused)
        return true;
    return agent.parent.isEmpty() ? find(agent.sessionId)->status == SessionStatus::Paused
                                  : isPaused(*find(agent.parent));
}

std::vector<AgentId> agentsOf(const Session& session)
{
    std::vector<AgentId> ids;
    ids.reserve(session.members.size());
    for (const Member& member : session.members)
        ids.push_back(agentIdOf(session.id, member.name));
    return ids;
}

} // namespace belay
