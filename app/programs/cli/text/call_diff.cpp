#include "app/programs/cli/text/call_diff.h"

#include "models/base/text.h"
#include "models/presentation/call_card.h"

namespace belay {
namespace {

constexpr std::size_t briefCallLines = 80;
constexpr qsizetype briefCallLineLength = 1'000;

Style styleOfLine(DiffLine::Kind kind)
{
    constexpr std::array styles{Style::Plain, Style::Danger,    Style::Success,
                                Style::Muted, Style::Attention, Style::Strong};
    return styles.at(static_cast<std::size_t>(kind));
}

/// Cut at the edge rather than between words, so that every space stays.
QStringList piecesOf(const QString& text, int columns)
{
    if (columns <= 0)
        return {text};
    QStringList pieces{QString()};
    int used = 0;
    for (const char32_t code : text.toUcs4()) {
        const QString character = QStringView(QChar::fromUcs4(code)).toString();
        const int needed = Line(character).width();
        if (used + needed > columns) {
            pieces << QString();
            used = 0;
        }
        pieces.back() += character;
        used += needed;
    }
    return pieces;
}

} // namespace

Diff renderCall(const Action& action, const RowChanges& changes, Detail detail, int width)
{
    const std::vector<DiffLine> lines = callLines(action, changes);
    int highest = 0;
    for (const DiffLine& line : lines)
        highest = std::max(highest, line.number());
    const int digits = highest > 0 ? static_cast<int>(QString::number(highest).size()) : 0;

    Diff diff;
    const bool isBrief = detail == Detail::Brief;
    const std::size_t shown = isBrief ? std::min(lines.size(), briefCallLines) : lines.size();
    for (std::size_t index = 0; index < shown; ++index) {
        const DiffLine& line = lines[index];
        const Style style = styleOfLine(line.kind);
        const bool isCut = isBrief && line.text.size() > briefCallLineLength;
        diff.isPartial = diff.isPartial || isCut;
        const QString text = isCut
            ? startOf(line.text, briefCallLineLength) + "… (" + counted(line.text.size(), "character") + ')'
            : line.text;
        QString number = line.number() > 0 ? QString::number(line.number()) : QString();
        for (const QString& piece : piecesOf(text, width > 0 ? std::max(width - digits - 3, 10) : 0)) {
            const QString margin = digits > 0 ? std::exchange(number, {}).rightJustified(digits) + ' ' : QString();
            diff.lines.push_back(Line(margin, Style::Muted) + Line(signOf(line.kind) + ' ' + piece, style));
        }
    }
    if (shown < lines.size()) {
        diff.isPartial = true;
        diff.lines.emplace_back("… and " + counted(static_cast<qint64>(lines.size() - shown), "more line"),
                                Style::Attention);
    }
    return diff;
}

} // namespace belay
