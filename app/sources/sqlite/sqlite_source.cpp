#include "app/sources/sqlite/sqlite_source.h"

#include "app/sources/relational/sql_source.h"
#include "app/sources/relational/undo_goals.h"
#include "app/sources/sqlite/advice.h"
#include "app/sources/sqlite/capture.h"
#include "app/sources/sqlite/errors.h"
#include "app/sources/sqlite/failed_row.h"
#include "app/sources/sqlite/numbering.h"
#include "app/sources/sqlite/plan.h"
#include "app/sources/sqlite/receipts.h"
#include "app/sources/sqlite/row_access.h"
#include "app/sources/sqlite/source_file.h"

#include <QDateTime>
#include <QScopeGuard>

namespace belay::sqlite {
namespace {

QStringList columnsOf(const Statement& statement)
{
    QStringList columns;
    for (int column = 0; column < statement.columnCount(); ++column)
        columns << exactText(sqlite3_column_name(statement.handle(), column));
    return columns;
}

class SqliteSession final : public relational::Session
{
public:
    SqliteSession(SourceFile& file, Purpose purpose, Deadline deadline)
        : m_file(file), m_purpose(purpose), m_deadline(std::move(deadline))
    { }
    ~SqliteSession() override { m_file.release(std::move(m_lease)); }
    Q_DISABLE_COPY_MOVE(SqliteSession)

    void begin(const Attempt& attempt) override
    {
        if (m_purpose == Purpose::Reading)
            beginReading(attempt);
        else
            beginWriting();
        m_file.refreshSchema(*m_lease);
        m_schema = m_lease->schema;
        database().rewordWith(
            [this](int status, const QString& reason) { return reworded(*m_schema, status, reason); });
        m_author = attempt.script && attempt.script->plan.declared ? Author::Configuration : Author::Agent;
        m_hiddenParameters = attempt.script ? attempt.script->hiddenParameters(layout()) : std::set<QString>();

        const bool isRepeated = attempt.repetition > 0 && !attempt.isTomorrow;
        m_sequenceRoot = isRepeated ? m_numbering.skipUsedIds(database(), *m_schema) : m_schema->sequenceRoot;
        m_lead += std::chrono::seconds(isRepeated ? 1 : 0);
        database().environment().restart(attempt.isTomorrow ? m_lead + tomorrowsLead : m_lead);
        m_start = database().environment().now();
        m_gaveIds = false;
    }

    void rollBack() noexcept override
    {
        m_guard.reset();
        m_unsettled.clear();
        if (m_lease && !database().rollBack())
            m_lease.reset();
        m_readTurn.reset();
        m_writeTurn.reset();
    }

    void commit() override { database().commit(); }
    void control(const QString& sql) override { database().run(sql); }
    const Layout& layout() override { return m_schema->layout; }

    Definition definitionOf(const Relation& relation) override
    {
        const auto& table = static_cast<const Table&>(relation);
        if (!table.isView)
            return {.checks = table.checks};
        const std::vector<Token> tokens = tokensOf(table.sql);
        return {.sql = table.sql.mid(tokens.at(findWord(tokens, {"as"})).end)};
    }

    Circumstances circumstances() override
    {
        const Environment& environment = database().environment();
        return {.start = m_start,
                .end = environment.now(),
                .zone = std::chrono::seconds(QDateTime::currentDateTime().offsetFromUtc()),
                .mayVary = m_gaveIds || environment.wasClockRead() || environment.wasRandomDrawn(),
                .drewRandom = environment.wasRandomDrawn()};
    }

    Rows read(const Read& read) override
    {
        Guarded query = guard().query(read.sql, read.values);
        if (read.explain)
            return planOf(database(), query.statement);
        Rows rows{columnsOf(query.statement)};
        qsizetype bytes = 0;
        while (read.maxRows > 0 && !rows.cut && query.step()) {
            if (read.take) {
                rows.cut = !read.take(query.statement.row());
                continue;
            }
            bytes += query.statement.rowBytes();
            rows.cut = std::ssize(rows.rows) >= read.maxRows || bytes > maxResultBytes;
            if (!rows.cut)
                rows.rows.push_back(query.statement.row());
        }
        return rows;
    }

