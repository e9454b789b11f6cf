#pragma once

/// SQLite locks a whole file, so Belay keeps its locks short: the application must not find the database locked.

#include "app/sources/sqlite/database.h"

#include <QElapsedTimer>
#include <QMutex>

#include <atomic>

namespace belay::sqlite {

/// What the sessions of one source share.
struct LockQueue
{
    QMutex mutex;           ///< Our own writers queue here instead of polling SQLite's lock.
    QDeadlineTimer respite; ///< Until then, the file is left to other programs.
    std::atomic<bool> isInTrial = false;
    std::atomic<int> readers = 0;
};

/// One transaction's turn to write. It must outlast that transaction.
class WriteTurn
{
public:
    WriteTurn(LockQueue& queue, const Deadline& deadline, const QString& path);
    ~WriteTurn();
    Q_DISABLE_COPY_MOVE(WriteTurn)

    /// Begins a transaction that fails once it has held the lock for `limit`.
    void beginTrial(Database& database, Milliseconds limit);

private:
    LockQueue& m_queue;
    QElapsedTimer m_held;
};

/// One transaction's turn to read. Outside WAL mode no program can commit meanwhile.
class ReadTurn
{
public:
    /// Lets a writer go first if it has been kept waiting, or would be by a relay of readers: SQLite stops new readers
    /// for its sake, but not those of a process that is reading already.
    ReadTurn(LockQueue& queue, const Database& database, const Deadline& deadline, bool hasGivenWay);
    ~ReadTurn() { --m_queue.readers; }
    Q_DISABLE_COPY_MOVE(ReadTurn)

    /// Makes the transaction fail as a race once a writer has waited for a while.
    void giveWay(Database& database) const;

private:
    LockQueue& m_queue;
};

} // namespace belay::sqlite
