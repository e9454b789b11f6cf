#include "app/programs/cli/commands/check_report.h"

#include "models/base/text.h"

namespace belay {

void CheckReport::add(const Finding& finding)
{
    m_findings.push_back(finding);
    const Line mark = finding.warning ? Line("! ", Style::Attention)
        : finding.ok                  ? Line("✓ ", Style::Success)
                                      : Line("✗ ", Style::Danger);
    const Line title = mark + finding.kind + " " + Line(finding.name, Style::Strong);
    Console& console = m_invocation.console();
    if (finding.ok && !finding.warning)
        return console.print(title + Line(finding.message.isEmpty() ? "" : ": " + finding.message, Style::Muted));
    console.print(title);
    console.printLines(paragraph(finding.message, Style::Plain, "    ", console.width()));
}

void CheckReport::pass(const QString& kind, const QString& name, const QString& message)
{
    add({kind, name, true, message});
}

void CheckReport::advise(const QString& name, const QString& message)
{
    add({"advice", name, true, message, true});
}

void CheckReport::fail(const QString& kind, const QString& name, const QString& message, ExitStatus status)
{
    m_status = std::max(m_status, status);
    add({kind, name, false, message});
}

void CheckReport::conclude()
{
    const auto problems = std::count_if(m_findings.begin(), m_findings.end(), [](const Finding& f) { return !f.ok; });
    const auto warnings = std::ranges::count_if(m_findings, &Finding::warning);
    if (problems == 0 && warnings > 0)
        m_invocation.console().print(Line("No problems, but " + counted(warnings, "warning") + '.', Style::Attention));
    else if (problems == 0)
        m_invocation.console().print(Line("All is well.", Style::Success));
    else
        m_invocation.console().note("belay: Found " + counted(problems, "problem") + '.', Style::Danger);
    m_invocation.finish({{"ok", problems == 0}, {"workspace", m_workspace}, {"checks", encode(m_findings)}}, m_status);
}

} // namespace belay
