#include "app/programs/cli/text/discussion_text.h"

#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/presentation/discussion_wording.h"

#include <span>

namespace belay {
namespace {

Lines quotedLines(const QString& text, int width)
{
    return paragraph(text, Style::Plain, Line("  > ", Style::Muted), width);
}

} // namespace

Lines commentLines(const std::vector<Comment>& comments, int width)
{
    Lines lines;
    for (const Comment& comment : comments) {
        lines.push_back(Line(DiscussionWording::caption(comment), Style::Strong)
                        + Line("  " + localTime(comment.at), Style::Muted));
        append(lines, quotedLines(comment.text, width));
    }
    return lines;
}

Lines readingsInBrief(const Invocation& invocation, const ActionId& id, const Trace& trace, int width)
{
    constexpr std::size_t mostShown = 5;
    if (trace.reads.empty() && trace.recalled.empty())
        return {};
    Lines lines{Line("Before this, the agent had read:", Style::Muted)};
    const std::size_t shown = std::min(trace.reads.size(), mostShown);
    if (!trace.recalled.empty())
        lines.emplace_back(QString("  %1 from earlier sessions").arg(counted(std::ssize(trace.recalled), "note")));
    if (shown < trace.reads.size())
        lines.emplace_back(QString("  %1 earlier%2").arg(trace.reads.size() - shown).arg(trace.cut ? " and more" : ""));
    for (const Reading& read : std::span(trace.reads).last(shown)) {
        const Line line("  " + DiscussionWording::reading(read));
        lines.push_back(width > 0 ? line.clipped(width) : line);
    }
    lines.emplace_back("To see what was in them: " + invocation.commandLine("actions trace " + id.text), Style::Muted);
    return lines;
}

Lines traceLines(Invocation& invocation, const Trace& trace)
{
    const int width = invocation.console().width();
    Lines lines;
    for (const Memory& note : trace.recalled) {
        lines.push_back(Line(localTime(note.time) + "  ", Style::Muted)
                        + QString("%1's note %2").arg(note.agent, QString::number(note.number)));
        append(lines, quotedLines(note.text, width));
    }
    if (trace.cut)
        lines.emplace_back("The session goes back further than this.", Style::Attention);
    for (const Reading& read : trace.reads) {
        lines.push_back(Line(localTime(read.time) + "  " + read.agent + "  ", Style::Muted)
                        + DiscussionWording::reading(read));
        append(lines, quotedLines(read.excerpt, width));
    }
    if (lines.empty()) {
        lines.emplace_back(invocation.arguments().has("find") ? "Nothing that the agent had read holds that text."
                                                              : "There is no record of anything read before it.");
    }
    append(lines, keptNoteLines(invocation, trace.kept));
    return lines;
}

Lines keptNoteLines(Invocation& invocation, const std::vector<Memory>& notes)
{
    if (notes.empty())
        return {};
    const int width = invocation.console().width();
    Lines lines = paragraph(DiscussionWording::keptNotes(std::ssize(notes)), Style::Attention, {}, width);
    for (const Memory& note : notes) {
        append(lines, quotedLines(note.text, width));
        const QString words =
            QString("agents memory %1 --remove %2").arg(shellWord(note.agent), QString::number(note.number));
        lines.push_back("  To remove it: " + Line(invocation.commandLine(words), Style::Accent));
    }
    return lines;
}

} // namespace belay