    void compile(const Script& script, const Step& step, const Json& values, bool isCheck) override
    {
        m_author = script.plan.declared ? Author::Configuration : Author::Agent;
        if (isCheck)
            guard().query(step.sql, values);
        else
            guard().effect(step.sql, values);
    }

    Found lookUp(const Script& /*script*/, const Step& step, const Json& values, bool runs) override
    {
        m_author = Author::Configuration;
        Guarded query = guard().query(step.sql, values);
        Found found{columnsOf(query.statement)};
        while (runs && found.rows.size() < 2 && query.step())
            found.rows.push_back(query.statement.row());
        return found;
    }

    Json check(const Step& step, const Json& values) override
    {
        Guarded query = guard().query(step.sql, values);
        return query.step() ? Json(sqlite3_column_double(query.statement.handle(), 0) != 0) : Json();
    }

    Rows apply(const Step& step, const Json& values) override
    {
        Guarded effect = guard().effect(step.sql, values);
        m_capture->startEffect(effect.target->isView);
        Rows returned{columnsOf(effect.statement)};
        try {
            while (effect.step()) {
                if (returned.rows.size() < 2)
                    returned.rows.push_back(effect.statement.row());
            }
        } catch (Failure& failure) {
            m_capture.reset();
            if (failure.isConstraint())
                nameFailedRow(failure, database(), *m_schema, effect, guard().copies(), m_maxRows);
            throw;
        }
        return returned;
    }

    std::vector<CapturedRow> capture(int maxRows, const std::function<void()>& work) override
    {
        // It must come before the effects are compiled, or a DELETE without WHERE empties its table unseen.
        m_capture.emplace(database(), *m_schema, maxRows);
        m_maxRows = maxRows;
        const auto end = qScopeGuard([this] { m_capture.reset(); });
        work();
        std::vector<CapturedRow> rows = m_capture->netChanges(guard().copies());
        m_gaveIds = m_numbering.note(*m_schema, rows) || m_gaveIds;
        if (breaksDeferredKey())
            m_unsettled.insert(m_unsettled.end(), rows.begin(), rows.end());
        return rows;
    }

    void settle() override
    {
        if (!breaksDeferredKey())
            return;
        std::ranges::move(m_capture->netChanges(guard().copies()), std::back_inserter(m_unsettled));
        throw Failure{{ErrorCode::Invalid,
                       "The database rejects the change: a deferred FOREIGN KEY constraint failed."
                           + brokenReference(database(), *m_schema, m_unsettled)},
                      SQLITE_CONSTRAINT_FOREIGNKEY,
                      Failure::Cause::Reference};
    }

    std::vector<StoredRow> find(const Relation& table, const QStringList& columns,
                                const std::vector<Json>& rows) override
    {
        return findRows(database(), static_cast<const Table&>(table), columns, rows);
    }

    void write(const Relation& table, RowOperation operation, const QStringList& columns,
               const std::vector<StoredRow>& rows) override
    {
        try {
            writeRows(database(), guard(), static_cast<const Table&>(table), operation, columns, rows);
        } catch (const Failure& failure) {
            // RAISE(ROLLBACK) has left no transaction in which to try another order.
            if (failure.isConstraint() && !database().isInTransaction())
                fail(ErrorCode::Conflict,
                     QString("%1 a row of %2 cannot be put back. %3")
                         .arg(undoRefusal, table.name, failure.error.message));
            throw;
        }
    }

    Json initialValue(const Relation& /*table*/, const Column& column) override
    {
        if (column.defaultSql.isEmpty())
            return nullptr;
        // A default may be a bare word, which is a string.
        const std::vector<Token> tokens = tokensOf(column.defaultSql);
        if (tokens.size() == 1 && tokens[0].isName() && !isAt(tokens, 0, {"null", "true", "false"}))
            return tokens[0].text;
        Statement value = database().prepare("SELECT " + column.defaultSql);
        value.step();
        return value.row().front();
    }

    std::vector<Json> lookUp(const Relation& table, const QStringList& by, const std::vector<Json>& keys,
                             const QStringList& wanted) override
    {
        return lookUpCells(database(), table, by, keys, wanted);
    }

