#include "app/sources/relational/pieces.h"

#include "models/base/cell.h"

#include <QRegularExpression>

namespace belay::relational {
namespace {

/// Calls `visit` for each match, with true, and for each stretch between matches.
void cutAt(const QRegularExpression& pattern, const QString& text, const std::function<void(QString, bool)>& visit)
{
    qsizetype done = 0;
    for (auto matches = pattern.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        if (match.capturedStart() > done)
            visit(text.mid(done, match.capturedStart() - done), false);
        visit(match.captured(), true);
        done = match.capturedEnd();
    }
    if (done < text.size())
        visit(text.mid(done), false);
}

} // namespace

std::vector<Piece> piecesOf(const Json& cell)
{
    static const QRegularExpression time(timePattern);
    static const QRegularExpression word(R"([A-Za-z0-9+/=_.$~-]+)");
    if (const Json& bytes = member(cell, "blob"); bytes.is_string())
        return {{stringIn(bytes), true}};
    std::vector<Piece> pieces;
    const auto add = [&pieces](QString text, bool isWord) {
        const std::optional<Moment> moment = isWord ? momentIn(text) : std::nullopt;
        pieces.push_back({std::move(text), isWord, moment});
    };
    cutAt(time, cell.is_string() ? stringIn(cell) : toText(cell), [&](QString text, bool isTime) {
        if (isTime)
            add(std::move(text), true);
        else
            cutAt(word, text, add);
    });
    return pieces;
}

std::vector<std::pair<QString, QString>> differingNumbers(const QString& left, const QString& right)
{
    static const QRegularExpression number(R"(\d+(?:\.\d+)?)");
    std::vector<std::pair<QString, QString>> numbers;
    if (left.split(number) != right.split(number))
        return numbers;
    for (auto lefts = number.globalMatch(left), rights = number.globalMatch(right); lefts.hasNext();) {
        if (std::pair both(lefts.next().captured(), rights.next().captured()); both.first != both.second)
            numbers.push_back(std::move(both));
    }
    return numbers;
}

bool areRandomTokens(const QString& left, const QString& right)
{
    constexpr qsizetype shortest = 8;
    constexpr qsizetype leastDiffering = 4;
    static const QRegularExpression unlikeAnyWord(R"([A-Za-z].*\d|\d.*[A-Za-z]|[a-z][A-Z].*[A-Z]|[A-Za-z0-9]{12})");
    static const QRegularExpression amount(R"(\A[A-Za-z_$-]*[\d.]+\z)");
    static const QRegularExpression number(R"(\A[-+]?[\d.]+([eE][-+]\d+)?\z)");
    if (left.size() != right.size() || left.size() < shortest || (left.contains(number) && right.contains(number)))
        return false;
    if (left.contains(amount) && right.contains(amount)
        && (left.contains('.') || !differingNumbers(left, right).empty()))
        return false;
    qsizetype differing = 0;
    for (qsizetype at = 0; at < left.size(); ++at)
        differing += left[at] == right[at] ? 0 : 1;
    return differing >= leastDiffering && (left.contains(unlikeAnyWord) || right.contains(unlikeAnyWord));
}

} // namespace belay::relational
