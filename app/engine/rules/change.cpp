#include "app/engine/rules/change.h"

namespace belay {

bool Change::isEmpty() const
{
    return records.sessions.empty() && records.agents.empty() && records.actions.empty() && records.tokens.empty()
        && records.rules.empty() && records.automations.empty() && records.slackAccounts.empty()
        && records.slackPosts.empty() && rows.empty() && messages.empty() && deliveries.empty() && memories.empty()
        && memoryErasures.empty() && erasures.empty() && dashboards.empty() && events.empty();
}

void Change::absorb(Change later)
{
    records.absorb(std::move(later.records));
    std::ranges::move(later.rows, std::back_inserter(rows));
    std::ranges::move(later.messages, std::back_inserter(messages));
    std::ranges::move(later.events, std::back_inserter(events));
    std::ranges::move(later.dashboards, std::back_inserter(dashboards));
    std::ranges::move(later.memories, std::back_inserter(memories));
    std::ranges::move(later.memoryErasures, std::back_inserter(memoryErasures));
    std::ranges::move(later.erasures, std::back_inserter(erasures));
    std::ranges::move(later.rowRemovals, std::back_inserter(rowRemovals));
    for (const auto& [seq, turn] : later.deliveries)
        deliver(seq, turn);
}

Message* Change::findMessage(qint64 seq)
{
    const auto found = std::ranges::lower_bound(messages, seq, {}, &Message::seq);
    return found != messages.end() && found->seq == seq ? &*found : nullptr;
}

void Change::deliver(qint64 seq, int turn)
{
    if (Message* message = findMessage(seq))
        message->turn = turn;
    else
        deliveries[seq] = turn;
}

} // namespace belay
