#include "app/sources/postgres/session.h"

#include "app/sources/postgres/advice.h"
#include "app/sources/postgres/courtesy.h"
#include "app/sources/postgres/effect.h"
#include "app/sources/postgres/guard.h"
#include "app/sources/postgres/hidden_copies.h"
#include "app/sources/postgres/meaning.h"
#include "app/sources/postgres/plan.h"
#include "app/sources/postgres/receipts.h"
#include "app/sources/postgres/store_guard.h"
#include "app/sources/postgres/stored_rows.h"
#include "app/sources/postgres/table_advice.h"

#include <QScopeGuard>

namespace belay::postgres {
namespace {

/// After so many lost races, a row is evidently too busy to be had without keeping its writers out.
constexpr int racesBeforeLocking = 3;

Rows readRows(Connection& connection, const Command& query, const Read& read)
{
    Rows rows;
    qsizetype total = 0;
    const auto take = [&](Json row, qsizetype bytes) {
        total += bytes;
        rows.cut = read.take ? !read.take(row) : std::ssize(rows.rows) >= read.maxRows || total > maxResultBytes;
        if (!rows.cut && !read.take)
            rows.rows.push_back(std::move(row));
        return !rows.cut;
    };
    rows.columns = connection.stream(query, take).names;
    // PostgreSQL allows "SELECT FROM t", but whoever shows a row expects a cell in it.
    if (rows.columns.isEmpty())
        fail(ErrorCode::Invalid, "The query returns no columns. Name at least one after SELECT.");
    return rows;
}

/// Those whose rows triggers update, as they do a counter's, or else those that the statements write.
QStringList contestedTables(const Reach& reach)
{
    std::array<QStringList, 2> tables;
    for (const auto& [table, operation] : reach.writes) {
        const bool isOwn = reach.ownTargets.contains(table);
        if (!table->isView && table->rights.contains("UPDATE") && (isOwn || operation != RowOperation::Insert))
            tables.at(isOwn ? 1 : 0) << table->sql();
    }
    QStringList& chosen = tables.at(tables[0].isEmpty() ? 1 : 0);
    chosen.sort();
    return chosen;
}

Author authorOf(const Script& script)
{
    return script.plan.declared ? Author::Configuration : Author::Agent;
}

class PostgresSession final : public Session
{
public:
    PostgresSession(Database& database, Purpose purpose, const Deadline& deadline)
        : m_database(database),
          m_config(database.config),
          m_isPreview(purpose == Purpose::Previewing),
          m_deadline(deadline),
          m_connection(m_config.url, deadline)
    { }

    void begin(const Attempt& attempt) override
    {
        if (!attempt.script) {
            m_connection.begin({.settings = m_config.settings});
            return;
        }
        if (attempt.races > 0)
            m_locksTables =
                m_connection.lastErrorState() == serializationFailure && attempt.races >= racesBeforeLocking;
        const QStringList lockedTables = m_locksTables && m_reach ? contestedTables(*m_reach) : QStringList();
        if (!m_admitted || attempt.races > 0)
            admit(*attempt.script);
        // Two trials within one second would not show what follows a clock that counts whole seconds.
        if (m_admitted->reach.readsClock && m_admitted->reach.roundsTimes && attempt.repetition > 0)
            std::this_thread::sleep_until(m_firstTrial + std::chrono::seconds(1));
        const bool yields = m_isPreview || !lockedTables.isEmpty();
        // At a lower level, two executions could each pass a check that the other's change breaks.
        const bool isLax = m_isPreview && !m_admitted->reach.readsIsolation;
        m_connection.begin({isLax ? "ISOLATION LEVEL REPEATABLE READ" : "ISOLATION LEVEL SERIALIZABLE",
                            m_config.settings, yields ? std::optional(m_patience / 5) : std::nullopt, lockedTables});
        if (yields) {
            m_courtesy.emplace(m_config.url, m_deadline, m_connection.value("SELECT pg_backend_pid()").get<qint64>(),
                               m_patience, m_database.limits.lockTime);
            m_connection.setInterrupter([this] { return m_courtesy->objection(); });
        }
        // No role can set the server's clock, but any can have a time zone in which the date is a day ahead.
        if (attempt.isTomorrow) {
            const Json ahead = m_connection.value("SELECT extract(timezone FROM now())::int + $1",
                                                  Json::array({tomorrowsLead.count()}));
            // The server cuts the hours down to whole seconds, and the odd one shows a time that is cut to the minute.
            const double hours = (ahead.get<double>() + 0.5) / 3600;
            m_connection.run(QString("SET LOCAL TIME ZONE %1").arg(hours, 0, 'f', 6));
        }
        if (attempt.repetition == 0)
            m_firstTrial = std::chrono::steady_clock::now();
        m_reach = m_admitted->reach;
        m_rowsWritten = 0;
        m_counts.reset();
        m_admitted->meter.start(m_isPreview ? attempt : Attempt());
        takePrecautions();
    }

