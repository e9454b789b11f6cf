#include "app/programs/cli/help.h"

#include "app/programs/cli/arguments.h"
#include "app/programs/cli/terminal/table.h"

namespace belay {
namespace {

constexpr int helpWidth = 80;

constexpr auto whichWorkspace = "The workspace is -w, else BELAY_WORKSPACE, else the current folder if it holds "
                                "belay.json, else one of your own that starts with the demo data.";
constexpr auto exitStatuses = "0 done, 1 refused or failed, 2 wrong usage or configuration.";

QString synopsis(const Verb& verb)
{
    return (QStringList(verb.name) + verb.operands).join(' ').remove("...");
}

QString usageOf(const Option& option)
{
    const bool hasShortName = option.name == "workspace" || option.name == "help";
    const QString shortName = hasShortName ? '-' + option.name.left(1) + ", " : QString();
    return QString(shortName + "--" + option.name + ' ' + option.value).trimmed();
}

QString descriptionOf(const Verb& verb)
{
    return QString(verb.summary + ". " + verb.details).trimmed();
}

/// One line of roff that is only text.
QString roffText(QString text)
{
    return "\\&" + text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").simplified() + '\n';
}

QString roffOptions(const std::vector<Option>& options)
{
    QString text;
    for (const Option& option : options)
        text += ".TP\n.B\n" + roffText(usageOf(option)) + roffText(option.help + '.');
    return text;
}

Lines optionHelp(const std::vector<Option>& options)
{
    Table table;
    for (const Option& option : options)
        table.add({Line(usageOf(option), Style::Accent), option.help});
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
    append(
        lines,
        paragraph(QString("\n%1\nExit status: %2\nNew here? Try \"belay demo\". \"belay COMMAND --help\" tells more.")
                      .arg(whichWorkspace, exitStatuses),
                  Style::Plain, {}, helpWidth));
    return lines;
}

Lines verbHelp(const Verb& verb)
{
    Lines lines{Line("Usage: ", Style::Strong) + QString("belay %1 [OPTIONS]").arg(synopsis(verb)), {}};
    append(lines, paragraph(descriptionOf(verb), Style::Plain, {}, helpWidth));
    std::vector<Option> options = verb.options;
    for (const Option& option : commonOptions(verb.attaches))
        options.push_back(option);
    append(lines, optionHelp(options));
    return lines;
}

QString manualPage(const Verbs& verbs)
{
    QString page = ".TH BELAY 1 \"\" \"Belay " BELAY_VERSION "\"\n.nh\n.ad l\n"
                   ".SH NAME\nbelay \\- let agents answer from your data and propose changes that you approve\n"
                   ".SH SYNOPSIS\n.B belay\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n";
    page += roffText("You see the exact rows that a proposal would change, and nothing is written until you approve.");
    page += roffText(whichWorkspace) + ".SH OPTIONS\n" + roffOptions(commonOptions(true)) + ".SH COMMANDS\n";
    for (const Verb& verb : verbs)
        page +=
            ".SS\n" + roffText("belay " + synopsis(verb)) + roffText(descriptionOf(verb)) + roffOptions(verb.options);
    return page + ".SH EXIT STATUS\n" + roffText(exitStatuses)
        + ".SH SEE ALSO\n.BR belay\\-desktop (1),\nand the manual in\n.IR /usr/share/doc/belay .\n";
}

} // namespace belay
