#include "app/server/towers/tower_peer.h"

namespace belay {

TowerPeer::TowerPeer(TowerRow blank, QObject* parent)
    : QObject(parent),
      m_blank(std::move(blank)),
      m_pacer(
          [this] {
              m_deadline.start();
              read();
          },
          this)
{
    m_deadline.setObjectName("deadline");
    m_deadline.setSingleShot(true);
    m_deadline.setInterval(std::chrono::seconds(3));
    connect(&m_deadline, &QTimer::timeout, this, &TowerPeer::runOutOfTime);
    QMetaObject::invokeMethod(this, &TowerPeer::refresh, Qt::QueuedConnection);
}

void TowerPeer::finishReading()
{
    m_deadline.stop();
    m_pacer.finish();
}

void TowerPeer::runOutOfTime()
{
    showUnreachable("no answer within 3 s");
}

void TowerPeer::show(WorkState state, std::vector<TowerRow> children)
{
    TowerRow row = m_blank;
    row.state = state;
    row.children = std::move(children);
    setRow(std::move(row));
}

void TowerPeer::showUnreachable(const QString& reason)
{
    TowerRow row = m_blank;
    row.state = WorkState::Failed;
    row.reachable = false;
    row.detail = reason;
    setRow(std::move(row));
}

void TowerPeer::setRow(std::optional<TowerRow> row)
{
    if (std::exchange(m_settled, true) && row == m_row)
        return;
    m_row = std::move(row);
    emit changed();
}

} // namespace belay
