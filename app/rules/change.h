#pragma once

#include "app/rules/state.h"
#include "models/domain/queries.h"

namespace belay {

struct ActionRows
{
    ActionId action;
    ChangeSet set = ChangeSet::Previewed;
    RowChanges changes;
};

/// What one input, or a batch of them, alters. It is committed whole or not at all.
struct Change
{
    State records;
    std::vector<ActionRows> rows;
    std::vector<Message> messages;
    std::vector<Event> events;

    [[nodiscard]] bool isEmpty() const;
    void absorb(Change later);
};

} // namespace belay
