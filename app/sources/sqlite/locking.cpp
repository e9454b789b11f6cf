#include "app/sources/sqlite/locking.h"

#include <QThread>

namespace belay::sqlite {
namespace {

constexpr int pollMilliseconds = 10;
/// A program that waits with SQLite's own busy timeout tries again at least every 100 ms.
constexpr qint64 longestRespite = 120;
constexpr Milliseconds writersPatience(250);

} // namespace

WriteTurn::WriteTurn(LockQueue& queue, const Deadline& deadline, const QString& path) : m_queue(queue)
{
    while (!queue.mutex.tryLock(pollMilliseconds)) {
        if (deadline.stop.stop_requested())
            throw Failure{deadline.error()};
        if (deadline.hasPassed()) {
            fail(ErrorCode::Unavailable,
                 QString("The database %1 is locked by other proposals. Try again shortly.").arg(path));
        }
    }
}

WriteTurn::~WriteTurn()
{
    if (m_held.isValid())
        m_queue.respite.setRemainingTime(std::min(m_held.elapsed(), longestRespite));
    m_queue.isInTrial = false;
    m_queue.mutex.unlock();
}

void WriteTurn::beginTrial(Database& database, Milliseconds limit)
{
    QThread::msleep(m_queue.respite.remainingTime());
    database.begin(Database::Mode::ReadWrite);
    m_held.start();
    m_queue.isInTrial = true;
    database.watchWith([this, limit] {
        if (m_held.hasExpired(limit.count())) {
            fail(ErrorCode::Timeout,
                 QString("The preview would keep the database locked for more than %1 s, in which time no other "
                         "program can write. Narrow the change or split it, or raise \"lock_seconds\" in belay.json.")
                     .arg(std::chrono::duration<double>(limit).count()));
        }
    });
}

ReadTurn::ReadTurn(LockQueue& queue, const Database& database, const Deadline& deadline, bool hasGivenWay)
    : m_queue(queue)
{
    const QDeadlineTimer patience(2 * writersPatience);
    while ((hasGivenWay || queue.readers > 0) && !queue.isInTrial && database.hasWriter() && !patience.hasExpired()
           && !deadline.hasPassed())
        QThread::msleep(pollMilliseconds);
    ++queue.readers;
}

void ReadTurn::giveWay(Database& database) const
{
    database.watchWith([&database, &queue = m_queue, nextLook = QDeadlineTimer(pollMilliseconds),
                        patience = QDeadlineTimer(writersPatience)]() mutable {
        if (!nextLook.hasExpired())
            return;
        nextLook.setRemainingTime(pollMilliseconds);
        // A trial never commits, so it waits for nobody.
        if (queue.isInTrial || !database.hasWriter()) {
            patience.setRemainingTime(writersPatience);
        } else if (patience.hasExpired()) {
            throw Failure{{ErrorCode::Unavailable,
                           "The query kept giving way to another program that had to write. Narrow it, or put the "
                           "database in WAL mode, in which reading holds up nobody."},
                          SQLITE_BUSY,
                          Failure::Cause::Race};
        }
    });
}

} // namespace belay::sqlite
