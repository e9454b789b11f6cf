#include "app/cli/help.h"

#include "app/cli/arguments.h"
#include "app/cli/table.h"

namespace belay {
namespace {

constexpr int helpWidth = 80;

QString synopsis(const Verb& verb)
{
    return (QStringList(verb.name) + verb.operands).join(' ').remove("...");
}

Lines optionHelp(const std::vector<Option>& options)
{
    Table table;
    for (const Option& option : options) {
        const bool hasShortName = option.name == "workspace" || option.name == "help";
        const QString shortName = hasShortName ? '-' + option.name.left(1) + ", " : QString();
        table.add(
            {Line(QString(shortName + "--" + option.name + ' ' + option.value).trimmed(), Style::Accent), option.help});
    }
    Lines lines{{}, Line("Options", Style::Strong)};
    append(lines, table.take(), "  ");
    return lines;
}

} // namespace

Lines overviewHelp(const Verbs& verbs, const QString& group)
{
    Table table;
    for (const Verb& verb : verbs) {
        if (group.isEmpty() || verb.name.startsWith(group + ' '))
            table.add({Line(synopsis(verb), Style::Accent), verb.summary});
    }
    Lines lines{"Belay lets agents answer from your data and propose changes. You see the exact",
                "rows, and nothing is written until you approve.",
                {},
                Line("Usage: ", Style::Strong) + "belay COMMAND [OPTIONS]",
                {},
                Line("Commands", Style::Strong)};
    append(lines, table.take(), "  ");
    std::vector<Option> options = commonOptions(true);
    options.push_back({"version", {}, "Show the version"});
    append(lines, optionHelp(options));
    append(lines,
           paragraph("\nThe workspace is -w, else BELAY_WORKSPACE, else the current folder if it holds belay.json, "
                     "else one of your own that starts with the demo data.\n"
                     "Exit status: 0 done, 1 refused or failed, 2 wrong usage or configuration.\n"
                     "New here? Try \"belay demo\". \"belay COMMAND --help\" tells more.",
                     Style::Plain, {}, helpWidth));
    return lines;
}

Lines verbHelp(const Verb& verb)
{
    Lines lines{Line("Usage: ", Style::Strong) + QString("belay %1 [OPTIONS]").arg(synopsis(verb)), {}};
    append(lines, paragraph(QString(verb.summary + ". " + verb.details).trimmed(), Style::Plain, {}, helpWidth));
    std::vector<Option> options = verb.options;
    for (const Option& option : commonOptions(verb.attaches))
        options.push_back(option);
    append(lines, optionHelp(options));
    return lines;
}

} // namespace belay
