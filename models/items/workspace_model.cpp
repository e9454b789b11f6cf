#include "models/items/workspace_model.h"

namespace belay {

WorkspaceModel::WorkspaceModel(Connection& connection, QObject* parent) : QObject(parent), m_connection(connection)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) { takeOverview(update.overview); });
    connect(&connection, &Connection::stateChanged, this, &WorkspaceModel::takeState);
    refresh();
}

QString WorkspaceModel::obstacle(Permission permission) const
{
    if (m_connection.state() != ConnectionState::Connected || !m_loaded)
        return tr("Not connected");
    if (allows(m_info.you.role, permission))
        return {};
    return isMember() ? tr("An operator decides this, and you will be told")
                      : tr("Your role, %1, cannot run sessions or decide").arg(nameOf(m_info.you.role));
}

void WorkspaceModel::refresh()
{
    m_connection.query(GetWorkspace{}, this, [this, updatesBefore = m_updates](Result<WorkspaceInfo> info) {
        if (!info)
            return;
        if (m_updates != updatesBefore)
            info->overview = m_info.overview;
        m_info = *std::move(info);
        m_loaded = true;
        emit changed();
    });
}

void WorkspaceModel::takeOverview(const Overview& overview)
{
    ++m_updates;
    if (overview == m_info.overview)
        return;
    if (overview.problem != m_info.overview.problem)
        refresh();
    m_info.overview = overview;
    emit changed();
}

void WorkspaceModel::takeState(ConnectionState state)
{
    if (state == ConnectionState::Connected) {
        m_lostAt.reset();
        refresh();
    } else if (m_loaded && !m_lostAt) {
        m_lostAt = currentTime();
    }
    emit changed();
}

} // namespace belay
