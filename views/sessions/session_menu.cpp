#include "views/sessions/session_menu.h"

#include "models/base/private_file.h"
#include "models/client/session_export.h"
#include "models/items/wording.h"
#include "views/common/button.h"
#include "views/common/layout.h"
#include "views/common/menus.h"
#include "views/common/requests.h"
#include "views/common/saving.h"

namespace belay {

SessionMenu::SessionMenu(WorkspaceModel& workspace, Banner* outcome)
    : m_workspace(workspace),
      m_outcome(outcome),
      m_export(addCommand(this, "exportSession", tr("Export this session…"), Qt::CTRL | Qt::Key_S)),
      m_automate(addCommand(this, "saveAsAutomation", tr("Save as an automation…"))),
      m_delete(addCommand(this, "deleteSession", tr("Delete this session…")))
{
    auto* more = new QAction(tr("More for this session"), this);
    more->setObjectName("sessionMenu");
    setLayout(row({new Button(more, Button::IconOnly, "more")}));
    connect(more, &QAction::triggered, this, [this] { menuBelow(this)->addActions({m_export, m_automate, m_delete}); });
    connect(m_export, &QAction::triggered, this, &SessionMenu::chooseExportFile);
    connect(m_automate, &QAction::triggered, this, [this] { emit automationRequested(m_session.id); });
    connect(m_delete, &QAction::triggered, this, &SessionMenu::confirmDeletion);
}

void SessionMenu::display(const std::optional<Session>& session)
{
    m_session = session.value_or(Session{});
    setVisible(session.has_value());
    m_export->setEnabled(m_workspace.connection().state() == ConnectionState::Connected);
    m_automate->setVisible(allows(m_workspace.info().you.role, SaveAutomation::permission) && !m_session.guest
                           && !m_session.crew && !m_session.firing);
    m_automate->setEnabled(m_workspace.canOperate());
    m_delete->setVisible(!m_workspace.isMember());
    m_delete->setEnabled(m_workspace.canOperate());
}

void SessionMenu::chooseExportFile()
{
    askWhereToSave(this, tr("Export the session"), "session", {{"Markdown", "md"}, {"JSON", "json"}},
                   [this, id = m_session.id](const QString& path) { exportTo(id, path); });
}

void SessionMenu::exportTo(const SessionId& id, const QString& path)
{
    exportSession(m_workspace.connection(), id, transcriptFormatFor(path), this,
                  [this, path](const Result<QByteArray>& file) {
                      if (const Result<> saved = file ? writePrivateFile(path, *file) : file.error(); !saved)
                          return m_outcome->displayError(saved.error().message);
                      m_outcome->display(statusOf(Severity::Success), tr("Wrote %1").arg(path));
                  });
}

void SessionMenu::confirmDeletion()
{
    auto* dialog = new Dialog("deleteSessionDialog", tr("Delete this session?"), this);
    dialog->addText(
        tr("“%1”\n\nIts messages, its tools' results and what its agents remembered from it are erased, for "
           "everyone and for good. Its actions and their rows stay in the audit.")
            .arg(Wording::title(m_session)));
    // Enter may have just chosen this in the palette, and must not also confirm it.
    dialog->findChild<Button*>("cancel")->setFocus();
    askBeforeSending(dialog, tr("Delete"), m_workspace.connection(), DeleteSession{m_session.id});
}

} // namespace belay
