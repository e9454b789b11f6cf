#include "app/sources/sqlite/sqlite_source.h"

#include "app/sources/sqlite/guard.h"
#include "app/sources/sqlite/hiding.h"
#include "app/sources/sqlite/lingering.h"
#include "app/sources/sqlite/plans.h"
#include "app/sources/sqlite/receipts.h"

#include <QMutex>

#include <mutex>

namespace belay::sqlite {
namespace {

Rows readRows(Guarded query, int maxRows)
{
    Rows rows;
    for (int column = 0; column < query.statement.columnCount(); ++column)
        rows.columns << exactText(sqlite3_column_name(query.statement.handle(), column));
    qsizetype bytes = 0;
    while (maxRows > 0 && !rows.cut && query.step()) {
        bytes += query.statement.rowBytes();
        rows.cut = std::ssize(rows.rows) >= maxRows || bytes > maxResultBytes;
        if (!rows.cut)
            rows.rows.push_back(query.statement.row());
    }
    return rows;
}

Execution commitAction(Database& database, RowChanges written)
{
    try {
        database.commit();
        return execution::Written{std::move(written)};
    } catch (const Failure& failure) {
        if (failure.error.code != ErrorCode::Unavailable)
            throw;
        // Without the lock, the commit never began.
        return execution::Unavailable{failure.error.message, primaryStatus(failure) != SQLITE_BUSY};
    }
}

/// Each call is one transaction, on a connection that it has to itself. A file that was replaced or deleted is seen as
/// it now is.
class SqliteSource final : public Source
{
public:
    SqliteSource(QString path, SourceConfig config, const Limits& limits)
        : m_path(std::move(path)), m_config(std::move(config)), m_limits(limits)
    { }

    Result<Ontology> describe() override
    {
        return attempt<Ontology>(Intent::Read, [this](Call& call) { return ontologyOf(schemaFor(call)); });
    }

    Result<Rows> read(const Read& read) override
    {
        return attempt<Rows>(
            Intent::Read,
            [&](Call& call) {
                Guard guard(call.lease->database, schemaFor(call), Author::Agent);
                return readRows(guard.query(read.sql, read.values), read.maxRows);
            },
            read.stop);
    }

    Result<> validate(const Plan& plan) override
    {
        return attempt<Done>(Intent::Read, [&](Call& call) {
            validatePlan(call.lease->database, schemaFor(call), plan);
            return Done{};
        });
    }

    Result<Preview> preview(const Plan& plan) override
    {
        return attempt<Preview>(
            Intent::Write,
            [&](Call& call) {
                Preview preview = runPlan(call.lease->database, schemaFor(call), plan, m_limits.proposalRows);
                if (preview.changes.empty())
                    fail(ErrorCode::Invalid, changesNothing);
                return preview;
            },
            plan.stop);
    }

    Execution execute(const ActionId& id, const Plan& plan, const RowChanges& approved) override
    {
        Call call{m_lingering};
        try {
            begin(call, Intent::Write);
            Database& database = call.lease->database;
            if (m_config.receipts && !claimReceipt(database, id))
                return execution::Written{findReceipt(database, id).value()};

            Preview now = runPlan(database, schemaFor(call), plan, m_limits.proposalRows);
            if (std::optional<execution::Stale> stale = staleness(approved, now))
                return *std::move(stale);
            if (m_config.receipts)
                fillReceipt(database, id, now.changes);
            return commitAction(database, std::move(now.changes));
        } catch (const Failure& failure) {
            return outcomeOf(call.discreet(failure).error, primaryStatus(failure) == SQLITE_CONSTRAINT);
        }
    }

    Result<std::optional<RowChanges>> receipt(const ActionId& id) override
    {
        return attempt<std::optional<RowChanges>>(Intent::Read, [&](Call& call) {
            schemaFor(call);
            return findReceipt(call.lease->database, id);
        });
    }

    Result<std::vector<Receipt>> receiptsSince(Timestamp time) override
    {
        return attempt<std::vector<Receipt>>(Intent::Read,
                                             [&](Call& call) { return listReceipts(call.lease->database, time); });
    }

private:
    enum class Intent { Read, Write };

