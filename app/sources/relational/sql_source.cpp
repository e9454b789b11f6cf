#include "app/sources/relational/sql_source.h"

#include "app/sources/relational/comments.h"
#include "app/sources/relational/difference.h"
#include "app/sources/relational/forecast.h"
#include "app/sources/relational/labels.h"
#include "app/sources/relational/lookups.h"
#include "app/sources/relational/preview.h"
#include "app/sources/relational/receipt_rows.h"
#include "app/sources/relational/sql_hints.h"
#include "app/sources/relational/sql_reads.h"

namespace belay::relational {
namespace {

/// By table, and by view too.
std::multimap<QString, QString> hiddenColumnsIn(const Layout& layout)
{
    std::multimap<QString, QString> hidden;
    for (const auto& [name, relation] : layout.relations) {
        for (const QString& column : relation->hiddenColumns())
            hidden.emplace(name, column);
    }
    return hidden;
}

std::set<std::pair<QString, Json>> rowsDeletedBy(const ApprovedRows& approved)
{
    std::set<std::pair<QString, Json>> deleted;
    readEach(approved, [&deleted](const RowChange& change) {
        if (change.op == RowOperation::Delete)
            deleted.emplace(change.table, change.key);
    });
    return deleted;
}

class SqlSource final : public Source
{
public:
    SqlSource(SourceConfig config, const Limits& limits, Lexicon lexicon, Connector connector)
        : m_config(std::move(config)), m_limits(limits), m_lexicon(lexicon), m_connect(std::move(connector))
    { }

    Result<Ontology> describe() override
    {
        return reading<Ontology>([this](Session& session) {
            Ontology ontology = ontologyOf(session.layout());
            for (ObjectType& type : ontology.types)
                type.label = labelColumnsOf(*session.layout().relation(type.name), m_config);
            return withNotes(std::move(ontology), m_config, hiddenColumnsIn(session.layout()));
        });
    }

    Result<QStringList> hiddenColumns() override
    {
        return reading<QStringList>([](Session& session) {
            QStringList columns;
            for (const auto& [name, table] : session.layout().relations) {
                for (const QString& column : table->isListed && !table->isView ? table->hiddenColumns() : QStringList())
                    columns << name + '.' + column;
            }
            return columns;
        });
    }

    Result<Rows> read(const Read& read) override
    {
        return reading<Rows>([&read](Session& session) { return readWithHints(session, read); }, read.stop);
    }

    std::unique_ptr<BatchReader> batch(int percent, const std::stop_token& stop) override
    {
        return makeSqlBatch(m_connect, {m_limits.queryTime * percent / 100, stop});
    }

    Result<> validate(const Plan& plan) override
    {
        return reading<Done>([&](Session& session) {
            const Script script(plan, m_lexicon);
            Json values = Lookups(session, script, Lookups::Mode::Compile).values();
            for (const Step& step : script.checks)
                blaming(step.label, [&] { session.compile(script, step, values, true); });
            values.update(script.blanks);
            for (const Step& step : script.effects)
                blaming(step.label, [&] { session.compile(script, step, values, false); });
            return Done{};
        });
    }

    Result<Preview> preview(const Plan& plan) override
    {
        try {
            const Deadline deadline{m_limits.queryTime, plan.stop};
            const Script script(plan, m_lexicon);
            const std::unique_ptr<Session> session = m_connect(Purpose::Previewing, deadline);
            return withNamesSuggested<Preview>(*session, plan.effects.join(";\n"), [&] {
                return previewOf(
                    {*session, deadline, script, m_limits.proposalRows, m_config.ignore + plan.ignore, m_config});
            });
        } catch (const Failure& failure) {
            return failure.error;
        }
    }

    Execution execute(const ActionId& id, const Plan& plan, const ApprovedRows& approved) override
    {
        try {
            Execution outcome = commitIfAsApproved(id, plan, approved);
            if (auto* stale = std::get_if<execution::Stale>(&outcome)) {
                if (Result<Preview> fresh = preview(plan))
                    stale->fresh = *std::move(fresh);
            }
            return outcome;
        } catch (const Failure& failure) {
            Execution outcome = outcomeOf(failure);
            if (!m_config.receipts || std::holds_alternative<execution::Unavailable>(outcome))
                return outcome;
            // It may have run before a crash, and its SQL have stopped compiling since.
            Result<std::optional<RowChanges>> written = receipt(id);
            if (!written)
                return execution::Unavailable{written.error().message};
            return *written ? execution::Written{**written} : outcome;
        }
    }

