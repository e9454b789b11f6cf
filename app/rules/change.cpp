#include "app/rules/change.h"

namespace belay {

bool Change::isEmpty() const
{
    return records.sessions.empty() && records.agents.empty() && records.actions.empty() && records.tokens.empty()
        && rows.empty() && messages.empty() && events.empty();
}

void Change::absorb(Change later)
{
    records.absorb(std::move(later.records));
    std::ranges::move(later.rows, std::back_inserter(rows));
    std::ranges::move(later.messages, std::back_inserter(messages));
    std::ranges::move(later.events, std::back_inserter(events));
}

} // namespace belay
