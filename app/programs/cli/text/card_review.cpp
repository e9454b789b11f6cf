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

/// Long SQL is mostly a list of values, and says at its ends what it does with them.
Diff abridgedSql(Lines lines)
{
    constexpr qint64 mostLines = 40;
    constexpr qint64 linesAtEachEnd = 8;
    constexpr int mostColumns = 400;
    Diff sql{std::move(lines)};
    if (std::ssize(sql.lines) > mostLines) {
        const qint64 more = std::ssize(sql.lines) - 2 * linesAtEachEnd;
        const auto gap = sql.lines.erase(sql.lines.begin() + linesAtEachEnd, sql.lines.end() - linesAtEachEnd);
        sql.lines.emplace(gap, "  … " + counted(more, "more line"), Style::Attention);
        sql.isPartial = true;
    }
    for (Line& line : sql.lines) {
        if (line.width() > mostColumns) {
            line = line.clipped(mostColumns);
            sql.isPartial = true;
        }
    }
    return sql;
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
    Lines lines{Line(action.leftOut > 0 ? "SQL of the whole, from which these rows were taken:" : "SQL:", Style::Muted),
                Line("  ")};
    for (const SqlToken& token : layOutSql(sql)) {
        if (token.text.startsWith('\n'))
            lines.emplace_back("  " + token.text.mid(1));
        else
            lines.back() += Line(token.text, styleOfToken(token.kind));
    }
    return detail == Detail::Full ? Diff{std::move(lines)} : abridgedSql(std::move(lines));
}

} // namespace belay
