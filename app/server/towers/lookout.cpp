#include "app/server/towers/lookout.h"

namespace belay {

Lookout::Lookout(const QProcessEnvironment& environment, bool withHerdr, QObject* parent)
    : QObject(parent),
      m_authoritiesFile(environment.value("SSL_CERT_FILE")),
      m_herdr(withHerdr ? new Herdr(herdrSocketPath(environment), this) : nullptr)
{
    if (m_herdr)
        connect(m_herdr, &Outpost::changed, this, &Lookout::changed);
}

void Lookout::setTowers(std::vector<TowerConfig> towers)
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
        connect(m_towers.back().get(), &Outpost::changed, this, &Lookout::changed);
    }
}

void Lookout::follow()
{
    if (m_herdr)
        m_herdr->follow();
    for (Outpost* outpost : outposts()) {
        if (outpost->isSettled())
            outpost->refresh();
    }
}

bool Lookout::isSettled() const
{
    return std::ranges::all_of(outposts(), &Outpost::isSettled);
}

std::vector<TowerRow> Lookout::rows() const
{
    std::vector<TowerRow> rows;
    for (const Outpost* outpost : outposts()) {
        if (outpost->row())
            rows.push_back(*outpost->row());
    }
    return rows;
}

std::vector<Outpost*> Lookout::outposts() const
{
    std::vector<Outpost*> all;
    all.reserve(m_towers.size() + 1);
    for (const auto& tower : m_towers)
        all.push_back(tower.get());
    if (m_herdr)
        all.push_back(m_herdr);
    return all;
}

} // namespace belay
