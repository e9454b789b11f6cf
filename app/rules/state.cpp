#include "app/rules/state.h"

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
    for (auto& [key, record] : layer)
        table.insert_or_assign(key, std::move(record));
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

const AccessToken* State::findToken(const QString& name) const
{
    const auto* token = findIn(this, &State::tokens, name);
    return token && *token ? &**token : nullptr;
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
    overwrite(sessions, layer.sessions);
    overwrite(agents, layer.agents);
    overwrite(actions, layer.actions);
    overwrite(tokens, layer.tokens);
}

bool State::isLive(const Session& session) const
{
    return session.status == SessionStatus::Running || std::ranges::any_of(agentsOf(session), [this](const auto& id) {
               const Agent* agent = find(id);
               return agent->thinking || !agent->calls.empty();
           });
}

std::vector<AgentId> agentsOf(const Session& session)
{
    std::vector<AgentId> ids;
    for (const QString& name : session.agents)
        ids.push_back(agentIdOf(session.id, name));
    return ids;
}

} // namespace belay
