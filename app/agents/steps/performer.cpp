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

ApprovedRows storedRows(HistoryReaders& readers, const ActionId& id, ChangeSet set)
{
    return ApprovedRows([&readers, id, set](const ApprovedRows::Take& take) -> Result<> {
        ListChanges query{.id = id, .set = set};
        do {
            Result<Page<RowChange>> page = Page<RowChange>();
            readers.readHere([&](History& history) { page = history.page(query); });
            if (!page)
                return page.error();
            for (RowChange& row : page->items)
                take(std::move(row));
            query.after = page->next;
        } while (query.after);
        return Done{};
    });
}

Result<RowChanges> storedChanges(HistoryReaders& readers, const ActionId& id, ChangeSet set)
{
    return storedRows(readers, id, set).all();
}

SourceWork::Refusal asUnavailable(Performer::Ended done)
{
    return [done = std::move(done)](const Error& error) {
        done(execution::Unavailable{error.message, error.code == ErrorCode::Internal});
    };
}

} // namespace belay
