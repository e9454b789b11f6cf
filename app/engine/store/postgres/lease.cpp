#include "app/engine/store/postgres/lease.h"

#include "app/engine/store/postgres/postgres_database.h"
#include "app/engine/store/postgres/postgres_store.h"

namespace belay {
namespace {

const std::string leaseColumns = "epoch, CAST(until > clock_timestamp() AS INT), CAST(until AS TEXT), holder, address, "
                                 "key_mark, files, places, told";
const std::string leaseEnd =
    "clock_timestamp() + interval '" + std::to_string(Lease::duration.count()) + " milliseconds'";
/// A sign of life that a crash of the database loses does no harm, so it need not wait for a disk or a replica.
const std::string withoutSync = "set_config('synchronous_commit', 'off', true)";

/// A holder that froze, or was cut off, in the middle of a write keeps its locks. No time-out ends that: the server
/// arms none while it waits for the rest of a pipeline. A role may end its own backends, through a pooler too.
constexpr auto endStaleWrites = R"(
    SELECT pg_terminate_backend(a.pid) FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
    WHERE l.mode = 'RowShareLock' AND a.datname = current_database() AND a.usename = current_user
      AND a.xact_start < clock_timestamp() - interval '200 milliseconds'
      AND l.relation = (SELECT tableoid FROM lease WHERE epoch = ? AND until < clock_timestamp()))";

LeaseState leaseIn(const store::Statement& row)
{
    return {row.integer(0),
            row.integer(1) != 0,
            row.text(2),
            row.text(3),
            row.text(4),
            row.text(5),
            {row.text(6), row.text(7)},
            row.bytes(8).toByteArray()};
}

} // namespace

Lease::Lease(const QString& url) : m_database(std::make_unique<store::PostgresDatabase>(url, usualPatience)) { }

Lease::~Lease() = default;

/// The epoch is a key, so this lock keeps out a new holder but not a renewal, however long the write takes.
void Lease::fence(store::Database& database, qint64 epoch)
{
    database.require({.verdict = Error{ErrorCode::Unavailable, "Another server leads now. Try again."}},
                     "SELECT 1 FROM lease WHERE epoch = ? FOR KEY SHARE", epoch);
}

void Lease::setPatience(Milliseconds patience)
{
    m_database->setPatience(patience);
}

Result<> Lease::prepare()
{
    setPatience(std::chrono::seconds(15));
    return PostgresStore::makeReady(*m_database);
}

Result<LeaseState> Lease::look()
{
    return m_database->attempt<LeaseState>([this] {
        store::Statement row = m_database->prepare("SELECT " + leaseColumns + " FROM lease");
        if (!row.next())
            throw store::damaged("its lease is missing");
        return leaseIn(row);
    });
}

Result<std::optional<LeaseState>> Lease::take(qint64 epoch, const QString& holder, const QString& keyMark,
                                              const ServerSetup& setup)
{
    return m_database->attempt<std::optional<LeaseState>>([&]() -> std::optional<LeaseState> {
        store::Statement row =
            m_database->prepare("WITH free AS (SELECT epoch AS ended, files AS former FROM lease "
                                "WHERE epoch = ?1 AND until < clock_timestamp() FOR UPDATE SKIP LOCKED), "
                                "outdated AS (DELETE FROM lease_edits WHERE (SELECT former FROM free) <> ?4) "
                                "UPDATE lease SET epoch = epoch + 1, holder = ?2, key_mark = ?3, files = ?4, places = "
                                "?5, address = '', until = "
                                + leaseEnd + " FROM free WHERE epoch = ended RETURNING " + leaseColumns);
        row.bindAll(epoch, holder, keyMark, setup.files, setup.places);
        if (row.next())
            return leaseIn(row);
        m_database->run(endStaleWrites, epoch);
        return std::nullopt;
    });
}

Result<bool> Lease::renew(qint64 epoch, const QString& address, const QByteArray& told)
{
    const std::string sql =
        "UPDATE lease SET address = ?, told = ?, until = " + leaseEnd + " WHERE epoch = ? RETURNING 1, " + withoutSync;
    return m_database->attempt<bool>([&] { return m_database->integer(sql, address, told, epoch) == 1; });
}

Result<> Lease::release(qint64 epoch, const QByteArray& told)
{
    return m_database->attempt([&] {
        m_database->run("UPDATE lease SET address = '', told = ?, until = '-infinity' WHERE epoch = ?", told, epoch);
        return Done{};
    });
}

Result<> Lease::noteSetup(qint64 epoch, const ServerSetup& setup, const QByteArray& edit)
{
    return m_database->attempt([&] {
        m_database->begin(store::Database::Access::Write);
        fence(*m_database, epoch);
        // The edits that are kept always lead to the present files.
        if (edit.isEmpty()) {
            m_database->run("DELETE FROM lease_edits WHERE (SELECT files FROM lease) <> ?", setup.files);
        } else {
            m_database->run("DELETE FROM lease_edits WHERE before = (SELECT files FROM lease) "
                            "OR made < clock_timestamp() - interval '30 days'");
            m_database->run("INSERT INTO lease_edits SELECT files, CAST(? AS TEXT), clock_timestamp() FROM lease",
                            edit);
        }
        m_database->run("UPDATE lease SET files = ?, places = ?", setup.files, setup.places);
        m_database->commit();
        return Done{};
    });
}

Result<QByteArray> Lease::editAfter(const QString& files)
{
    return m_database->attempt<QByteArray>([&] {
        store::Statement row = m_database->prepare("SELECT patch FROM lease_edits WHERE before = ?");
        row.bind(files);
        return row.next() ? row.bytes(0).toByteArray() : QByteArray();
    });
}

Result<std::vector<ServerNote>> Lease::meet(const ServerNote& own, bool enrols)
{
    return m_database->attempt<std::vector<ServerNote>>([&] {
        if (enrols) {
            m_database->run(
                "INSERT INTO lease_servers VALUES (?1, clock_timestamp(), ?2, ?3, ?4) ON CONFLICT (name) DO "
                "UPDATE SET seen = clock_timestamp(), key_mark = ?2, files = ?3, places = ?4 RETURNING "
                    + withoutSync,
                own.name, own.keyMark, own.setup.files, own.setup.places);
        }
        store::Statement row = m_database->prepare(
            "WITH gone AS (DELETE FROM lease_servers WHERE seen < now() - interval '1 hour') "
            "SELECT name, key_mark, files, places, CAST(seen > now() - interval '3 seconds' AS INT) FROM lease_servers "
            "WHERE name <> ? AND seen >= now() - interval '1 hour' ORDER BY name");
        row.bind(own.name);
        std::vector<ServerNote> others;
        while (row.next())
            others.push_back({row.text(0), row.text(1), {row.text(2), row.text(3)}, row.integer(4) != 0});
        return others;
    });
}

Result<> Lease::leave(const QString& name)
{
    return m_database->attempt([&] {
        m_database->run("UPDATE lease_servers SET seen = now() - interval '1 minute' WHERE name = ?", name);
        return Done{};
    });
}

} // namespace belay
