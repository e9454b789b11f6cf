#include "app/programs/cli/dialogue/listing.h"

namespace belay {

std::vector<Option> withPaging(std::vector<Option> options)
{
    options.push_back({"limit", "N", "At most this many, up to 1000; with --json the default is 100"});
    options.push_back({"after", "NEXT", "Go on from a page's \"next\""});
    return options;
}

bool printPage(Invocation& invocation, Table& table, const Cursor& next, bool limitReached, bool clips)
{
    Console& console = invocation.console();
    Lines lines = table.take();
    if (const int width = console.width(); clips && width > 0) {
        for (Line& line : lines)
            line = line.clipped(width);
    }
    console.printLines(lines);
    if (next && !limitReached)
        return true;
    if (next)
        console.note(QString("There are more: add --after %1.").arg(*next), Style::Muted);
    invocation.end(ExitStatus::Done);
    return false;
}

} // namespace belay
