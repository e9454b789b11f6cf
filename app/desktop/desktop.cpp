#include "app/desktop/desktop.h"

#include "app/workspace/workspace.h"

namespace belay {

Desktop::Desktop(QString workspace)
    : m_workspace(std::move(workspace)),
      m_window({[this](const QString& link) { return attach(link); }, [this] { openLocal(); }})
{ }

void Desktop::openLocal()
{
    // It lives until the window has let go of it.
    const std::unique_ptr<Access> previous = std::move(m_attached);
    if (!m_owned) {
        Result<std::unique_ptr<Access>> access = accessLocal();
        if (!access)
            return m_window.showFailure(access.error());
        std::unique_ptr<Access>& place = (*access)->ownsEngine() ? m_owned : m_attached;
        place = *std::move(access);
        if (m_owned)
            m_window.setOwnedEngine(m_owned->connection());
    }
    m_window.showConnection((m_owned ? m_owned : m_attached)->connection());
}

Result<> Desktop::attach(const QString& link)
{
    Result<std::unique_ptr<Access>> access = Access::toLink(link);
    if (!access)
        return access.error();
    m_window.showConnection((*access)->connection());
    m_attached = *std::move(access);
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
