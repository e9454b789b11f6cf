#include "app/sources/service/service_source.h"

#include "app/sources/relational/comments.h"
#include "app/sources/relational/difference.h"
#include "app/sources/service/service_call.h"
#include "app/sources/service/service_replies.h"
#include "models/base/codec.h"
#include "models/base/text.h"

#include <set>

namespace belay::service {
namespace {

/// A service says which cells are set when run, and nothing of how they may vary.
RowChanges withGeneratedCellsBlank(RowChanges changes)
{
    for (RowChange& change : changes) {
        for (const QString& column : change.generated) {
            for (Json* row : {&change.before, &change.after}) {
                if (row->is_object())
                    (*row)[column.toStdString()] = nullptr;
            }
        }
    }
    return changes;
}

std::optional<execution::Stale> staleness(const RowChanges& approved, Preview fresh)
{
    relational::Trial now{{.changes = withGeneratedCellsBlank(fresh.changes)}, {currentTime(), currentTime()}};
    const std::optional<execution::Stale> difference =
        relational::differenceFrom(withGeneratedCellsBlank(approved), now, relational::Layout(), {});
    // It offers to ignore no column, since the comparison that counts is the service's.
    return difference ? std::optional(execution::Stale{difference->reason, std::move(fresh)}) : std::nullopt;
}

/// Each read is a call of its own, with the time that is left as its limit.
class ServiceBatch final : public BatchReader
{
public:
    ServiceBatch(SourceConfig config, Milliseconds limit, std::stop_token stop)
        : BatchReader(QDeadlineTimer(limit)), m_config(std::move(config)), m_stop(std::move(stop))
    { }

    Result<Rows> read(const Read& read) override
    {
        if (timeLeft() == Milliseconds(0))
            return Error{ErrorCode::Timeout, "There was no time left to ask the service."};
        Read stoppable = read;
        stoppable.stop = m_stop;
        Result<Rows> rows = makeSource(m_config, {.queryTime = timeLeft()})->read(stoppable);
        if (rows && read.take)
            rows->cut = !std::ranges::all_of(std::exchange(rows->rows, {}), read.take) || rows->cut;
        return rows;
    }

private:
    const SourceConfig m_config;
    const std::stop_token m_stop;
};

class ServiceSource final : public Source
{
public:
    ServiceSource(SourceConfig config, const Limits& limits) : m_config(std::move(config)), m_limits(limits) { }

    Result<Ontology> describe() override
    {
        Result<Ontology> whole = wholeOntology();
        const Result<QStringList> hidden = whole ? hiddenFields(*whole, m_config) : whole.error();
        if (!hidden)
            return hidden.error();
        std::multimap<QString, QString> byType;
        for (const QString& field : *hidden)
            byType.emplace(field.section('.', 0, -2), field.section('.', -1));
        return relational::withNotes(withoutHidden(*std::move(whole), *hidden), m_config, byType);
    }

    Result<QStringList> hiddenColumns() override
    {
        const Result<Ontology> whole = wholeOntology();
        return whole ? hiddenFields(*whole, m_config) : whole.error();
    }

    Result<Json> offeredActions() override
    {
        const Result<Json> reply = ask({"describe"}).body;
        if (!reply)
            return reply.error();
        const Result<Ontology> whole = checked("describe", ontologyIn(*reply));
        return whole ? Result<Json>(member(*reply, "actions")) : whole.error();
    }

    Result<Rows> read(const Read& read) override
    {
        if (read.objects.is_null()) {
            return Error{
                ErrorCode::Refused,
                QString("The source \"%1\" is a service, and takes no SQL. Use query_objects.").arg(m_config.name)};
        }
        if (!stringIn(read.objects.at("anywhere")).isEmpty()) {
            return Error{
                ErrorCode::Refused,
                QString("The source \"%1\" is a service, and cannot search all fields at once.").arg(m_config.name)};
        }
        const QDeadlineTimer deadline(m_limits.queryTime);
        const auto wanted = read.objects.at("limit").get<qint64>();
        // A service's cursors lead only forward from the start.
        auto toSkip = read.objects.at("skip").get<qint64>();
        ServiceCall request{"query", read.objects, {}, read.stop};
        request.body.erase("skip");
        request.body.erase("anywhere");
        Rows rows;
        qsizetype bytes = 0;
        std::set<Json> cursors;
        while (true) {
            request.body["limit"] = toSkip + wanted - std::ssize(rows.rows);
            const Result<Json> page = post(m_config, request, deadline, m_limits.queryTime).body;
            if (!page)
                return page.error();
            if (const Result<> fits = checkPage(*page, read.objects); !fits)
                return fits.error();
            if (const auto filtered = decode<QStringList>(member(*page, "filtered")); filtered && !filtered->isEmpty())
                rows.filtered = *filtered;
            for (const Json& row : page->at("rows")) {
                if (toSkip > 0) {
                    --toSkip;
                    continue;
                }
                bytes += toBytes(row).size();
                rows.cut = std::ssize(rows.rows) >= read.maxRows || bytes > maxResultBytes;
                if (!rows.cut)
                    rows.rows.push_back(row);
                if (rows.cut || std::ssize(rows.rows) == wanted)
                    return rows;
            }
            const Json& next = member(*page, "next");
            rows.cut = member(*page, "cut") == true;
            if (next.is_null() || rows.cut)
                return rows;
            if (!cursors.insert(next).second)
                return breach(m_config, "query", R"(the same "next" twice)");
            request.body["after"] = next;
        }
    }

