#include "app/agents/steps/performer.h"

namespace belay {

void Performer::preview(const Asker& /*asker*/, const Intent& /*intent*/, const Callback<Proposal>& done)
{
    done(Error{ErrorCode::Conflict, "This call cannot be previewed."});
}

void Performer::previewUndo(const Asker& /*asker*/, const Action& /*original*/, const Callback<Proposal>& done)
{
    done(Error{ErrorCode::Conflict, "This call cannot be undone."});
}

Result<RowChanges> storedChanges(HistoryReaders& readers, const ActionId& id, ChangeSet set)
{
    Result<RowChanges> changes = RowChanges();
    readers.readHere([&](History& history) {
        ListChanges query{.id = id, .set = set};
        do {
            Result<Page<RowChange>> page = history.page(query);
            if (!page) {
                changes = page.error();
                return;
            }
            std::ranges::move(page->items, std::back_inserter(*changes));
            query.after = page->next;
        } while (query.after);
    });
    return changes;
}

SourceWork::Refusal asUnavailable(Performer::Ended done)
{
    return [done = std::move(done)](const Error& error) {
        done(execution::Unavailable{error.message, error.code == ErrorCode::Internal});
    };
}

} // namespace belay
