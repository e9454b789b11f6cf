#pragma once

#include "app/config/config.h"
#include "app/server/towers/tower_peer.h"
#include "models/client/connection.h"

namespace belay {

/// Another Belay, to which it attaches as any client does. It only ever reads.
class OtherTower : public TowerPeer
{
    Q_OBJECT

public:
    OtherTower(TowerConfig config, QString authoritiesFile, QObject* parent);

    [[nodiscard]] const TowerConfig& config() const { return m_config; }

private:
    void read() override;
    Result<> dial();
    void noteState(ConnectionState state);

    TowerConfig m_config;
    QString m_authoritiesFile;
    bool m_wasLost = false;
    std::unique_ptr<Connection> m_connection;
};

} // namespace belay
