#include "models/base/name_lookup.h"

#include "models/base/text.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace belay {
namespace {

constexpr qsizetype longestQuote = 100;

/// Insertions, deletions, substitutions and swaps of neighbours.
qsizetype typingMistakes(const QString& from, const QString& to)
{
    std::vector<qsizetype> older(to.size() + 1);
    std::vector<qsizetype> previous(to.size() + 1);
    std::vector<qsizetype> current(to.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (qsizetype i = 1; i <= from.size(); ++i) {
        older = std::exchange(previous, current);
        current[0] = i;
        for (qsizetype j = 1; j <= to.size(); ++j) {
            const qsizetype substitution = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, substitution});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                current[j] = std::min(current[j], older[j - 2] + 1);
        }
    }
    return current.back();
}

/// Makes "baseUrl", "base-url" and "BASE_URL" the same.
QString spelling(const QString& name)
{
    constexpr qsizetype comparedLength = 64;
    return name.left(comparedLength).toCaseFolded().remove('_').remove('-').remove(' ');
}

QString quotedList(QStringList names, const char* separator)
{
    for (QString& name : names)
        name = inQuotes(name);
    return names.join(separator);
}

} // namespace

QStringList nearNames(const QString& typed, const QStringList& known)
{
    const QString wanted = spelling(typed);
    const qsizetype mostMistakes = wanted.size() / 4 + 1;
    // The fewest mistakes, and among equals the longest name, which explains more of what was typed.
    std::multimap<std::pair<qsizetype, qsizetype>, QString> byDistance;
    for (const QString& name : known) {
        const QString candidate = spelling(name);
        const qsizetype shorter = std::min(wanted.size(), candidate.size());
        const bool sharesStart = shorter >= 3 && (candidate.startsWith(wanted) || wanted.startsWith(candidate));
        const qsizetype mistakes = sharesStart && candidate != wanted ? 1 : typingMistakes(wanted, candidate);
        if (mistakes <= mostMistakes || (shorter >= 3 && candidate.contains(wanted)))
            byDistance.emplace(std::pair(mistakes, -shorter), name);
    }
    QStringList nearest;
    for (const auto& [distance, name] : byDistance)
        nearest << name;
    return nearest;
}

QString suggestion(const QString& typed, const QStringList& names)
{
    constexpr qsizetype listed = 20;
    if (const QStringList nearest = nearNames(typed, names); !nearest.isEmpty())
        return QString("Did you mean \"%1\"?").arg(nearest.front());
    if (names.isEmpty())
        return "There are none.";
    return QString("Expected one of: %1%2.").arg(names.mid(0, listed).join(", "), names.size() > listed ? ", …" : "");
}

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
        if (const QString key = exactText(item.key()); !known.contains(key))
            return key;
    }
    return std::nullopt;
}

Error unknownName(const QString& kind, const QString& name, const QStringList& known, ErrorCode code)
{
    constexpr qsizetype mostSuggested = 3;
    constexpr qsizetype mostListed = 40;
    QString message = QString("There is no %1 %2.").arg(kind, inQuotes(name));
    if (const QStringList nearest = nearNames(name, known).mid(0, mostSuggested); !nearest.isEmpty())
        message += QString(" Did you mean %1?").arg(quotedList(nearest, " or "));
    if (known.size() > mostListed)
        message += QString(" Choose from: %1 and %2 more.")
                       .arg(quotedList(known.mid(0, mostListed), ", "), QString::number(known.size() - mostListed));
    else if (!known.isEmpty())
        message += QString(" Choose from: %1.").arg(quotedList(known, ", "));
    return {code, message};
}

} // namespace belay
