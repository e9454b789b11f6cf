#include "views/automations/automation_details.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "views/automations/automation_dialog.h"
#include "views/automations/report_list.h"
#include "views/common/button.h"
#include "views/common/empty_state.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

#include <QListView>

namespace belay {

Status statusOfAutomation(const Automation& automation)
{
    const QString word = AutomationsModel::stateOf(automation);
    if (automation.paused || automation.held)
        return {"paused", word, Tone::Attention};
    if (!automation.runs.empty())
        return {"play", word, Tone::Accent};
    return automation.notice.isEmpty() ? Status{"clock", word, Tone::Muted} : Status{"failed", word, Tone::Danger};
}

AutomationDetails::AutomationDetails(WorkspaceModel& workspace)
    : m_workspace(workspace),
      m_run(addCommand(this, "runAutomation", tr("Run now"))),
      m_pause(addCommand(this, "pauseAutomation", tr("Pause"))),
      m_resume(addCommand(this, "resumeAutomation", tr("Resume"))),
      m_edit(addCommand(this, "editAutomation", tr("Edit"), Qt::Key_F2)),
      m_delete(addCommand(this, "deleteAutomation", tr("Delete"))),
      m_runsPlace(column({}))
{
    m_run->setToolTip(tr("Run this automation now"));
    m_pause->setToolTip(tr("Pause this automation"));
    m_resume->setToolTip(tr("Resume this automation"));
    m_edit->setToolTip(tr("Edit this automation"));
    m_delete->setToolTip(tr("Delete this automation"));
    const auto caption = [](const QString& text) -> QWidget* {
        return new Label(text, Type::SmallStrong, Tone::Muted);
    };
    setLayout(column({row({m_name, m_status, Stretch{}}),
                      row({new Button(m_run, Button::Outlined, "play"), new Button(m_pause, Button::Outlined, "pause"),
                           new Button(m_resume, Button::Outlined, "again"), Stretch{},
                           new Button(m_delete, Button::Outlined), new Button(m_edit, Button::Outlined)}),
                      m_refusal, m_notice, space::s, caption(tr("Starts")), m_when, space::s, caption(tr("Does")),
                      m_steps, space::s, divider(), caption(tr("Runs")), Grow{boxed(m_runsPlace)}},
                     space::s, {space::l, space::m, space::l, 0}));

    Connection& connection = workspace.connection();
    connect(m_run, &QAction::triggered, this,
            [this, &connection] { sendBeside(m_refusal, connection, RunAutomation{m_automation.name}); });
    connect(m_pause, &QAction::triggered, this,
            [this, &connection] { sendBeside(m_refusal, connection, PauseAutomation{m_automation.name}); });
    connect(m_resume, &QAction::triggered, this,
            [this, &connection] { sendBeside(m_refusal, connection, ResumeAutomation{m_automation.name}); });
    connect(m_edit, &QAction::triggered, this, [this] { emit editRequested(m_automation); });
    connect(m_delete, &QAction::triggered, this, &AutomationDetails::confirmDelete);
    connect(&workspace, &WorkspaceModel::changed, this, &AutomationDetails::showControls);
}

void AutomationDetails::display(const Automation& automation)
{
    if (std::exchange(m_automation, automation).name != automation.name) {
        m_refusal->clear();
        showRuns();
    }
    m_name->setText(Wording::line(automation.name));
    m_status->setStatus(statusOfAutomation(automation));
    const QString held = automation.held ? tr("Everything was paused, which holds it too.") : QString();
    m_notice->display(statusOf(Severity::Attention),
                      automation.notice.isEmpty() ? held : revealInvisible(automation.notice, LineBreaks::Keep));
    m_when->display(startInWords());
    m_steps->display(stepsInWords());
    showControls();
}

QString AutomationDetails::startInWords() const
{
    QStringList lines{m_automation.when};
    if (m_automation.nextRunAt)
        lines << tr("Next run: %1").arg(Wording::moment(*m_automation.nextRunAt));
    if (const Json& watch = member(m_automation.definition, "watch"); watch.is_object())
        lines << revealInvisible(stringIn(member(watch, "sql")), LineBreaks::Keep);
    if (member(m_automation.definition, "hook") == true)
        lines << tr("POST /automations/%1/run, with a token from: belay tokens add NAME --automation %1")
                     .arg(m_automation.name);
    return lines.join('\n');
}

QString AutomationDetails::stepsInWords() const
{
    const std::vector<Json> steps = stepsOf(m_automation.definition);
    QStringList lines;
    for (const Json& step : steps) {
        const QString agent = stringIn(member(step, "agent"));
        const QString action = stringIn(member(step, "action"));
        const QString words = action.isEmpty()
            ? tr("Asks %1: %2").arg(agent.isEmpty() ? tr("the default agent") : agent, stringIn(member(step, "prompt")))
            : tr("Proposes %1 %2").arg(action, step.contains("params") ? Wording::members(step["params"]) : QString());
        lines << (steps.size() > 1 ? QString("%1. ").arg(lines.size() + 1) : QString())
                + revealInvisible(words, LineBreaks::Keep);
    }
    const QString notify = stringIn(member(m_automation.definition, "notify"));
    lines << (notify.isEmpty() ? tr("Reports to the inbox.")
                               : tr("Reports to the inbox and to %1.").arg(Wording::line(notify)));
    return lines.join('\n');
}

void AutomationDetails::showRuns()
{
    delete m_runs;
    m_runs = makeRunList("automationRuns", tr("Runs"), [this](const SessionId& id) { emit sessionRequested(id); });
    auto* runs = new RunsModel(m_workspace.connection(), m_automation.name, m_runs);
    m_runs->setModel(runs);
    explainWhenEmpty(m_runs, runs, [] { return EmptyState::Content{.text = tr("It has not run yet.")}; });
    m_runsPlace->addWidget(m_runs);
}

void AutomationDetails::showControls()
{
    const bool rests = m_automation.paused || m_automation.held;
    m_pause->setVisible(!rests);
    m_resume->setVisible(rests);
    for (QAction* command : {m_run, m_pause, m_resume})
        command->setEnabled(m_workspace.canOperate());
    for (QAction* command : {m_edit, m_delete})
        command->setEnabled(m_workspace.can(SaveAutomation::permission));
}

void AutomationDetails::confirmDelete()
{
    auto* dialog = new Dialog("deleteAutomationDialog", tr("Delete %1?").arg(Wording::line(m_automation.name)), this);
    dialog->addText(tr("It is taken out of belay.json. A run that is under way goes on, and its sessions stay."));
    askBeforeSending(dialog, tr("Delete"), m_workspace.connection(), DeleteAutomation{m_automation.name});
}

} // namespace belay
