#include "app/tools/names.h"

#include "models/domain/text.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace belay {
namespace {

constexpr qsizetype longestQuote = 100;

qsizetype editDistance(const QString& left, const QString& right)
{
    std::vector<qsizetype> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : left) {
        qsizetype diagonal = row[0]++;
        for (qsizetype i = 0; i < right.size(); ++i) {
            const qsizetype replaced = diagonal + (letter == right[i] ? 0 : 1);
            diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

QStringList nearNames(const QString& name, const QStringList& known)
{
    constexpr qsizetype mostSuggestions = 3;
    const QString wanted = name.left(longestQuote).toCaseFolded();
    std::multimap<qsizetype, QString> byDistance;
    for (const QString& candidate : known) {
        const QString folded = candidate.toCaseFolded();
        const qsizetype distance = editDistance(wanted, folded);
        if (distance <= (wanted.size() + 1) / 3 || (wanted.size() > 2 && folded.contains(wanted)))
            byDistance.emplace(distance, candidate);
    }
    QStringList nearest;
    for (const auto& [distance, candidate] : byDistance)
        nearest << candidate;
    return nearest.mid(0, mostSuggestions);
}

QString quotedList(QStringList names, const char* separator)
{
    for (QString& name : names)
        name = inQuotes(name);
    return names.join(separator);
}

} // namespace

QString inQuotes(const QString& name)
{
    return '"' + shortened(name, longestQuote) + '"';
}

QString shown(const Json& value)
{
    return shortened(toText(value), longestQuote);
}

std::optional<qsizetype> indexOfName(const QStringList& known, const QString& name)
{
    if (const qsizetype exact = known.indexOf(name); exact >= 0)
        return exact;
    const auto matches = [&name](const QString& other) { return other.compare(name, Qt::CaseInsensitive) == 0; };
    if (std::count_if(known.begin(), known.end(), matches) != 1)
        return std::nullopt;
    return std::find_if(known.begin(), known.end(), matches) - known.begin();
}

std::optional<QString> firstUnknownKey(const Json& object, const QStringList& known)
{
    for (const auto& item : object.items()) {
        if (const QString key = QString::fromStdString(item.key()); !known.contains(key))
            return key;
    }
    return std::nullopt;
}

Error unknownName(const QString& kind, const QString& name, const QStringList& known, ErrorCode code)
{
    constexpr qsizetype mostListed = 40;
    QString message = QString("There is no %1 %2.").arg(kind, inQuotes(name));
    if (const QStringList nearest = nearNames(name, known); !nearest.isEmpty())
        message += QString(" Did you mean %1?").arg(quotedList(nearest, " or "));
    if (known.size() > mostListed)
        message += QString(" Choose from: %1 and %2 more.")
                       .arg(quotedList(known.mid(0, mostListed), ", "), QString::number(known.size() - mostListed));
    else if (!known.isEmpty())
        message += QString(" Choose from: %1.").arg(quotedList(known, ", "));
    return {code, message};
}

} // namespace belay
