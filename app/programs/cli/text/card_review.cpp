#include "app/programs/cli/text/card_review.h"

#include "app/programs/cli/terminal/table.h"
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

} // namespace

Lines renderConcerns(const Action& action, int width)
{
    Lines lines;
    for (const CardNote& note : ReviewWording::concerns(action))
        append(lines, paragraph(note.text, styleOfNote(note), Line("▲ ", styleOfNote(note)), width));
    return lines;
}

Lines renderPatterns(RowChanges changes, int width)
{
    const std::vector<Pattern> patterns = markPatterns(changes);
    Lines lines;
    if (std::ssize(changes) <= rowsAtAGlance && std::ranges::none_of(patterns, &Pattern::unusual))
        return lines;
    for (const TableTally& tally : tallyByTable(changes)) {
        append(lines, paragraph(tallyText(tally), Style::Strong, {}, width));
        Table table;
        for (const Pattern& pattern : patterns) {
            if (pattern.table != tally.table)
                continue;
            Line column(pattern.column);
            for (const CardNote& note : ReviewWording::pattern(pattern))
                table.add({std::exchange(column, {}), Line(note.text, styleOfNote(note))});
        }
        append(lines, table.take(), "  ");
    }
    return lines;
}

Lines renderSql(const Action& action)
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
    return lines;
}

} // namespace belay
