#include "app/engine/loop/stager.h"

#include "app/engine/rules/reports.h"
#include "models/base/memory.h"

#include <QThreadPool>

namespace belay {
namespace {

template<class AnyInput>
auto* rowSetIn(AnyInput& input)
{
    std::conditional_t<std::is_const_v<AnyInput>, const RowSet, RowSet>* rows = nullptr;
    if (auto* request = std::get_if<CommandInput>(&input); request && request->proposal)
        rows = &request->proposal->rows;
    else if (auto* call = std::get_if<CallPreviewed>(&input))
        rows = &call->proposal.rows;
    else if (auto* ended = std::get_if<ExecutionEnded>(&input))
        rows = ended->fresh.count > 0 ? &ended->fresh : &ended->written;
    return rows;
}

/// Leaves those that a model is told of.
RowChanges takeRowsOf(RowSet& rows)
{
    const auto end = rows.changes.begin() + std::min<qsizetype>(std::ssize(rows.changes), rules::rowsInReport);
    return std::exchange(rows.changes, RowChanges(rows.changes.begin(), end));
}

} // namespace

void Stager::dropUnneededRows(Input& input)
{
    if (auto* call = std::get_if<CallPreviewed>(&input); call && call->terms.dryRun)
        takeRowsOf(call->proposal.rows);
}

bool Stager::isNeededFor(const Input& input)
{
    const RowSet* rows = rowSetIn(input);
    return rows && std::ssize(rows->changes) > rules::rowsInReport && !store::fitsOneSlice(rows->changes);
}

void Stager::add(Arrival arrival, const ActionId& card, const State& live)
{
    ActionRows rows{card, ChangeSet::Previewed, takeRowsOf(*rowSetIn(arrival.input))};
    QString source;
    if (const auto* request = std::get_if<CommandInput>(&arrival.input)) {
        source = request->proposal->source;
    } else if (const auto* call = std::get_if<CallPreviewed>(&arrival.input)) {
        source = call->proposal.source;
    } else if (const auto& ended = std::get<ExecutionEnded>(arrival.input); ended.fresh.count == 0) {
        rows.action = ended.id;
        rows.set = ChangeSet::Written;
    } else if (const ActionRecord* stale = live.find(ended.id)) {
        source = stale->action.source;
    }
    m_jobs.emplace_back(std::move(arrival), std::move(rows), std::move(source));
}

Result<bool> Stager::dropStrays()
{
    if (std::erase_if(m_handedOut, [](const auto& rows) { return rows.expired(); }) > 0) {
        m_mayHaveStrays = true;
        QThreadPool::globalInstance()->start(giveBackMemory);
    }
    if (!m_mayHaveStrays)
        return false;
    std::set<ActionId> awaited;
    for (const std::weak_ptr<const RowsAhead>& rows : m_handedOut)
        awaited.insert(rows.lock()->action);
    if (!m_jobs.empty() && m_jobs.front().slices.hasBegun())
        awaited.insert(m_jobs.front().slices.action());
    Result<bool> dropped = m_store.dropRowsAhead(awaited);
    m_mayHaveStrays = !dropped || *dropped;
    return dropped;
}

Result<> Stager::writeSlice(qint64 lastNumber)
{
    return m_jobs.front().slices.writeNext(m_store, lastNumber);
}

std::optional<Arrival> Stager::takeReady()
{
    if (m_jobs.empty() || !m_jobs.front().slices.isDone())
        return std::nullopt;
    Arrival arrival = std::move(m_jobs.front().arrival);
    m_handedOut.emplace_back(rowSetIn(arrival.input)->ahead =
                                 std::make_shared<RowsAhead>(m_jobs.front().slices.result()));
    m_jobs.pop_front();
    return arrival;
}

std::vector<Arrival> Stager::takeIf(const std::function<bool(const Arrival&)>& isGivenUp)
{
    std::vector<Arrival> taken;
    for (auto job = m_jobs.begin(); job != m_jobs.end();) {
        if (!isGivenUp(job->arrival)) {
            ++job;
            continue;
        }
        taken.push_back(std::move(job->arrival));
        job = m_jobs.erase(job);
        m_mayHaveStrays = true;
    }
    return taken;
}

} // namespace belay