    void rollBack() noexcept override
    {
        m_connection.rollBack();
        m_courtesy.reset();
    }

    void commit() override
    {
        // The audit is about to say that the change was made, so it must be on the server's disk by then.
        m_connection.run(
            "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'");
        m_connection.setInterrupter({});
        try {
            m_connection.run("COMMIT");
        } catch (Failure& failure) {
            if (failure.cause == Failure::Cause::Other)
                failure.cause = Failure::Cause::LostCommit;
            throw;
        }
    }

    void control(const QString& sql) override { m_connection.run(sql); }
    const Layout& layout() override { return schema(); }
    Definition definitionOf(const Relation& relation) override { return readDefinition(m_connection, own(relation)); }

    Circumstances circumstances() override
    {
        const Json row = m_connection.rows(
            "SELECT floor(extract(epoch FROM now()) * 1000)::int8, ceil(extract(epoch FROM clock_timestamp()) * "
            "1000)::int8, extract(timezone FROM now())::int, txid_current(), pg_backend_pid(), inet_client_port()")[0];
        const auto number = [&row](std::size_t at) { return row[at].get<qint64>(); };
        Circumstances now{.start = Timestamp(Milliseconds(number(0))),
                          .end = Timestamp(Milliseconds(number(1))),
                          .zone = std::chrono::seconds(number(2)),
                          .connectionIds = {number(4), number(row[5].is_null() ? 4 : 5)},
                          .mayVary = m_reach->mayVary,
                          .drewRandom = m_reach->drawsRandom};
        if (now.mayVary)
            now.idRanges = m_admitted->meter.ranges(m_rowsWritten);
        now.idRanges["the transaction"] = {number(3), number(3)};
        return now;
    }

    Rows read(const Read& read) override
    {
        const Statement query = guardedQuery(schema(), read.sql, read.composed ? Author::Belay : Author::Agent);
        Reach reach(schema());
        reach.addStatement(query);
        const bool hasOwnRole = !read.composed && !m_config.readUrl.isEmpty();
        Connection& reader = hasOwnRole ? openReader() : m_connection;
        reader.setDiscretion(reach.discretion());
        Rows rows = read.explain ? planOf(reader, query, reach, read.values)
                                 : readRows(reader, query.bind(query.sql, read.values), read);
        rows.filtered = reach.filteredTables();
        return rows;
    }

    void compile(const Script& script, const Step& step, const Json& values, bool isCheck) override
    {
        const Effect effect = guarded(script, step, isCheck);
        m_connection.setDiscretion(effect.reach.discretion());
        compileStatement(m_connection, effect.statement, values);
    }

    Found lookUp(const Script& script, const Step& step, const Json& values, bool runs) override
    {
        Found found;
        Heading heading;
        if (runs) {
            const Statement& query = m_admitted->steps.at(&step).statement;
            heading = m_connection.stream(query.bind(query.sql, values), [&found](Json row, qsizetype /*bytes*/) {
                if (found.rows.size() < 2)
                    found.rows.push_back(std::move(row));
                return true;
            });
        } else {
            const Effect query = guarded(script, step, true);
            m_connection.setDiscretion(query.reach.discretion());
            heading = m_connection.describe(query.statement.bind(query.statement.sql, values));
        }
        found.columns = heading.names;
        found.types.assign(heading.types.begin(), heading.types.end());
        return found;
    }

    Json check(const Step& step, const Json& values) override
    {
        const Statement& query = m_admitted->steps.at(&step).statement;
        std::optional<Json> first;
        m_connection.stream(query.bind(query.sql, values), [&first](const Json& row, qsizetype /*bytes*/) {
            if (!first)
                first = row.empty() ? Json() : row[0];
            return true;
        });
        return first.value_or(Json());
    }

