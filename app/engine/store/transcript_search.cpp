#include "app/engine/store/history.h"
#include "models/base/limits.h"
#include "models/base/text.h"

#include <limits>

namespace belay {
namespace {

// There is no index, since one would keep the words of deleted sessions. A page reads only so much instead.
constexpr qsizetype searchedBytesPerPage = 8 * mebibyte;
constexpr qsizetype longestSearch = 500;

/// What is in double quotes is one term.
QStringList searchTerms(const QString& text)
{
    QStringList terms;
    bool quoted = false;
    for (const QString& part : text.split('"')) {
        terms << (quoted ? QStringList{part} : part.simplified().split(' '));
        quoted = !quoted;
    }
    terms.removeAll(QString(""));
    return terms;
}

Result<QString> searchableText(History& history, const Message& message)
{
    Result<QString> text = message.text.size() < message.length ? history.wholeText(message.seq) : message.text;
    if (!text)
        return text;
    for (const ToolCall& call : message.toolCalls)
        *text += '\n' + call.name + ' ' + toText(call.arguments);
    return text;
}

QString excerptAround(const QString& text, const QString& term)
{
    constexpr qsizetype lead = 30;
    constexpr qsizetype length = 200;
    qsizetype start = std::max<qsizetype>(text.indexOf(term, 0, Qt::CaseInsensitive) - lead, 0);
    start += text[start].isLowSurrogate() ? 1 : 0;
    return (start > 0 ? "…" : "") + shortened(text.mid(start, length + 1), length).simplified();
}

} // namespace

Result<Page<SearchHit>> History::page(const SearchMessages& query)
{
    const QStringList terms = searchTerms(query.text);
    if (terms.isEmpty() || query.text.size() > longestSearch) {
        return Error{ErrorCode::Invalid,
                     QString("\"text\" must hold a word to search for, and at most %1 characters.").arg(longestSearch)};
    }
    if (query.limit < 1 || query.limit > maxPageSize)
        return Error{ErrorCode::Invalid, QString("\"limit\" must be from 1 to %1.").arg(maxPageSize)};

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
        const auto holds = [&text](const QString& term) { return text->contains(term, Qt::CaseInsensitive); };
        if (std::ranges::all_of(terms, holds)) {
            const Result<Session> owner = session(message.sessionId);
            found->items.push_back({message.seq, message.sessionId, owner ? owner->title : QString(), message.role,
                                    message.author, message.time, excerptAround(*text, terms.front())});
        }
        return true;
    };
    if (const Result<> read = eachMessageBefore(query.after.value_or(std::numeric_limits<qint64>::max()), search);
        !read)
        return read.error();
    return found;
}

} // namespace belay
