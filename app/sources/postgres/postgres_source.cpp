#include "app/sources/postgres/postgres_source.h"

#include "app/sources/postgres/advice.h"
#include "app/sources/postgres/guard.h"
#include "app/sources/postgres/hiding.h"
#include "app/sources/postgres/plans.h"
#include "app/sources/postgres/receipts.h"
#include "app/sources/postgres/url.h"
#include "app/sources/relational/steps.h"

namespace belay::postgres {
namespace {

constexpr auto onlyReading = "ISOLATION LEVEL READ COMMITTED READ ONLY";

Rows readRows(Connection& connection, const Statement& query, int maxRows)
{
    Rows rows;
    qsizetype total = 0;
    rows.columns = connection.stream(query.command, [&](Json row, qsizetype bytes) {
        total += bytes;
        rows.cut = std::ssize(rows.rows) >= maxRows || total > maxResultBytes;
        if (!rows.cut)
            rows.rows.push_back(std::move(row));
        return !rows.cut;
    });
    // PostgreSQL allows "SELECT FROM t", but whoever shows a row expects a cell in it.
    if (rows.columns.isEmpty())
        fail(ErrorCode::Invalid, "The query returns no columns. Name at least one after SELECT.");
    return rows;
}

/// The server has rolled the transaction back in favour of another, so a new one may well succeed.
bool lostRace(const Failure& failure)
{
    return failure.status == serializationFailure || failure.status == stateOf("40P01");
}

Execution commitAction(Connection& writer, RowChanges written)
{
    // The audit is about to say that the change was made, so it must be on the server's disk by then.
    writer.run(
        "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'");
    try {
        writer.run("COMMIT");
        return execution::Written{std::move(written)};
    } catch (const Failure& failure) {
        if (lostRace(failure) || classOf(failure.status) == stateOf("23"))
            throw;
        return execution::Unavailable{failure.error.message, true};
    }
}

/// Each call has connections of its own and reads the schema anew, so no state passes from one to the next.
class PostgresSource final : public Source
{
public:
    PostgresSource(SourceConfig config, const Limits& limits) : m_config(std::move(config)), m_limits(limits) { }

    Result<Ontology> describe() override
    {
        return attempt<Ontology>([this](Call& call) { return ontologyOf(begin(call, onlyReading)); });
    }

    Result<Rows> read(const Read& read) override
    {
        return attempt<Rows>(
            [&](Call& call) {
                const Schema schema = begin(call, onlyReading);
                const Author author = read.composed ? Author::Belay : Author::Agent;
                Connection& reader = read.composed ? call.main : readerFor(call, schema);
                reader.setDiscretion({schema.hiddenColumns()});
                try {
                    return readRows(reader, guardedQuery(reader, schema, read.sql, read.values, author), read.maxRows);
                } catch (const Failure& failure) {
                    if (failure.status != stateOf("42501") || m_config.hide.isEmpty())
                        throw;
                    fail(ErrorCode::Refused,
                         failure.error.message
                             + " The table may have hidden columns. Name those that you need, from the ontology, "
                               "instead "
                               "of using * or a NATURAL join.");
                }
            },
            read.stop);
    }

    Result<> validate(const Plan& plan) override
    {
        return attempt<Done>([&](Call& call) {
            validatePlan(call.main, begin(call, onlyReading), plan);
            return Done{};
        });
    }

    Result<Preview> preview(const Plan& plan) override
    {
        return attempt<Preview>(
            [&](Call& call) {
                Preview preview = run(call, begin(call, "ISOLATION LEVEL REPEATABLE READ"), plan);
                if (preview.changes.empty())
                    fail(ErrorCode::Invalid, changesNothing);
                return preview;
            },
            plan.stop);
    }

    Execution execute(const ActionId& id, const Plan& plan, const RowChanges& approved) override
    {
        try {
            return repeating<Execution>([&](Call& call) { return executeOnce(call, id, plan, approved); });
        } catch (const Failure& failure) {
            return outcomeOf(failure.error,
                             classOf(failure.status) == stateOf("23") || classOf(failure.status) == stateOf("P0"));
        }
    }

    Result<std::optional<RowChanges>> receipt(const ActionId& id) override
    {
        return attempt<std::optional<RowChanges>>([&](Call& call) {
            call.main.begin(onlyReading);
            return findReceipt(call.main, id);
        });
    }

    Result<std::vector<Receipt>> receiptsSince(Timestamp time) override
    {
        return attempt<std::vector<Receipt>>([&](Call& call) {
            call.main.begin(onlyReading);
            return listReceipts(call.main, time);
        });
    }

