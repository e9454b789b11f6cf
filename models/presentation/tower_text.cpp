#include "models/presentation/tower_text.h"

#include "models/base/enum_names.h"

namespace belay {

QString glyphOf(WorkState state, int frame)
{
    constexpr QStringView spinner = u"◐◓◑◒";
    constexpr QStringView glyphs = u" ?◈○‖✓✗";
    static_assert(glyphs.size() == std::ssize(enumNames(WorkState{})));
    return state == WorkState::Running ? spinner[frame % spinner.size()] : glyphs[static_cast<int>(state)];
}

QString markOf(RowRole role)
{
    constexpr QStringView marks = u"§★•↳±▲△⊞■□▭›";
    static_assert(marks.size() == std::ssize(enumNames(RowRole{})));
    return marks[static_cast<int>(role)];
}

QString roleInWords(RowRole role)
{
    constexpr std::array words{
        "session",    "main agent", "crew member",          "subagent",        "proposal",
        "head tower", "tower",      "terminal multiplexer", "Herdr workspace", "Herdr child workspace",
        "Herdr tab",  "Herdr agent"};
    static_assert(words.size() == enumNames(RowRole{}).size());
    return words.at(static_cast<std::size_t>(role));
}

QString stateWord(const TowerRow& row)
{
    return row.reachable ? nameOf(row.state) : "unreachable";
}

QString noteOf(const TowerRow& row)
{
    return row.tool.isEmpty() || row.detail.isEmpty() ? row.tool + row.detail : row.tool + ", " + row.detail;
}

} // namespace belay
