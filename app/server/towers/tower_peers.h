#pragma once

#include "app/server/towers/herdr.h"
#include "app/server/towers/other_tower.h"

namespace belay {

/// The other towers and Herdr. It exists only while somebody wants to know of them.
class TowerPeers : public QObject
{
    Q_OBJECT

public:
    TowerPeers(const QProcessEnvironment& environment, bool withHerdr, QObject* parent);

    /// Keeps what it knows of the towers whose settings are the same.
    void setTowers(std::vector<TowerConfig> towers);
    /// Reads everything again, and from now on listens to Herdr.
    void follow();

    [[nodiscard]] bool isSettled() const;
    /// The head tower, the other towers in the order of their settings, and Herdr.
    [[nodiscard]] std::vector<TowerRow> rows() const;

signals:
    void changed();

private:
    [[nodiscard]] std::vector<TowerPeer*> all() const;

    QString m_authoritiesFile;
    std::vector<std::unique_ptr<OtherTower>> m_towers;
    Herdr* m_herdr; ///< May be null.
};

} // namespace belay