    qint64 count(const Relation& table, qint64 atMost) override
    {
        Statement query =
            database().prepare(QString("SELECT count(*) FROM (SELECT 1 FROM main.%1 LIMIT ?)").arg(quoted(table.name)));
        query.with(Json::array({atMost})).step();
        return query.row().front().get<qint64>();
    }

    bool claimReceipt(const ActionId& id) override { return sqlite::claimReceipt(unguarded(), id); }
    void fillReceipt(const ActionId& id, const QByteArray& changes) override
    {
        sqlite::fillReceipt(unguarded(), id, changes);
    }
    std::optional<QString> findReceipt(const ActionId& id) override { return sqlite::findReceipt(unguarded(), id); }
    std::vector<Receipt> listReceipts(Timestamp since) override { return sqlite::listReceipts(unguarded(), since); }
    QStringList advice(bool writes) override { return adviceOn(unguarded(), *m_schema, writes); }

private:
    Database& database() { return m_lease->database; }

    Guard& guard()
    {
        return m_guard ? *m_guard
                       : m_guard.emplace(database(), *m_schema, m_author, m_sequenceRoot, m_hiddenParameters);
    }

    /// The guard keeps every statement from the receipts.
    Database& unguarded()
    {
        m_guard.reset();
        return database();
    }

    void beginReading(const Attempt& attempt)
    {
        using enum Database::Mode;
        if (!m_lease)
            m_lease = m_file.connect(ReadOnly, m_deadline);
        m_readTurn.emplace(m_file.locks, database(), m_deadline, attempt.races > 0);
        try {
            database().begin(ReadOnly);
        } catch (const Failure& failure) {
            if (failure.status != SQLITE_READONLY_ROLLBACK)
                throw;
            // A program died while it committed. Only a connection that may write can clear up after it.
            Database(m_file.path, ReadWrite, m_deadline).begin(ReadOnly);
            m_lease = m_file.connect(ReadOnly, m_deadline);
            database().begin(ReadOnly);
        }
        m_readTurn->giveWay(database());
    }

    void beginWriting()
    {
        using enum Database::Mode;
        m_writeTurn.emplace(m_file.locks, m_deadline, m_file.path);
        if (!m_lease)
            m_lease = m_file.connect(ReadWrite, m_deadline);
        if (!m_lease->schema) {
            // Reading a large schema takes time, and needs no write lock.
            database().begin(ReadOnly);
            m_file.refreshSchema(*m_lease);
            database().run("ROLLBACK");
        }
        if (m_purpose == Purpose::Previewing)
            m_writeTurn->beginTrial(database(), m_file.lockTime);
        else
            database().begin(ReadWrite);
    }

    /// SQLite itself would only look at the commit.
    bool breaksDeferredKey()
    {
        int broken = 0;
        int highest = 0;
        database().check(sqlite3_db_status(database().handle(), SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &highest, 0));
        return broken != 0;
    }

    SourceFile& m_file;
    const Purpose m_purpose;
    const Deadline m_deadline;
    std::unique_ptr<Lease> m_lease;
    Numbering m_numbering;
    Milliseconds m_lead{};

    // Of the transaction in hand.
    std::optional<ReadTurn> m_readTurn;
    std::optional<WriteTurn> m_writeTurn;
    std::shared_ptr<const Schema> m_schema;
    std::optional<Guard> m_guard;
    std::optional<Capture> m_capture;
    std::vector<CapturedRow> m_unsettled; ///< What was written while a deferred key did not hold.
    Author m_author = Author::Agent;
    std::set<QString> m_hiddenParameters;
    Timestamp m_start;
    qint64 m_sequenceRoot = 0;
    int m_maxRows = 0;
    bool m_gaveIds = false;
};

} // namespace

std::shared_ptr<Source> makeSource(const QString& path, const SourceConfig& config, const Limits& limits)
{
    const auto file = std::make_shared<SourceFile>(path, config, limits);
    return makeSqlSource(config, limits, Lexicon::Sqlite, [file](Purpose purpose, const Deadline& deadline) {
        return std::make_unique<SqliteSession>(*file, purpose, deadline);
    });
}

} // namespace belay::sqlite
