#pragma once

#include "models/client/connection.h"

namespace belay {

/// The workspace at the other end of a connection, and what this client may do there now.
class WorkspaceModel : public QObject
{
    Q_OBJECT

public:
    explicit WorkspaceModel(Connection& connection, QObject* parent = nullptr);

    [[nodiscard]] Connection& connection() const { return m_connection; }
    [[nodiscard]] const WorkspaceInfo& info() const { return m_info; }
    [[nodiscard]] bool isLoaded() const { return m_loaded; }
    /// When the connection was lost, while it is.
    [[nodiscard]] std::optional<Timestamp> lostAt() const { return m_lostAt; }

    [[nodiscard]] bool canOperate() const { return obstacle().isEmpty(); }
    [[nodiscard]] bool can(Permission permission) const { return obstacle(permission).isEmpty(); }
    /// Why nothing can be done that takes this permission; empty if it can.
    [[nodiscard]] QString obstacle(Permission permission = Permission::Operate) const;
    /// A member is not even shown what is not theirs to use.
    [[nodiscard]] bool isMember() const { return m_info.you.role == Role::Member; }

    /// `belay.json` can change at any time, and only a problem with it is announced.
    void refresh();

signals:
    void changed();

private:
    void takeOverview(const Overview& overview);
    void takeState(ConnectionState state);

    Connection& m_connection;
    WorkspaceInfo m_info;
    bool m_loaded = false;
    qint64 m_updates = 0;
    std::optional<Timestamp> m_lostAt;
};

} // namespace belay
