#include "app/engine/store/store.h"

#include "app/engine/rules/duplicates.h"
#include "app/engine/store/card_seals.h"
#include "app/engine/store/row_slices.h"
#include "models/base/text.h"

namespace belay {
namespace {

constexpr qsizetype messageStartLength = 16'000;
constexpr qsizetype messagePartLength = 256'000;
constexpr Milliseconds replyLifetime = std::chrono::days(7);

QString tallyOf(const Message& message)
{
    if (message.role == MessageRole::Tool)
        return message.isError ? "failure" : "success";
    return isAnswer(message) ? "answer" : "";
}

StoredMessage splitMessage(Message message)
{
    const QString whole = std::exchange(message.text, startOf(message.text, messageStartLength));
    StoredMessage kept{.providerData = std::exchange(message.providerData, {}), .tally = tallyOf(message)};
    for (qsizetype offset = message.text.size(); offset < whole.size(); offset += kept.parts.back().size())
        kept.parts << startOf(whole.mid(offset, messagePartLength + 1), messagePartLength);
    kept.start = std::move(message);
    return kept;
}

} // namespace

Result<State> Store::loadLive()
{
    Result<State> live = liveRecords();
    if (!live)
        return live;
    for (const auto& [id, session] : live->sessions) {
        if (const Result<> loaded = loadAgents(session, *live); !loaded)
            return loaded.error();
    }
    for (auto& [id, record] : live->actions) {
        if (record.action.status == ActionStatus::Unknown)
            live->doubts[{record.effect, id}] = true;
        // Format 1 had none.
        else if (record.likeness.request.isEmpty() && !record.harmless)
            record.likeness = rules::likenessOf(record.action, QByteArray());
    }
    std::erase_if(live->actions, [](const auto& entry) { return !isOpen(entry.second.action.status); });
    return live;
}

Result<> Store::load(const SessionId& id, State& state)
{
    if (state.find(id))
        return Done{};
    Result<std::optional<Session>> found = findSession(id);
    if (!found)
        return found.error();
    if (!*found)
        return Done{};
    Result<> loaded = loadAgents(**found, state);
    if (loaded)
        state.sessions[id] = std::move(**found);
    return loaded;
}

Result<> Store::load(const ActionId& id, State& state)
{
    if (state.find(id))
        return Done{};
    Result<std::optional<ActionRecord>> found = findAction(id);
    if (!found)
        return found.error();
    if (*found)
        state.actions[id] = std::move(**found);
    return Done{};
}

Result<> Store::load(const DashboardId& id, State& state)
{
    Result<std::optional<Dashboard>> found = findDashboard(id);
    if (!found)
        return found.error();
    if (*found)
        state.dashboards[id] = std::move(**found);
    return Done{};
}

Result<> Store::load(const Likeness& likeness, State& state)
{
    const Result<std::vector<ActionRecord>> runs = latestRuns(likeness);
    if (!runs)
        return runs.error();
    for (const ActionRecord& run : *runs) {
        if (!state.find(run.action.id))
            state.actions[run.action.id] = run;
    }
    return Done{};
}

Result<> Store::loadTiedTo(const ActionId& id, State& state)
{
    std::vector<ActionId> tied{id};
    for (std::size_t next = 0; next < tied.size(); ++next) {
        const Result<> loaded = load(tied[next], state);
        Result<std::vector<ActionId>> others = loaded ? undosOf(tied[next]) : loaded.error();
        if (!others)
            return others.error();
        const ActionRecord* record = state.find(tied[next]);
        if (!record)
            continue;
        const Action& card = record->action;
        if (const Result<> found = load(card.sessionId, state); !found && found.error().code != ErrorCode::NotFound)
            return found.error();
        others->insert(others->end(), {card.replaces, card.replacedBy, card.undoes});
        for (const ActionId& other : *others) {
            if (!other.isEmpty() && std::ranges::count(tied, other) == 0)
                tied.push_back(other);
        }
    }
    return Done{};
}

Result<> Store::commit(Change& change, const std::vector<StoredReply>& replies, qint64 lastNumber, Timestamp now)
{
    const Result<store::ChainHead> head = chainHead();
    if (!head)
        return head.error();
    Commit whole{change, replies, lastNumber, now, now - replyLifetime};
    for (const auto& [seq, turn] : change.deliveries) {
        Result<Message> message = queuedMessage(seq);
        if (!message)
            return message.error();
        message->turn = turn;
        whole.delivered.push_back(*std::move(message));
    }
    for (Message& message : std::exchange(change.messages, {}))
        whole.messages.push_back(splitMessage(std::move(message)));
    for (ActionRows& given : change.rows)
        store::addRows(whole, given, change.records.find(given.action)->action.source);
    store::sealCards(change, whole.rows);
    store::chainEvents(*head, change.events);

    Result<> written = write(whole);
    change.messages = std::move(whole.delivered);
    for (StoredMessage& message : whole.messages)
        change.messages.push_back(std::move(message.start));
    return written;
}

Result<> Store::loadAgents(const Session& session, State& state)
{
    for (const AgentId& id : agentsOf(session)) {
        Result<Agent> found = agent(id);
        if (!found)
            return found.error();
        state.agents[id] = *std::move(found);
    }
    return Done{};
}

} // namespace belay
