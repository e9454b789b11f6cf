#include "app/engine/store/postgres/postgres_database.h"

#include "app/engine/store/postgres/dialect.h"
#include "app/engine/store/postgres/layout.h"
#include "models/base/limits.h"

#include <libpq-fe.h>

#include <map>

namespace belay::store {
namespace {

constexpr qsizetype mostHeldBytes = 16 * mebibyte;
constexpr qsizetype requestOverhead = 128;
constexpr qint64 mostFetchedRows = 2000;

} // namespace

/// Gets all of its rows at once.
class PostgresDatabase::Query : public Statement::Run
{
public:
    Query(PostgresDatabase& database, QByteArray sql) : m_database(database), m_request{std::move(sql)} { }

    void bind(qint64 value) override { m_request.values.push_back(QByteArray::number(value)); }
    void bind(const QByteArray& text) override { m_request.values.push_back(withoutNul(text)); }

    bool next() override
    {
        if (!m_reply)
            ask(std::move(m_request));
        m_unescaped.clear();
        return ++m_row < rows();
    }

    [[nodiscard]] qint64 integer(int column) const override
    {
        const char* text = PQgetvalue(m_reply.get(), m_row, column);
        return *text == 't' ? 1 : std::strtoll(text, nullptr, 10);
    }

    [[nodiscard]] QByteArrayView bytes(int column) const override
    {
        const QByteArrayView text(PQgetvalue(m_reply.get(), m_row, column), PQgetlength(m_reply.get(), m_row, column));
        if (!text.contains('\1'))
            return text;
        return m_unescaped.try_emplace(column, withNul(text.toByteArray())).first->second;
    }

    void perform(const std::optional<Failure>& withoutRows) override
    {
        // The server itself must fail, since the COMMIT is sent before any answer is read.
        if (withoutRows)
            m_request.sql = "WITH found AS (" + m_request.sql + ") SELECT 1 / count(*) FROM found";
        m_request.onZeroDivisor = withoutRows;
        m_database.hold(std::move(m_request));
        if (!m_database.m_isInTransaction || m_database.m_heldBytes > mostHeldBytes)
            m_database.flush();
    }

protected:
    void ask(Request request)
    {
        m_database.hold(std::move(request));
        m_reply = m_database.flush();
        m_row = -1;
    }

    [[nodiscard]] int rows() const { return PQntuples(m_reply.get()); }

    PostgresDatabase& m_database;
    Request m_request;
    Link::Reply m_reply{nullptr, PQclear};
    int m_row = -1;

private:
    mutable std::map<int, QByteArray> m_unescaped;
};

/// Gets its rows about a mebibyte at a time, in a transaction of its own unless there is one.
class PostgresDatabase::Cursor final : public Query
{
public:
    using Query::Query;

    ~Cursor() override
    {
        if (!m_database.m_isInTransaction || m_database.m_transactions != m_transaction)
            return;
        if (m_ownsTransaction)
            m_database.rollBack();
        else
            m_database.hold({"CLOSE " + m_name});
    }

    bool next() override
    {
        if (!m_reply) {
            declare();
            fetch();
        } else if (m_row + 1 == m_wanted) {
            const auto held = static_cast<qint64>(PQresultMemorySize(m_reply.get()));
            m_wanted = static_cast<int>(std::clamp<qint64>(mebibyte * m_wanted / held, 4, mostFetchedRows));
            fetch();
        }
        return Query::next();
    }

private:
    void declare()
    {
        m_ownsTransaction = !m_database.m_isInTransaction;
        if (m_ownsTransaction)
            m_database.begin(Access::Read);
        m_transaction = m_database.m_transactions;
        m_name = "rows" + QByteArray::number(++m_database.m_cursors);
        m_request.sql.prepend("DECLARE " + m_name + " NO SCROLL CURSOR FOR ");
        m_database.hold(std::move(m_request));
    }

    void fetch() { ask({"FETCH " + QByteArray::number(m_wanted) + " FROM " + m_name}); }

    QByteArray m_name;
    qint64 m_transaction = -1;
    bool m_ownsTransaction = false;
    int m_wanted = 101;
};

PostgresDatabase::PostgresDatabase(const QString& url, Milliseconds patience, std::stop_token stop)
    : m_link(url, patience, std::move(stop))
{ }

const QString& PostgresDatabase::schema()
{
    connect();
    return m_schema;
}

Statement PostgresDatabase::prepare(const std::string& sql)
{
    return Statement(std::make_unique<Query>(*this, translated(sql)));
}

Statement PostgresDatabase::stream(const std::string& sql)
{
    return Statement(std::make_unique<Cursor>(*this, translated(sql)));
}

void PostgresDatabase::runScript(const std::string& sql)
{
    runVerbatim(inPostgresWords(sql, schema()));
}

void PostgresDatabase::runVerbatim(const QByteArray& sql)
{
    connect();
    if (!m_held.empty())
        flush();
    m_link.runScript(sql);
}

void PostgresDatabase::begin(Access access)
{
    connect();
    m_isInTransaction = true;
    ++m_transactions;
    if (access == Access::Read)
        return hold({"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"});
    hold({"BEGIN ISOLATION LEVEL READ COMMITTED"});
    // What is acknowledged must be on the server's disk.
    hold({"SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'"});
}

void PostgresDatabase::commit()
{
    hold({"COMMIT"});
    try {
        // A transaction that has failed is rolled back by this, with no error.
        if (qstrcmp(PQcmdStatus(flush().get()), "COMMIT") != 0)
            throw damaged("a transaction had failed before its commit");
    } catch (Failure& failure) {
        if (failure.code == Link::lost) {
            failure.verdict = Error{ErrorCode::Disconnected,
                                    QString("Belay's store on PostgreSQL became unreachable during a commit (%1), so "
                                            "it is not known whether that was made.")
                                        .arg(failure.detail)};
        }
        throw;
    }
    m_isInTransaction = false;
}

/// Never within a transaction, whose rest would then run without it.
void PostgresDatabase::connect()
{
    if (m_isInTransaction || (m_link.isOpen() && !m_schema.isEmpty()))
        return;
    m_schema.clear();
    m_translations.clear();
    m_link.open();
    m_schema = schemaForStore(m_link);
}

QByteArray PostgresDatabase::translated(const std::string& sql)
{
    connect();
    QByteArray& known = m_translations[sql];
    if (known.isEmpty())
        known = inPostgresWords(sql, m_schema);
    return known;
}

void PostgresDatabase::hold(Request request)
{
    m_heldBytes += requestOverhead;
    for (const QByteArray& value : request.values)
        m_heldBytes += value.size();
    m_held.push_back(std::move(request));
}

Link::Reply PostgresDatabase::flush()
{
    m_heldBytes = 0;
    return m_link.exchange(std::exchange(m_held, {}));
}

void PostgresDatabase::rollBack() noexcept
{
    m_isInTransaction = false;
    m_held.clear();
    m_heldBytes = 0;
    try {
        if (m_link.isInTransaction())
            m_link.runScript("ROLLBACK");
    } catch (const Failure&) {
        m_link.close();
    }
}

Error PostgresDatabase::explain(const Failure& failure) const
{
    return {ErrorCode::Storage,
            QString("Belay's store on PostgreSQL is damaged (%1). Restore it from a backup.").arg(failure.detail)};
}

} // namespace belay::store
