#include "app/workspace/suggestion.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace belay {
namespace {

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

} // namespace

QString closestName(const QString& typed, const QStringList& names)
{
    const QString wanted = spelling(typed);
    QString closest;
    // The fewest mistakes, and among equals the longest name, which explains more of what was typed.
    std::pair<qsizetype, qsizetype> best(wanted.size() / 4 + 1, 0);
    for (const QString& name : names) {
        const QString candidate = spelling(name);
        const bool sharesStart = std::min(wanted.size(), candidate.size()) >= 3
            && (candidate.startsWith(wanted) || wanted.startsWith(candidate));
        const qsizetype mistakes = sharesStart && candidate != wanted ? 1 : typingMistakes(wanted, candidate);
        if (const std::pair distance(mistakes, -std::min(candidate.size(), wanted.size())); distance < best) {
            best = distance;
            closest = name;
        }
    }
    return closest;
}

QString suggestion(const QString& typed, const QStringList& names)
{
    constexpr qsizetype listed = 20;
    if (const QString closest = closestName(typed, names); !closest.isEmpty())
        return QString("Did you mean \"%1\"?").arg(closest);
    if (names.isEmpty())
        return "There are none.";
    return QString("Expected one of: %1%2.").arg(names.mid(0, listed).join(", "), names.size() > listed ? ", …" : "");
}

} // namespace belay
