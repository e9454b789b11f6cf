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

QString searchableText(store::Database& database, const Message& message)
{
    QString text = message.text;
    if (text.size() < message.length) {
        store::Statement part = database.prepare("SELECT text FROM message_parts WHERE message = ? ORDER BY part");
        part.bind(message.seq);
        while (part.next())
            text += part.text(0);
    }
    for (const ToolCall& call : message.toolCalls)
        text += '\n' + call.name + ' ' + toText(call.arguments);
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

    return m_database.attempt<Page<SearchHit>>([&] {
        store::Statement row = m_database.prepare("SELECT record FROM messages WHERE seq < ? ORDER BY seq DESC");
        row.bind(query.after.value_or(std::numeric_limits<qint64>::max()));
        Page<SearchHit> page;
        qint64 last = 0;
        for (qsizetype bytes = 0; row.next();) {
            if (std::ssize(page.items) == query.limit || bytes >= searchedBytesPerPage) {
                page.next = last;
                break;
            }
            const auto message = row.record<Message>(0);
            const QString text = searchableText(m_database, message);
            last = message.seq;
            bytes += std::max(row.bytes(0).size(), text.size());
            const auto holds = [&text](const QString& term) { return text.contains(term, Qt::CaseInsensitive); };
            if (!std::ranges::all_of(terms, holds))
                continue;
            store::Statement title =
                m_database.prepare("SELECT json_extract(record, '$.title') FROM sessions WHERE id = ?");
            title.bind(message.sessionId.text);
            page.items.push_back({message.seq, message.sessionId, title.next() ? title.text(0) : QString(),
                                  message.role, message.author, message.time, excerptAround(text, terms.front())});
        }
        return page;
    });
}

} // namespace belay