    Result<QStringList> advice(bool hasActions) override
    {
        return attempt<QStringList>([&](Call& call) {
            const Schema schema = begin(call, onlyReading);
            const bool writes = hasActions || (m_config.edits && m_config.hide.isEmpty());
            QStringList advice = adviceOnMainRole(call.main, schema, writes);
            if (writes && m_config.receipts)
                advice << receiptsObstacle(call.main);
            if (m_config.edits && !m_config.hide.isEmpty())
                advice << R"(With "hide", agents get declared actions but not edit_rows, so "edits" has no effect.)";
            if (!m_config.readUrl.isEmpty())
                advice << adviceOnReadingRole(openReader(call, schema), schema);
            else if (!m_config.hide.isEmpty())
                advice << R"(With "hide", run_sql works only through "read_url", a role that lacks those columns.)";
            advice.removeAll(QString());
            return advice;
        });
    }

private:
    struct Call
    {
        Deadline deadline;
        Connection main;
        std::optional<Connection> second; ///< The witness of a change, or the reader of an agent's query.
    };

    template<class T>
    T repeating(const std::function<T(Call&)>& work, const std::stop_token& stop = {}) const
    {
        const Deadline deadline{m_limits.queryTime, stop};
        while (true) {
            try {
                Call call{deadline, Connection(m_config.url, deadline)};
                return work(call);
            } catch (const Failure& failure) {
                if (!lostRace(failure) || deadline.hasPassed())
                    throw;
            }
        }
    }

    template<class T>
    Result<T> attempt(const std::function<T(Call&)>& work, const std::stop_token& stop = {}) const
    {
        try {
            return repeating(work, stop);
        } catch (const Failure& failure) {
            return failure.error;
        }
    }

    Schema begin(Call& call, const char* mode) const
    {
        call.main.begin(mode);
        Schema schema = readSchema(call.main);
        hideColumns(schema, m_config.hide);
        call.main.setDiscretion({schema.hiddenColumns(), !m_config.hide.isEmpty()});
        return schema;
    }

    Connection& openReader(Call& call, const Schema& schema) const
    {
        Connection& reader = call.second.emplace(m_config.readUrl, call.deadline);
        reader.begin(onlyReading);
        reader.rows("SELECT set_config('search_path', $1, true)", Json::array({schema.searchPath}));
        return reader;
    }

    /// No reading of SQL can prove that it stays clear of a column, so only the server's own grants are trusted.
    Connection& readerFor(Call& call, const Schema& schema) const
    {
        if (m_config.readUrl.isEmpty() && m_config.hide.isEmpty())
            return call.main;
        if (m_config.readUrl.isEmpty()) {
            fail(ErrorCode::Refused,
                 "This source has hidden columns and no \"read_url\" in belay.json, so it takes no "
                 "SQL of your own. Use query_objects and get_object.");
        }
        Connection& reader = openReader(call, schema);
        if (!hiddenColumnsOpenTo(reader, schema).isEmpty()) {
            fail(ErrorCode::Configuration,
                 "The role of \"read_url\" can read a hidden column, so it takes no SQL until "
                 "that is mended; belay check says how. Use query_objects and get_object.");
        }
        return reader;
    }

    Preview run(Call& call, const Schema& schema, const Plan& plan) const
    {
        Connection& witness = call.second.emplace(m_config.url, call.deadline);
        witness.setDiscretion({schema.hiddenColumns(), !m_config.hide.isEmpty()});
        return runPlan(call.main, witness, schema, plan, m_limits.proposalRows);
    }

    Execution executeOnce(Call& call, const ActionId& id, const Plan& plan, const RowChanges& approved) const
    {
        if (m_config.receipts)
            prepareReceipts(call.main);
        // At a lower level, two actions could each pass a check that the other's change breaks.
        const Schema schema = begin(call, "ISOLATION LEVEL SERIALIZABLE");
        if (m_config.receipts && !claimReceipt(call.main, id))
            return execution::Written{findReceipt(call.main, id).value()};

        Preview now = run(call, schema, plan);
        call.second.reset();
        if (std::optional<execution::Stale> stale = staleness(approved, now))
            return *std::move(stale);
        if (m_config.receipts)
            fillReceipt(call.main, id, now.changes);
        return commitAction(call.main, std::move(now.changes));
    }

    const SourceConfig m_config;
    const Limits m_limits;
};

} // namespace

Result<std::shared_ptr<Source>> makeSource(const SourceConfig& config, const Limits& limits)
{
    for (const QString& url : {config.url, config.readUrl.isEmpty() ? config.url : config.readUrl}) {
        if (const Result<> usable = checkUrl(url); !usable)
            return usable.error();
    }
    return std::shared_ptr<Source>(std::make_shared<PostgresSource>(config, limits));
}

} // namespace belay::postgres
