#include "app/desktop/desktop.h"

#include "app/workspace/workspace.h"

namespace belay {

Desktop::Desktop(QString workspace)
    : m_workspace(std::move(workspace)),
      m_window({[this](const QString& link) { return attach(link); }, [this] { openLocal(); }})
{ }

void Desktop::openLocal()
{
    // Each lives until the window has let go of it.
    const std::unique_ptr<Access> server = std::move(m_server);
    std::unique_ptr<Access> closed;
    if (!m_local || m_local->connection().state() == ConnectionState::Closed) {
        Result<std::unique_ptr<Access>> access = accessLocal();
        if (!access)
            return m_window.showFailure(access.error());
        closed = std::exchange(m_local, *std::move(access));
        m_window.setLocal(m_local->connection(), [this] { return m_local->ownsEngine(); });
    }
    m_window.showConnection(m_local->connection());
}

Result<> Desktop::attach(const QString& link)
{
    Result<std::unique_ptr<Access>> access = Access::toLink(link);
    if (!access)
        return access.error();
    m_window.showConnection((*access)->connection());
    m_server = *std::move(access);
    return Done{};
}

Result<std::unique_ptr<Access>> Desktop::accessLocal() const
{
    const Result<QString> folder = findWorkspace(m_workspace, QProcessEnvironment::systemEnvironment());
    if (!folder)
        return folder.error();
    return Access::toWorkspace({.workspace = *folder});
}

} // namespace belay
