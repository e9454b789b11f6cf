#pragma once

#include "app/engine/store/sql/database.h"
#include "models/base/timestamp.h"

#include <vector>

namespace belay {
namespace store {
class PostgresDatabase;
}

/// Digests of what the servers of one store must have alike.
struct ServerSetup
{
    QString files;
    QString places; ///< Where its sources are.

    friend bool operator==(const ServerSetup&, const ServerSetup&) = default;
};

struct LeaseState
{
    qint64 epoch = 0; ///< Rises with each new holder.
    bool isHeld = false;
    QString until; ///< Only to see that it moves: no other clock than the database's judges it.
    QString holder;
    QString address;   ///< Where the holder takes relays; empty until it does.
    QString keyMark;   ///< Which key the last holder has. It opens nothing.
    ServerSetup setup; ///< The last holder's; empty before the first.
    QByteArray told;   ///< How far the webhooks have been told.
};

/// A server that has been there within the last hour.
struct ServerNote
{
    QString name;
    QString keyMark;
    ServerSetup setup;
    bool isPresent = false;
};

/// The row that says which server may write to a store on PostgreSQL, with what the servers tell each other. It has a
/// connection of its own, for one thread at a time, and leaves nothing in its session, so it works through a pooler.
class Lease
{
public:
    static constexpr Milliseconds duration{2'000};
    static constexpr Milliseconds usualPatience{2'000};

    explicit Lease(const QString& url);
    ~Lease();

    /// Makes a write transaction fail unless the epoch is current, and keeps it current until the transaction ends.
    static void fence(store::Database& database, qint64 epoch);

    void setPatience(Milliseconds patience);
    /// Makes the store's tables, or brings them up to date.
    Result<> prepare();

    Result<LeaseState> look();
    /// Empty unless the lease of that epoch has run out and no write of its holder is under way. Such a write is
    /// broken off, so that the next try succeeds.
    Result<std::optional<LeaseState>> take(qint64 epoch, const QString& holder, const QString& keyMark,
                                           const ServerSetup& setup);
    /// False if the epoch is over.
    Result<bool> renew(qint64 epoch, const QString& address, const QByteArray& told);
    Result<> release(qint64 epoch, const QByteArray& told);

    /// The holder's files have changed. `edit` lets the others follow, and is empty if they are not to.
    Result<> noteSetup(qint64 epoch, const ServerSetup& setup, const QByteArray& edit);
    /// The latest edit that was made to files with that digest, if any.
    Result<QByteArray> editAfter(const QString& files);

    /// The other servers. With `enrols`, this one is present to them for the next few seconds.
    Result<std::vector<ServerNote>> meet(const ServerNote& own, bool enrols);
    Result<> leave(const QString& name);

private:
    std::unique_ptr<store::PostgresDatabase> m_database;
};

} // namespace belay
