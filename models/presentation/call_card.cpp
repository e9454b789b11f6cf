#include "models/presentation/call_card.h"

#include "models/base/text.h"
#include "models/presentation/file_change.h"

namespace belay {
namespace {

constexpr std::size_t longestInlineArgument = 80;

void addUnder(std::vector<DiffLine>& lines, const QString& heading, std::vector<DiffLine> more)
{
    lines.push_back({.kind = DiffLine::Kind::Heading, .text = revealInvisible(heading)});
    std::ranges::move(more, std::back_inserter(lines));
}

/// Codex's own format, in which a sign starts each line of a file and "***" each file.
void markPatch(std::vector<DiffLine>& lines)
{
    for (DiffLine& line : lines) {
        line.newNumber = 0;
        if (line.text.startsWith('+') || line.text.startsWith('-'))
            line.kind = line.text.front() == '+' ? DiffLine::Kind::Added : DiffLine::Kind::Removed;
        else if (line.text.startsWith("@@"))
            line.kind = DiffLine::Kind::Gap;
        else if (line.text.trimmed().startsWith("***"))
            line.kind = DiffLine::Kind::Heading;
        if (line.kind == DiffLine::Kind::Added || line.kind == DiffLine::Kind::Removed || line.text.startsWith(' '))
            line.text.remove(0, 1);
    }
}

/// Its size is in its heading, so that the end of a long value cannot pass unnoticed below the fold.
void addValue(std::vector<DiffLine>& lines, const QString& name, const Json& value, bool isPatch)
{
    const std::string text = value.is_string() ? value.get<std::string>() : toBytes(value, 2).toStdString();
    std::vector<DiffLine> shown = numberedLines(text);
    QString heading = name;
    if (shown.size() > 1)
        heading += ", " + counted(std::ssize(shown), "line");
    else if (!shown.empty())
        shown.front().newNumber = 0;
    if (text.size() > 400)
        heading += ", " + counted(std::ssize(text), "byte");
    if (isPatch)
        markPatch(shown);
    addUnder(lines, heading, std::move(shown));
}

} // namespace

std::vector<DiffLine> callLines(const Action& action, const RowChanges& changes)
{
    std::vector<DiffLine> lines;
    Json arguments = action.params;
    for (const RowChange& change : changes) {
        const QString fate = change.before.is_null() ? " (new)" : change.after.is_null() ? " (deleted)" : "";
        addUnder(lines, filePathOf(change) + fate, diffText(fileTextIn(change.before), fileTextIn(change.after)).lines);
        for (const char* shown :
             {"path", "text", "old_text", "new_text", "file_path", "content", "old_string", "new_string"})
            arguments.erase(shown);
    }
    if (const Json& command = member(arguments, "command"); command.is_string()) {
        addValue(lines, "command", command, traitsOf(action.kind).runsAtItsAgent && action.action == "apply_patch");
        arguments.erase("command");
    }

    std::vector<DiffLine> brief;
    std::vector<DiffLine> lengthy;
    for (const auto& [name, value] : arguments.items()) {
        const std::string json = toBytes(value).toStdString();
        if (json.size() > longestInlineArgument || stringIn(value).contains('\n'))
            addValue(lengthy, exactText(name), value, false);
        else
            brief.push_back({.text = revealInvisible(exactText(name) + " = " + exactText(json))});
    }
    if (!brief.empty() || (lines.empty() && lengthy.empty()))
        addUnder(lines, brief.empty() ? "no arguments" : lines.empty() ? "arguments" : "other arguments", brief);
    std::ranges::move(lengthy, std::back_inserter(lines));
    return lines;
}

} // namespace belay
