#include "tests/support/towers/outline.h"

#include "models/presentation/tower_text.h"

namespace belay::test {

QString outline(const std::vector<TowerRow>& rows)
{
    QStringList parts;
    for (const TowerRow& row : rows)
        parts << row.name + ':' + stateWord(row) + (row.children.empty() ? "" : '(' + outline(row.children) + ')');
    return parts.join(' ');
}

QList<QTimer*> runningTimers(const QObject& owner, const QString& name)
{
    QList<QTimer*> timers = owner.findChildren<QTimer*>(name);
    timers.removeIf([](const QTimer* timer) { return !timer->isActive(); });
    return timers;
}

int expire(const QObject& owner, const QString& name)
{
    const QList<QTimer*> timers = runningTimers(owner, name);
    for (QTimer* timer : timers) {
        QTimerEvent event(timer->timerId());
        QCoreApplication::sendEvent(timer, &event);
    }
    return static_cast<int>(timers.size());
}

} // namespace belay::test
