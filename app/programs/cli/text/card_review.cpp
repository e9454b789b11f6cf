#include "app/programs/cli/text/card_review.h"

#include "app/programs/cli/terminal/table.h"
#include "models/base/text.h"
#include "models/presentation/review_wording.h"
#include "models/presentation/sql_layout.h"
#include "models/records/review.h"

#include <algorithm>

namespace belay {
namespace {

Style styleOfNote(const CardNote& note)
{
    if (note.severity == Severity::Danger)
        return Style::Danger;
    return note.severity == Severity::Attention ? Style::Attention : Style::Plain;
}

Style styleOfToken(SqlToken::Kind kind)
{
    switch (kind) {
    case SqlToken::Kind::Keyword:
        return Style::Accent;
    case SqlToken::Kind::String:
    case SqlToken::Kind::Number:
        return Style::Success;
    case SqlToken::Kind::Parameter:
        return Style::Special;
    case SqlToken::Kind::Comment:
        return Style::Muted;
    default:
        return Style::Plain;
    }
}

/// Long SQL is mostly a list of values, and says at its ends what it does with them. False if it is short enough.
bool abridge(std::vector<SqlToken>& tokens)
{
    constexpr qint64 mostLines = 40;
    constexpr qint64 linesAtEachEnd = 8;
    std::vector<qint64> breaks;
    for (qint64 at = 0; at < std::ssize(tokens); ++at) {
        if (tokens[at].text.startsWith('\n'))
            breaks.push_back(at);
    }
    const qint64 lines = std::ssize(breaks) + 1;
    if (lines <= mostLines)
        return false;
    const auto gap =
        tokens.erase(tokens.begin() + breaks[linesAtEachEnd - 1], tokens.begin() + breaks[lines - 1 - linesAtEachEnd]);
    tokens.insert(gap, {SqlToken::Kind::Space, "\n… " + counted(lines - 2 * linesAtEachEnd, "more line")});
    return true;
}

} // namespace

Lines renderConcerns(const Action& action, int width)
{
    Lines lines;
    for (const CardNote& note : ReviewWording::concerns(action))
        append(lines, paragraph(note.text, styleOfNote(note), Line("▲ ", styleOfNote(note)), width));
    return lines;
}

Lines renderPatterns(const Action& action, const ChangeTally& tally, int width)
{
    const std::vector<Pattern>& patterns = tally.patterns;
    Lines lines;
    if (action.changeCount <= rowsAtAGlance && std::ranges::none_of(patterns, &Pattern::unusual))
        return lines;
    for (const TableTally& ofTable : tally.items) {
        append(lines, paragraph(tallyText(ofTable), Style::Strong, {}, width));
        Table table;
        for (const Pattern& pattern : patterns) {
            if (pattern.table != ofTable.table)
                continue;
            Line column(pattern.column);
            for (const CardNote& note : ReviewWording::pattern(pattern))
                table.add({std::exchange(column, {}), Line(note.text, styleOfNote(note))});
        }
        append(lines, table.take(), "  ");
    }
    return lines;
}

Diff renderSql(const Action& action, Detail detail)
{
    const QString sql = sqlOf(action);
    if (sql.isEmpty())
        return {};
    std::vector<SqlToken> tokens = layOutSql(sql);
    bool isPartial = detail == Detail::Brief && abridge(tokens);
    Lines lines{Line(action.leftOut > 0 ? "SQL of the whole, from which these rows were taken:" : "SQL:", Style::Muted),
                Line("  ")};
    for (const SqlToken& token : tokens) {
        if (token.text.startsWith('\n'))
            lines.emplace_back("  " + token.text.mid(1),
                               token.text.trimmed().isEmpty() ? Style::Plain : Style::Attention);
        else
            lines.back() += Line(token.text, styleOfToken(token.kind));
    }
    constexpr int mostColumns = 400;
    for (Line& line : lines) {
        if (detail == Detail::Brief && line.width() > mostColumns) {
            line = line.clipped(mostColumns);
            isPartial = true;
        }
    }
    return {std::move(lines), isPartial};
}

} // namespace belay
