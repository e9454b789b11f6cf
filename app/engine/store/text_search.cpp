#include "app/engine/store/text_search.h"

#include "models/base/page.h"
#include "models/base/text.h"

#include <algorithm>

namespace belay::store {

Result<QStringList> searchTerms(const QString& text, int limit)
{
    constexpr qsizetype longest = 500;
    QStringList terms;
    bool quoted = false;
    for (const QString& part : text.size() > longest ? QStringList() : text.split('"')) {
        terms << (quoted ? QStringList{part} : part.simplified().split(' '));
        quoted = !quoted;
    }
    terms.removeAll(QString(""));
    if (terms.isEmpty()) {
        return Error{ErrorCode::Invalid,
                     QString("\"text\" must hold a word to search for, and at most %1 characters.").arg(longest)};
    }
    if (limit < 1 || limit > maxPageSize)
        return Error{ErrorCode::Invalid, QString("\"limit\" must be from 1 to %1.").arg(maxPageSize)};
    return terms;
}

bool holdsAll(const QString& text, const QStringList& terms)
{
    return std::ranges::all_of(terms,
                               [&text](const QString& term) { return text.contains(term, Qt::CaseInsensitive); });
}

QString excerptAround(const QString& text, const QString& term)
{
    constexpr qsizetype lead = 30;
    constexpr qsizetype length = 200;
    const qsizetype start =
        startOf(text, std::max<qsizetype>(text.indexOf(term, 0, Qt::CaseInsensitive) - lead, 0)).size();
    return (start > 0 ? "…" : "") + shortened(text.mid(start, length + 1), length).simplified();
}

} // namespace belay::store
