#include "views/shell/all_controls.h"

#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/requests.h"

namespace belay {

AllControls::AllControls(WorkspaceModel& workspace, Banner* notice)
    : m_workspace(workspace),
      m_notice(notice),
      m_pause(addCommand(this, "pauseAll", tr("Pause all"), Qt::CTRL | Qt::ALT | Qt::Key_P)),
      m_resume(addCommand(this, "resumeAll", tr("Resume all"), Qt::CTRL | Qt::ALT | Qt::Key_R)),
      m_stop(addCommand(this, "stopAll", tr("Stop all…"), Qt::CTRL | Qt::ALT | Qt::Key_Period))
{
    // Resume comes and goes at the far end, so that the other two never move under the pointer.
    setLayout(row({new Button(m_resume, Button::Outlined, "play"), new Button(m_pause, Button::Outlined, "pause"),
                   new Button(m_stop, Button::Outlined, "stop")},
                  space::xs));
    auto* dismiss = new QAction(tr("Dismiss"), this);
    dismiss->setObjectName("dismissControlNotice");
    notice->addButton(dismiss);

    connect(dismiss, &QAction::triggered, notice, &Banner::clear);
    connect(m_pause, &QAction::triggered, this, [this] { send(Control::Pause, tr("No session was running.")); });
    connect(m_resume, &QAction::triggered, this, [this] {
        send(Control::Resume, tr("No session was resumed. One that is over its budget needs a higher budget."));
    });
    connect(m_stop, &QAction::triggered, this, &AllControls::confirmStop);
    connect(&workspace, &WorkspaceModel::changed, this, &AllControls::showOverview);
    showOverview();
}

void AllControls::send(Control control, const QString& ifNone)
{
    const int heldBefore = m_workspace.info().overview.heldAutomations;
    m_workspace.connection().send(
        ControlAll{control}, this, [this, ifNone, heldBefore](const Result<Controlled>& reply) {
            const bool movedAutomations = m_workspace.info().overview.heldAutomations != heldBefore;
            if (reply)
                m_notice->display(statusOf(Severity::Info),
                                  reply->sessions.empty() && !movedAutomations ? ifNone : QString());
            else
                m_notice->displayError(reply.error().message);
        });
}

void AllControls::confirmStop()
{
    auto* dialog = new Dialog("stopAllDialog", tr("Stop every session?"), this);
    dialog->addText(tr("Every running or paused session ends at once, with its subagents. Their proposals and "
                       "questions are withdrawn. What has already been written stays.\n\n"
                       "To hold them and go on later, use Pause all."));
    askBeforeSending(dialog, tr("Stop all"), m_workspace.connection(), ControlAll{Control::Stop});
}

void AllControls::showOverview()
{
    // Never off for want of work: the overview does not count a crew that runs elsewhere, and may be a moment old.
    const Overview& overview = m_workspace.info().overview;
    m_resume->setVisible(overview.pausedSessions > 0 || overview.heldAutomations > 0);
    if (m_workspace.isMember())
        hide();
    for (QAction* action : {m_pause, m_resume, m_stop})
        action->setEnabled(m_workspace.canOperate());
}

} // namespace belay