    Rows apply(const Step& step, const Json& values) override
    {
        const EffectRunner runner{m_connection, schema(), *m_capture, m_database.limits.proposalRows,
                                  m_isPreview ? &m_admitted->meter : nullptr};
        const Effect& effect = m_admitted->steps.at(&step);
        try {
            return runner.run(effect, values);
        } catch (Failure& failure) {
            // The server checks a domain's value apart from any table or row.
            if (failure.isConstraint() && failure.error.message.contains(" domain ") && effect.statement.isPlainWrite())
                failure.error.message += " It fails in a write to " + effect.statement.targets[0].table->name + '.';
            throw;
        }
    }

    QString noteOnUnseenRows() override
    {
        const QStringList tables = filteredTables();
        return tables.isEmpty()
            ? QString()
            : QString("Row-level security lets Belay see only a part of %1, so the rows may be "
                      "there all the same. The source's \"settings\" can give a policy what it needs.")
                  .arg(tables.join(", "));
    }

    std::vector<CapturedRow> capture(int maxRows, const std::function<void()>& work) override
    {
        Capture capture(m_connection, schema(), maxRows, std::exchange(m_counts, {}));
        m_capture = &capture;
        const auto end = qScopeGuard([this] { m_capture = nullptr; });
        work();
        std::vector<CapturedRow> rows = capture.finish();
        m_counts = capture.counts();
        for (CapturedRow& row : rows)
            m_admitted->copies.mark(row.change);
        m_rowsWritten += std::ssize(rows);
        return rows;
    }

    void defer() override { m_connection.run("SET CONSTRAINTS ALL DEFERRED"); }
    void settle() override { m_connection.run("SET CONSTRAINTS ALL IMMEDIATE"); }

    std::vector<StoredRow> find(const Relation& table, const QStringList& columns,
                                const std::vector<Json>& rows) override
    {
        m_reach->tables.insert(&own(table));
        return findRows(m_connection, own(table), columns, rows);
    }

    void write(const Relation& table, RowOperation operation, const QStringList& columns,
               const std::vector<StoredRow>& rows) override
    {
        requireRights(own(table), operation, schema());
        m_reach->addWrite(own(table), operation, columns);
        takePrecautions();
        if (m_isPreview && !m_reach->sequences.empty()) {
            Reach ofThese(schema());
            ofThese.addWrite(own(table), operation, columns);
            m_admitted->meter.spendOrRefuse(ofThese, std::ssize(rows));
        }
        writeRows(m_connection, *m_capture, own(table), operation, columns, rows);
    }

    Json initialValue(const Relation& table, const Column& column) override
    {
        return initialValueOf(m_connection, own(table), column);
    }

    std::vector<Json> lookUp(const Relation& table, const QStringList& by, const std::vector<Json>& keys,
                             const QStringList& wanted) override
    {
        return lookUpCells(m_connection, own(table), by, keys, wanted);
    }

    qint64 count(const Relation& table, qint64 atMost) override
    {
        const QString sql = QString("SELECT count(*) FROM (SELECT FROM %1 LIMIT $1) t").arg(own(table).ownRows());
        return m_connection.value(sql, Json::array({atMost})).get<qint64>();
    }

    QStringList filteredTables() override { return m_reach ? m_reach->filteredTables() : QStringList(); }

    bool claimReceipt(const ActionId& id) override { return receipts::claim(m_connection, id); }
    void fillReceipt(const ActionId& id, const QByteArray& changes) override
    {
        receipts::fill(m_connection, id, changes);
    }
    std::optional<QString> findReceipt(const ActionId& id) override { return receipts::find(m_connection, id); }
    std::vector<Receipt> listReceipts(Timestamp since) override { return receipts::list(m_connection, since); }

    QStringList advice(bool writes) override
    {
        QStringList advice = adviceOnMainRole(m_connection, schema(), writes);
        if (writes && m_config.receipts)
            advice << receipts::obstacle(m_connection);
        if (writes)
            advice << adviceOnTables(schema(), m_config.previewMayCall);
        if (!m_config.readUrl.isEmpty())
            advice << adviceOnReadingRole(openReader(), schema());
        advice.removeAll(QString());
        return advice;
    }

private:
    /// A script, made ready for one schema.
    struct Admitted
    {
        Reach reach;
        IdMeter meter;
        std::map<const Step*, Effect> steps;
        HiddenCopies copies;
    };

    static const Table& own(const Relation& table) { return static_cast<const Table&>(table); }

    const Schema& schema()
    {
        if (!m_schema)
            m_schema = m_database.schemas.current(m_connection, m_config);
        return *m_schema;
    }

