#pragma once

#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"

namespace belay {

/// `options`, followed by `--after` and `--limit`.
std::vector<Option> withPaging(std::vector<Option> options);

/// Puts `--after` and `--limit` into the query. On failure it has ended the invocation.
template<class Q>
[[nodiscard]] bool readPaging(Invocation& invocation, Q& query)
{
    std::optional<qint64> limit;
    if (!invocation.readNumber("after", 0, std::numeric_limits<qint64>::max(), query.after)
        || !invocation.readNumber("limit", 1, maxPageSize, limit))
        return false;
    query.limit = static_cast<int>(limit.value_or(invocation.wantsJson() ? defaultPageSize : maxPageSize));
    return true;
}

/// How a list looks as a table.
template<class Item>
struct Listing
{
    QStringList titles;
    std::vector<Align> alignments;
    std::function<Lines(const Item&)> cells;
    QString whenEmpty;
    bool clips = true; ///< At a terminal, a long row is cut to one line.
};

/// Prints a page's rows. False if that was the last page to print, and the invocation has ended.
bool printPage(Invocation& invocation, Table& table, const Cursor& next, bool limitReached, bool clips = true);

/// Ends the invocation with one page as JSON, or with a table of every page, unless `--limit` stops it.
template<class Q, class Item>
void printList(Invocation& invocation, Q query, const Listing<Item>& listing, std::shared_ptr<Table> table = {})
{
    invocation.query(query, [&invocation, query, listing, table](const Page<Item>& page) mutable {
        if (invocation.wantsJson())
            return invocation.finish(encode(page));
        query.after = page.next;
        if (page.items.empty() && page.next)
            return printList(invocation, query, listing, table);
        if (!table && page.items.empty()) {
            invocation.console().print(listing.whenEmpty);
            return invocation.end(ExitStatus::Done);
        }
        if (!table) {
            table = std::make_shared<Table>(listing.alignments);
            table->addHeader(listing.titles);
        }
        for (const Item& item : page.items)
            table->add(listing.cells(item));
        if (invocation.arguments().has("limit"))
            query.limit -= static_cast<int>(page.items.size());
        if (printPage(invocation, *table, page.next, query.limit <= 0, listing.clips))
            printList(invocation, query, listing, table);
    });
}

} // namespace belay
