#include "models/client/tower_watch.h"

namespace belay {

bool touchesTower(const Update& update)
{
    return update.towerChanged || !update.sessions.empty() || !update.actions.empty()
        || !deletedSessions(update).empty();
}

TowerWatch::TowerWatch(Connection& connection, QObject* parent) : QObject(parent), m_connection(&connection)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (touchesTower(update))
            m_pacer.request();
    });
    connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (state == ConnectionState::Connected)
            m_pacer.readNow();
    });
    m_pacer.readNow();
}

TowerWatch::~TowerWatch()
{
    if (m_connection)
        m_connection->fetch(LeaveTower{m_name}, [](const Result<Json>& /*left*/) {});
}

void TowerWatch::read()
{
    if (m_connection)
        m_connection->query(GetTower{.watcher = m_name}, this, [this](Result<Tower> tower) { take(std::move(tower)); });
}

void TowerWatch::take(Result<Tower> tower)
{
    const bool isNews = !tower || m_failure || m_tower != *tower;
    m_failure = tower ? std::nullopt : std::optional(tower.error());
    if (tower)
        m_tower = *std::move(tower);
    m_pacer.finish();
    if (isNews)
        emit changed();
}

} // namespace belay