    Effect guarded(const Script& script, const Step& step, bool isCheck)
    {
        Effect effect{(isCheck ? guardedQuery : guardedEffect)(schema(), step.sql, authorOf(script)),
                      Reach(schema(), m_config.previewMayCall)};
        effect.reach.addStatement(effect.statement);
        return effect;
    }

    /// All that can be done before the snapshot is. The older that is, the likelier that others have written since.
    void admit(const Script& script)
    {
        m_connection.begin({.mode = "ISOLATION LEVEL READ COMMITTED", .settings = m_config.settings});
        const Json server =
            m_connection.rows("SELECT current_setting('transaction_read_only')::boolean, "
                              "(extract(epoch FROM current_setting('deadlock_timeout')::interval) * 1000)::int")[0];
        if (server[0] == true)
            fail(ErrorCode::Unavailable,
                 "The database is read-only here, as a replica is. A change needs the primary.");
        // Whoever has waited for the whole of that time-out is the one that the server ends in a deadlock.
        m_patience = Milliseconds(std::clamp(server[1].get<int>(), 10, 1000) * 7 / 10);
        const std::shared_ptr<const Schema> former = std::exchange(m_schema, nullptr);
        if (&schema() != former.get() || !m_admitted)
            guardAll(script);
        if (m_config.receipts) {
            if (const QString obstacle = receipts::obstacle(m_connection); !obstacle.isEmpty())
                fail(ErrorCode::Configuration, obstacle);
            if (!m_isPreview)
                receipts::prepare(m_connection);
        }
        m_connection.run("COMMIT");
    }

    void guardAll(const Script& script)
    {
        Admitted& admitted = m_admitted.emplace(Admitted{
            Reach(schema(), m_config.previewMayCall), IdMeter(m_connection, schema(), m_database.limits.proposalRows)});
        m_reach.reset();
        const std::set<QString> hidden = script.hiddenParameters(schema());
        for (const std::vector<Step>* steps : {&script.lets, &script.checks, &script.effects}) {
            const bool isCheck = steps != &script.effects;
            for (const Step& step : *steps) {
                blaming(step.label, [&] {
                    const Effect& effect = admitted.steps.emplace(&step, guarded(script, step, isCheck)).first->second;
                    admitted.reach.addStatement(effect.statement);
                    if (!isCheck)
                        admitted.copies.note(effect.statement, effect.reach, !step.binds.isEmpty(), hidden, schema());
                });
            }
        }
        for (const Json& cell : script.plan.values)
            admitted.reach.addValue(cell);
    }

    /// Before anything within the reach runs.
    void takePrecautions()
    {
        if (m_isPreview) {
            m_reach->refuseWayOut();
            m_reach->refuseServersState();
        }
        m_connection.setDiscretion(m_reach->discretion());
        m_admitted->meter.watch(*m_reach);
        if (m_isPreview)
            m_admitted->meter.restrain(*m_reach, *m_courtesy);
    }

    Connection& openReader()
    {
        std::map<QString, QString> settings = m_config.settings;
        settings["search_path"] = schema().searchPath;
        // Holding one connection while waiting for another could leave a small pool with none.
        m_connection.rollBack();
        m_reader.emplace(m_config.readUrl, m_deadline).begin({.settings = std::move(settings)});
        refuseWaysToStore(*m_reader, schema());
        return *m_reader;
    }

    Database& m_database;
    const SourceConfig& m_config;
    const bool m_isPreview;
    const Deadline m_deadline;
    std::shared_ptr<const Schema> m_schema;
    std::optional<Courtesy> m_courtesy;
    Connection m_connection;
    std::optional<Connection> m_reader;
    std::optional<Admitted> m_admitted;
    Milliseconds m_patience{}; ///< For how long another program may be kept waiting.
    std::chrono::steady_clock::time_point m_firstTrial;
    bool m_locksTables = false;
    std::optional<Reach> m_reach; ///< Of this transaction so far.
    Capture* m_capture = nullptr;
    std::optional<Capture::Counts> m_counts; ///< As the last capture of this transaction left them, unless it failed.
    qint64 m_rowsWritten = 0;
};

} // namespace

std::unique_ptr<Session> openSession(Database& database, Purpose purpose, const Deadline& deadline)
{
    return std::make_unique<PostgresSession>(database, purpose, deadline);
}

} // namespace belay::postgres