    std::unique_ptr<BatchReader> batch(int percent, const std::stop_token& stop) override
    {
        return std::make_unique<ServiceBatch>(m_config, m_limits.queryTime * percent / 100, stop);
    }

    Result<> validate(const Plan& plan) override
    {
        if (!plan.offered.isEmpty())
            return Done{};
        return Error{
            ErrorCode::Refused,
            QString("The source \"%1\" is a service, which only its own actions can change.").arg(m_config.name)};
    }

    Result<Preview> preview(const Plan& plan) override
    {
        if (const Result<> valid = validate(plan); !valid)
            return valid.error();
        // An entry under `hide` that matches nothing must not let the field that it meant through.
        if (const Result<Ontology> ontology = m_config.hide.isEmpty() ? Ontology{} : describe(); !ontology)
            return ontology.error();
        const Result<Json> reply =
            ask({"preview", {{"action", plan.offered}, {"params", plan.values}}, {}, plan.stop}).body;
        if (!reply)
            return reply.error();

        const Json& listed = member(*reply, "checks");
        const auto checks = decode<std::vector<CheckResult>>(listed.is_null() ? Json::array() : listed);
        if (!checks)
            return breach(m_config, "preview", R"(wrong "checks": )" + checks.error().message);
        for (const CheckResult& check : *checks) {
            if (!check.passed)
                return Error{ErrorCode::CheckFailed, QString("The check \"%1\" does not hold.").arg(check.name)};
        }
        Result<RowChanges> changes = checked("preview", changesIn(*reply, m_config));
        if (!changes)
            return changes.error();
        if (changes->empty())
            return Error{ErrorCode::Invalid, changesNothing};
        if (std::ssize(*changes) > m_limits.proposalRows) {
            return Error{ErrorCode::LimitExceeded,
                         QString("The action changes more than the limit of %1 for one proposal. Narrow it, or raise "
                                 "the limit in belay.json.")
                             .arg(counted(m_limits.proposalRows, "row"))};
        }
        return Preview{*checks, *std::move(changes)};
    }

    Execution execute(const ActionId& id, const Plan& plan, const ApprovedRows& approved) override
    {
        const Result<RowChanges> rows = approved.all();
        if (!rows)
            return execution::Unavailable{rows.error().message};
        const Json body = {{"action", plan.offered}, {"params", plan.values}, {"approved", changesForService(*rows)}};
        const Reply reply = ask({"execute", body, id.text});
        if (reply.body) {
            Result<RowChanges> written = checked("execute", changesIn(*reply.body, m_config));
            if (!written)
                return execution::Unavailable{written.error().message, true};
            return execution::Written{*std::move(written)};
        }
        const Error& error = reply.body.error();
        if (reply.mayHaveActed)
            return execution::Unavailable{error.message, true};
        Execution outcome = relational::outcomeOf({error});
        if (auto* stale = std::get_if<execution::Stale>(&outcome)) {
            Result<Preview> fresh = preview(plan);
            if (auto changed = fresh ? staleness(*rows, *std::move(fresh)) : std::nullopt)
                *stale = *std::move(changed);
        }
        return outcome;
    }

    Result<std::optional<RowChanges>> receipt(const ActionId& id) override
    {
        if (!m_config.receipts)
            return std::optional<RowChanges>();
        const Result<Json> reply = ask({"receipt", {{"key", id.text}}}).body;
        if (!reply)
            return reply.error();
        if (reply->contains("changes") && reply->at("changes").is_null())
            return std::optional<RowChanges>();
        Result<RowChanges> written = checked("receipt", changesIn(*reply, m_config));
        if (!written)
            return written.error();
        return std::optional(*std::move(written));
    }

private:
    [[nodiscard]] Reply ask(const ServiceCall& request) const
    {
        return post(m_config, request, QDeadlineTimer(m_limits.queryTime), m_limits.queryTime);
    }

    [[nodiscard]] Result<Ontology> wholeOntology() const
    {
        const Result<Json> reply = ask({"describe"}).body;
        return reply ? checked("describe", ontologyIn(*reply)) : reply.error();
    }

    template<class T>
    [[nodiscard]] Result<T> checked(const char* call, Result<T> content) const
    {
        if (!content)
            return breach(m_config, call, content.error().message);
        return content;
    }

    [[nodiscard]] Result<> checkPage(const Json& page, const Json& query) const
    {
        const std::size_t width = query.at("fields").size() + query.at("aggregates").size();
        const Json& rows = member(page, "rows");
        const auto fits = [width](const Json& row) { return row.is_array() && row.size() == width; };
        if (rows.is_array() && std::all_of(rows.begin(), rows.end(), fits))
            return Done{};
        return breach(m_config, "query",
                      QString(R"("rows" that are not lists of %1)").arg(counted(static_cast<qint64>(width), "value")));
    }

    const SourceConfig m_config;
    const Limits m_limits;
};

} // namespace

std::shared_ptr<Source> makeSource(const SourceConfig& config, const Limits& limits)
{
    return std::make_shared<ServiceSource>(config, limits);
}

} // namespace belay::service