    Result<std::optional<RowChanges>> receipt(const ActionId& id) override
    {
        return reading<std::optional<RowChanges>>([&id](Session& session) { return rowsInReceipt(session, id); });
    }

    Result<> emptyReceipt(const ActionId& id) override
    {
        constexpr auto noRows = "[]";
        const Result<bool> isFull =
            reading<bool>([&](Session& session) { return session.findReceipt(id).value_or(noRows) != noRows; });
        if (!isFull || !*isFull)
            return isFull ? Result<>(Done{}) : isFull.error();
        try {
            const Deadline deadline{m_limits.queryTime};
            const Plan nothingElse;
            const Script script(nothingElse, m_lexicon);
            const std::unique_ptr<Session> session = m_connect(Purpose::Executing, deadline);
            transact(*session, deadline, {&script}, [&] {
                session->fillReceipt(id, noRows);
                session->commit();
            });
            return Done{};
        } catch (const Failure& failure) {
            return failure.error;
        }
    }

    Result<std::vector<Receipt>> receiptsSince(Timestamp time) override
    {
        return reading<std::vector<Receipt>>([time](Session& session) { return session.listReceipts(time); });
    }

    Result<QStringList> advice(bool hasActions) override
    {
        return reading<QStringList>([&](Session& session) {
            const bool writes = hasActions || m_config.edits;
            return session.advice(writes) + strayNotes(ontologyOf(session.layout()), m_config)
                + unknownEntries(session.layout(), m_config) + uselessLabels(session.layout(), m_config)
                + (writes ? obstaclesInTriggers(session.layout(), m_config) : QStringList());
        });
    }

private:
    template<class T>
    Result<T> reading(const std::function<T(Session&)>& work, const std::stop_token& stop = {}) const
    {
        try {
            const Deadline deadline{m_limits.queryTime, stop};
            const std::unique_ptr<Session> session = m_connect(Purpose::Reading, deadline);
            T answer;
            transact(*session, deadline, {}, [&] { answer = work(*session); });
            return answer;
        } catch (const Failure& failure) {
            return failure.error;
        }
    }

    [[nodiscard]] Execution commitIfAsApproved(const ActionId& id, const Plan& plan, const ApprovedRows& approved) const
    {
        const Deadline deadline{m_limits.queryTime};
        const Script script(plan, m_lexicon);
        const std::unique_ptr<Session> session = m_connect(Purpose::Executing, deadline);
        const Job job{*session, deadline, script, m_limits.proposalRows, m_config.ignore + plan.ignore, m_config};
        std::optional<std::set<std::pair<QString, Json>>> deleted;
        Execution outcome;
        transact(*session, deadline, {&script}, [&] {
            if (m_config.receipts && !session->claimReceipt(id)) {
                outcome = execution::Written{rowsInReceipt(*session, id).value()};
                return;
            }
            Trial now = runPlan(job);
            RowChanges& changes = now.preview.changes;
            joinReplacements(changes, [&](const RowChange& row) {
                if (!deleted)
                    deleted = rowsDeletedBy(approved);
                return deleted->contains({row.table, row.key});
            });
            if (auto stale = differenceFrom(approved, now, session->layout(), {job.ignored, script.names})) {
                outcome = *std::move(stale);
                return;
            }
            dropIdleRows(changes);
            if (m_config.receipts)
                changes = commitWithReceipt(*session, id, std::move(changes));
            else
                session->commit();
            outcome = execution::Written{std::move(changes)};
        });
        return outcome;
    }

    const SourceConfig m_config;
    const Limits m_limits;
    const Lexicon m_lexicon;
    const Connector m_connect;
};

} // namespace

std::shared_ptr<Source> makeSqlSource(SourceConfig config, const Limits& limits, Lexicon lexicon, Connector connector)
{
    return std::make_shared<SqlSource>(std::move(config), limits, lexicon, std::move(connector));
}

} // namespace belay::relational
