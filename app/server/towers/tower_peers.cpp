#include "app/server/towers/tower_peers.h"

namespace belay {

TowerPeers::TowerPeers(const QProcessEnvironment& environment, bool withHerdr, QObject* parent)
    : QObject(parent),
      m_authoritiesFile(environment.value("SSL_CERT_FILE")),
      m_herdr(withHerdr ? new Herdr(herdrSocketPath(environment), this) : nullptr)
{
    if (m_herdr)
        connect(m_herdr, &TowerPeer::changed, this, &TowerPeers::changed);
}

void TowerPeers::setTowers(std::vector<TowerConfig> towers)
{
    std::ranges::stable_sort(towers, std::greater(), &TowerConfig::head);
    std::vector<std::unique_ptr<OtherTower>> earlier = std::exchange(m_towers, {});
    for (TowerConfig& config : towers) {
        const auto known =
            std::ranges::find_if(earlier, [&config](const auto& tower) { return tower && tower->config() == config; });
        if (known != earlier.end()) {
            m_towers.push_back(std::move(*known));
            continue;
        }
        m_towers.push_back(std::make_unique<OtherTower>(std::move(config), m_authoritiesFile, this));
        connect(m_towers.back().get(), &TowerPeer::changed, this, &TowerPeers::changed);
    }
}

void TowerPeers::follow()
{
    if (m_herdr)
        m_herdr->follow();
    for (TowerPeer* peer : all()) {
        if (peer->isSettled())
            peer->refresh();
    }
}

bool TowerPeers::isSettled() const
{
    return std::ranges::all_of(all(), &TowerPeer::isSettled);
}

std::vector<TowerRow> TowerPeers::rows() const
{
    std::vector<TowerRow> rows;
    for (const TowerPeer* peer : all()) {
        if (peer->row())
            rows.push_back(*peer->row());
    }
    return rows;
}

std::vector<TowerPeer*> TowerPeers::all() const
{
    std::vector<TowerPeer*> peers;
    peers.reserve(m_towers.size() + 1);
    for (const auto& tower : m_towers)
        peers.push_back(tower.get());
    if (m_herdr)
        peers.push_back(m_herdr);
    return peers;
}

} // namespace belay
