#include "tests/engine/rules/memory_store.h"

#include "app/engine/store/stored.h"

namespace belay::test {
namespace {

template<class Record>
Record readBack(const Record& record)
{
    return store::readRecord<Record>(store::stored(record));
}

template<class Record>
std::optional<Record> readBackAny(const Record* record)
{
    return record ? std::optional(readBack(*record)) : std::nullopt;
}

} // namespace

Result<std::optional<StoredReply>> MemoryStore::replyTo(const QString& commandKey)
{
    const auto found = m_replies.find(commandKey);
    return found == m_replies.end() ? std::nullopt : std::optional(found->second);
}

Result<> MemoryStore::write(const Commit& commit)
{
    if (failuresToCome > 0) {
        --failuresToCome;
        ++failures;
        return Error{ErrorCode::Storage, "The disk is full."};
    }
    const Change& change = commit.change;
    if (!change.events.empty() && change.events.front().seq != std::ssize(events) + 1)
        return Error{ErrorCode::Storage, "That would leave a gap in the audit."};
    records.absorb(change.records);
    for (const Message& message : commit.delivered)
        messages.at(message.seq) = message;
    for (const StoredMessage& message : commit.messages)
        messages[message.start.seq] = message.start;
    std::ranges::copy(change.events, std::back_inserter(events));
    for (const StoredReply& reply : commit.replies)
        m_replies[reply.commandKey] = reply;
    for (const SessionId& id : change.erasures)
        records.sessions.erase(id);
    m_lastNumber = commit.lastNumber;
    return Done{};
}

Result<State> MemoryStore::liveRecords()
{
    State live{.tokens = records.tokens, .rules = records.rules, .ruleUses = records.ruleUses};
    for (const auto& [name, record] : records.automations)
        live.automations[name] = readBack(record);
    for (const auto& [id, session] : records.sessions) {
        if (records.isLive(session))
            live.sessions[id] = readBack(session);
    }
    for (const auto& [id, record] : records.actions) {
        if (isOpen(record.action.status) || record.action.status == ActionStatus::Unknown)
            live.actions[id] = readBack(record);
    }
    return live;
}

Result<store::ChainHead> MemoryStore::chainHead()
{
    return events.empty() ? store::ChainHead{} : store::ChainHead{events.back().seq, events.back().hash};
}

Result<std::optional<Session>> MemoryStore::findSession(const SessionId& id)
{
    return readBackAny(records.find(id));
}

Result<std::optional<ActionRecord>> MemoryStore::findAction(const ActionId& id)
{
    return readBackAny(records.find(id));
}

Result<std::optional<Dashboard>> MemoryStore::findDashboard(const DashboardId& id)
{
    const Dashboard* dashboard = records.find(id);
    return readBackAny(dashboard && !dashboard->deleted ? dashboard : nullptr);
}

Result<std::vector<ActionRecord>> MemoryStore::latestRuns(const Likeness& likeness)
{
    std::vector<ActionRecord> runs;
    for (const auto part : {&Likeness::request, &Likeness::rows}) {
        const ActionRecord* latest = nullptr;
        for (const auto& [id, record] : records.actions) {
            if (record.action.status == ActionStatus::Executed && record.likeness.*part == likeness.*part
                && (!latest || latest->action.number < record.action.number))
                latest = &record;
        }
        if (latest && !(likeness.*part).isEmpty())
            runs.push_back(readBack(*latest));
    }
    return runs;
}

Result<Agent> MemoryStore::agent(const AgentId& id)
{
    return readBack(records.agents.at(id));
}

Result<Message> MemoryStore::queuedMessage(qint64 seq)
{
    return readBack(messages.at(seq));
}

} // namespace belay::test
