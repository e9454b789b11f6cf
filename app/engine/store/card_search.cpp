#include "app/engine/store/history.h"
#include "app/engine/store/text_search.h"

namespace belay {
namespace {

/// Each holds up to a mebibyte.
constexpr int cardPagesPerSearch = 8;

QString searchableText(const Action& action)
{
    QStringList parts{action.id.text,
                      action.title,
                      action.computedTitle,
                      action.summary,
                      action.action,
                      action.source,
                      nameOf(action.status),
                      action.proposedBy,
                      action.requestedBy,
                      action.request,
                      action.reason,
                      action.note,
                      action.undoneBy.isEmpty() ? "" : "undone",
                      toText(action.params)};
    for (const CardDecision& decision : action.decisions)
        parts << decision.by;
    for (const Comment& comment : action.comments)
        parts << comment.by << comment.text;
    return (parts + action.editedBy).join('\n');
}

} // namespace

Result<Page<Action>> History::page(const SearchActions& query)
{
    const Result<QStringList> terms = store::searchTerms(query.text, query.limit);
    if (!terms)
        return terms.error();
    Page<Action> found{.next = query.after};
    for (int read = 0; read < cardPagesPerSearch && (read == 0 || found.next); ++read) {
        Result<Page<Action>> cards = page(
            ListActions{.statuses = query.statuses, .after = found.next, .limit = maxPageSize, .onlyOf = query.onlyOf},
            {});
        if (!cards)
            return cards;
        for (Action& action : cards->items) {
            if (!store::holdsAll(searchableText(action), *terms))
                continue;
            if (std::ssize(found.items) == query.limit) {
                found.next = found.items.back().number;
                return found;
            }
            found.items.push_back(std::move(action));
        }
        found.next = cards->next;
        // So a reply is no larger than a page of the list.
        if (!found.items.empty())
            break;
    }
    return found;
}

} // namespace belay