    /// One transaction. The next writer's turn comes after its rollback.
    struct Call
    {
        explicit Call(Lingering& lingering) : lingering(lingering) { }
        ~Call() { lingering.keep(std::move(lease)); }
        Q_DISABLE_COPY_MOVE(Call)

        Lingering& lingering;
        std::unique_lock<QMutex> turn;
        std::shared_ptr<const Schema> schema;
        std::unique_ptr<Lease> lease;

        [[nodiscard]] Failure discreet(Failure failure) const
        {
            if (!schema || failure.status == SQLITE_OK || failure.error.code != ErrorCode::Invalid)
                return failure;
            const QString message = withoutHiddenNames(failure.error.message, *schema);
            // SQLite quotes the constraint, which may spell out the values that the column takes.
            const bool quotesRule = failure.status == SQLITE_CONSTRAINT_CHECK && message != failure.error.message;
            failure.error.message =
                quotesRule ? "The database rejects the change: a CHECK constraint failed on a hidden column." : message;
            return failure;
        }
    };

    template<class T>
    Result<T> attempt(Intent intent, const std::function<T(Call&)>& work, const std::stop_token& stop = {})
    {
        Call call{m_lingering};
        try {
            begin(call, intent, stop);
            return work(call);
        } catch (const Failure& failure) {
            return call.discreet(failure).error;
        }
    }

    void begin(Call& call, Intent intent, const std::stop_token& stop = {})
    {
        const Deadline deadline{m_limits.queryTime, stop};
        const auto start = [&](Database::Mode mode, const char* sql) {
            call.lease = m_lingering.take(mode, deadline);
            if (!call.lease)
                call.lease = std::make_unique<Lease>(m_path, mode, deadline);
            call.lease->database.run(sql);
        };
        if (intent == Intent::Write) {
            call.turn = std::unique_lock(m_writing, m_limits.queryTime);
            if (!call.turn) {
                fail(ErrorCode::Unavailable,
                     QString("The database %1 is locked by other proposals. Try again shortly.").arg(m_path));
            }
            // Without spilling, nothing reaches the file before the commit. EXTRA also syncs the journal's removal.
            start(Database::Mode::ReadWrite, "PRAGMA cache_spill = OFF; PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE");
            return;
        }
        constexpr auto takeSnapshot = "BEGIN; PRAGMA schema_version";
        try {
            start(Database::Mode::ReadOnly, takeSnapshot);
        } catch (const Failure& failure) {
            if (failure.status != SQLITE_READONLY_ROLLBACK)
                throw;
            // A program died while it committed. Only a connection that may write can clear up after it.
            start(Database::Mode::ReadWrite, takeSnapshot);
            start(Database::Mode::ReadOnly, takeSnapshot);
        }
    }

    const Schema& schemaFor(Call& call)
    {
        Lease& lease = *call.lease;
        Statement version = lease.database.prepare("PRAGMA schema_version");
        version.step();
        if (!lease.schema || lease.schemaVersion != version.integer(0)) {
            lease.schema = sharedSchema(lease.database);
            lease.schemaVersion = version.integer(0);
        }
        call.schema = lease.schema;
        return *call.schema;
    }

    /// By its text, since the file that a new connection finds may be another one with the same version number.
    std::shared_ptr<const Schema> sharedSchema(Database& database)
    {
        const QByteArray digest = schemaDigest(database);
        const QMutexLocker lock(&m_schemaMutex);
        if (digest != m_schemaDigest) {
            m_schema = std::make_shared<const Schema>(governedSchema(database, m_config.hide));
            m_schemaDigest = digest;
        }
        return m_schema;
    }

    const QString m_path;
    const SourceConfig m_config;
    const Limits m_limits;
    QMutex m_writing; ///< Our own writers queue here instead of polling SQLite's lock.
    QMutex m_schemaMutex;
    QByteArray m_schemaDigest;
    std::shared_ptr<const Schema> m_schema;
    Lingering m_lingering;
};

} // namespace

std::shared_ptr<Source> makeSource(const QString& path, const SourceConfig& config, const Limits& limits)
{
    return std::make_shared<SqliteSource>(path, config, limits);
}

} // namespace belay::sqlite
