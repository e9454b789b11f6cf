#include "app/engine/store/history.h"
#include "app/engine/store/text_search.h"
#include "models/base/limits.h"

#include <limits>

namespace belay {
namespace {

constexpr qsizetype searchedBytesPerPage = 8 * mebibyte;

Result<QString> searchableText(History& history, const Message& message)
{
    Result<QString> text = message.text.size() < message.length ? history.wholeText(message.seq) : message.text;
    if (!text)
        return text;
    for (const ToolCall& call : message.toolCalls)
        *text += '\n' + call.name + ' ' + toText(call.arguments);
    return text;
}

} // namespace

Result<Page<SearchHit>> History::page(const SearchMessages& query)
{
    const Result<QStringList> terms = store::searchTerms(query.text, query.limit);
    if (!terms)
        return terms.error();

    Result<Page<SearchHit>> found = Page<SearchHit>();
    qint64 last = 0;
    qsizetype bytes = 0;
    const auto search = [&](const Message& message, qsizetype storedSize) {
        if (std::ssize(found->items) == query.limit || bytes >= searchedBytesPerPage) {
            found->next = last;
            return false;
        }
        const Result<QString> text = searchableText(*this, message);
        if (!text) {
            found = text.error();
            return false;
        }
        last = message.seq;
        bytes += std::max(storedSize, text->size());
        if (store::holdsAll(*text, *terms)) {
            const Result<Session> owner = session(message.sessionId);
            // The messages of a large session outlast it for a moment.
            if (!owner || (!query.onlyOf.isEmpty() && owner->startedBy != query.onlyOf))
                return true;
            found->items.push_back({message.seq, message.sessionId, owner->title, message.role, message.author,
                                    message.time, store::excerptAround(*text, terms->front())});
        }
        return true;
    };
    if (const Result<> read = eachMessageBefore(query.after.value_or(std::numeric_limits<qint64>::max()), search);
        !read)
        return read.error();
    return found;
}

} // namespace belay
