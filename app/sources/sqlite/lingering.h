#pragma once

#include "app/sources/sqlite/database.h"
#include "app/sources/sqlite/schema.h"

#include <QThreadPool>

#include <condition_variable>
#include <map>
#include <mutex>

namespace belay::sqlite {

/// A connection, and the schema that it last saw.
struct Lease
{
    Lease(const QString& path, Database::Mode mode, const Deadline& deadline)
        : database(path, mode, deadline), mode(mode)
    { }

    Database database;
    Database::Mode mode;
    std::shared_ptr<const Schema> schema;
    qint64 schemaVersion = 0;
};

/// The connections of calls that have just ended. Opening one costs more than a small query, and closing the last one
/// to a file in WAL mode costs a checkpoint. They close once calls stop coming, so that an idle Belay holds nothing of
/// the user's file. Any thread may use it.
class Lingering
{
public:
    Lingering() = default;
    ~Lingering();
    Q_DISABLE_COPY_MOVE(Lingering)

    /// Null if there is none.
    std::unique_ptr<Lease> take(Database::Mode mode, const Deadline& deadline);
    void keep(std::unique_ptr<Lease> lease);

private:
    void closeWhenQuiet();

    std::mutex m_mutex;
    std::condition_variable m_ending;
    std::chrono::steady_clock::time_point m_closingTime;
    std::map<Database::Mode, std::vector<std::unique_ptr<Lease>>> m_idle;
    bool m_watched = false;
    QThreadPool m_closer; ///< Last, so that its work ends before what that uses.
};

} // namespace belay::sqlite
