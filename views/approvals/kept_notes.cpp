#include "views/approvals/kept_notes.h"

#include "models/items/wording.h"
#include "models/presentation/discussion_wording.h"
#include "views/common/button.h"

namespace belay {

KeptNotes::KeptNotes(WorkspaceModel& workspace) : Banner("keptNotes"), m_workspace(workspace)
{
    QAction* command = addCommand(this, "removeKeptNotes", tr("Remove"));
    command->setToolTip(tr("Remove what the agent noted during this request"));
    addButton(command);
    connect(command, &QAction::triggered, this, &KeptNotes::remove);
    connect(&workspace, &WorkspaceModel::changed, this,
            [this, command] { command->setEnabled(m_workspace.canOperate()); });
    // The agent may keep one just after the rejection.
    connect(&workspace.connection(), &Connection::updated, this, [this](const Update& update) {
        if (!m_rejected.isEmpty() && std::ranges::count(update.sessions, m_session, &Session::id) > 0)
            read();
    });
}

void KeptNotes::follow(const Action& action)
{
    const bool applies =
        action.status == ActionStatus::Rejected && !action.sessionId.isEmpty() && !m_workspace.isMember();
    const ActionId rejected = applies ? action.id : ActionId();
    if (std::exchange(m_rejected, rejected) == rejected)
        return;
    m_session = action.sessionId;
    m_notes.clear();
    clear();
    if (applies)
        read();
}

void KeptNotes::read()
{
    m_workspace.connection().query(TraceAction{m_rejected}, this, [this, id = m_rejected](const Result<Trace>& trace) {
        if (!trace || id != m_rejected)
            return;
        m_notes = trace->kept;
        QStringList lines{DiscussionWording::keptNotes(std::ssize(m_notes))};
        for (const Memory& note : m_notes)
            lines << QString("“%1”").arg(Wording::line(note.text));
        display(statusOf(Severity::Attention), lines.join('\n'));
    });
}

void KeptNotes::remove()
{
    for (const Memory& note : m_notes) {
        m_workspace.connection().send(ClearMemory{.agent = note.agent, .number = note.number}, this,
                                      [this](const Result<Done>& reply) {
                                          if (!reply)
                                              displayError(reply.error().message);
                                          else if (!m_rejected.isEmpty())
                                              read();
                                      });
    }
}

} // namespace belay
