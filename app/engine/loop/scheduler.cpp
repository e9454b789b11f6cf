#include "app/engine/loop/scheduler.h"

#include "app/engine/rules/automations.h"
#include "app/engine/rules/execution.h"
#include "models/base/digest.h"

namespace belay {
namespace {

constexpr auto executionKey = "execute ";

/// Like its agent's id, it begins with its session's.
QString keyOf(const TurnId& id)
{
    return id.agent.text + '#' + QString::number(id.turn);
}

} // namespace

Scheduler::Scheduler(Workers& workers, bool advancesAll, Report report, Workers::Stream stream)
    : m_workers(workers), m_advancesAll(advancesAll), m_report(std::move(report)), m_stream(std::move(stream))
{ }

void Scheduler::wake(const QString& work)
{
    if (!m_advancesAll)
        m_awake.insert(work);
}

bool Scheduler::isDormant(const QString& work) const
{
    return !m_advancesAll && !m_awake.contains(work);
}

void Scheduler::finish(const QString& stepKey)
{
    m_underWay.erase(stepKey);
}

void Scheduler::advance(const State& state, const Session& session)
{
    const bool advances = !m_halted && !isDormant(session.id.text);
    setDeadline(session.id, advances ? deadlineOf(state, session) : std::nullopt);
    for (const AgentId& id : agentsOf(session)) {
        const Agent& agent = *state.find(id);
        cancelIfOver(agent);
        if (!advances)
            continue;
        for (const Step& step : nextSteps(state, agent))
            std::visit([this](const auto& due) { start(due); }, step);
    }
}

void Scheduler::advance(const State& state, const ActionRecord& record)
{
    setDeadline(record.action.id, deadlineOf(record));
    if (m_halted || isDormant(workOf(record.action)))
        return;
    if (const std::optional<Step> step = nextStep(state, record))
        std::visit([this](const auto& due) { start(due); }, *step);
}

void Scheduler::advance(const State& state, const AutomationId& id, const AutomationPlan* plan, Timestamp now)
{
    const AutomationRecord& record = state.automation(id.text);
    const bool advances = plan && m_advancesAll && !m_halted && rules::isOnDuty(record);
    setDeadline(id, advances ? rules::deadlineOf(*plan, record) : std::nullopt);
    const WatchId watch{id.text};
    if (!advances || !plan->watch)
        return setDeadline(watch, std::nullopt);
    const auto planned = m_deadlineOf.find(watch);
    setDeadline(watch, planned == m_deadlineOf.end() ? now : std::min(planned->second, now + plan->watch->interval));
}

void Scheduler::readWatch(const AutomationPlan* plan, Timestamp now)
{
    if (!plan || !plan->watch || m_halted)
        return;
    setDeadline(WatchId{plan->name}, now + plan->watch->interval);
    if (Workers::Report report = claim("watch " + plan->name))
        m_workers.readWatch({plan->name}, *plan->watch, std::move(report));
}

void Scheduler::callOff(const State& state, const std::set<SessionId>& changed)
{
    bool stoppedAny = false;
    const auto review = [&](const QString& start) {
        for (auto at = m_underWay.lower_bound(start); at != m_underWay.end() && at->first.startsWith(start); ++at) {
            if (UnderWay& step = at->second; step.isWanted && !step.isWanted(state))
                stoppedAny = step.stop.request_stop() || stoppedAny;
        }
    };
    review(executionKey);
    for (const SessionId& id : changed)
        review(agentIdOf(id, {}).text);
    if (stoppedAny)
        m_workers.dropStopped();
}

void Scheduler::abandon()
{
    halt();
    for (auto& [key, step] : m_underWay)
        step.stop.request_stop();
    callOffRequests();
}

Asker Scheduler::askerOf(const Actor& actor) const
{
    Asker asker = askerFor(actor);
    if (asker.kind == Asker::Kind::Client)
        asker.stop = m_requests.get_token();
    return asker;
}

void Scheduler::callOffRequests()
{
    std::exchange(m_requests, {}).request_stop();
    m_workers.dropStopped();
}

std::optional<Timestamp> Scheduler::nextDeadline() const
{
    return m_deadlines.empty() ? std::nullopt : std::optional(m_deadlines.begin()->first);
}

std::vector<Reviewable> Scheduler::takeDue(Timestamp now)
{
    std::vector<Reviewable> due;
    while (!m_deadlines.empty() && m_deadlines.begin()->first <= now) {
        due.push_back(m_deadlines.begin()->second);
        setDeadline(due.back(), std::nullopt);
    }
    return due;
}

void Scheduler::cancelIfOver(const Agent& agent)
{
    const auto streaming = m_streamingTurns.find(agent.id);
    if (streaming == m_streamingTurns.end() || (agent.thinking && agent.turn == streaming->second))
        return;
    const TurnId over{agent.id, streaming->second};
    m_streamingTurns.erase(streaming);
    if (m_underWay.erase(keyOf(over)) > 0)
        m_workers.cancel(over);
}

void Scheduler::start(const CallModel& step)
{
    if (Workers::Report report = claim(keyOf(step.id))) {
        m_streamingTurns[step.id.agent] = step.id.turn;
        m_workers.start(step, std::move(report), m_stream);
    }
}

void Scheduler::start(const RunTool& step)
{
    const UnderWay run{[id = step.id, call = step.call.id](const State& state) { return isStillDue(state, id, call); }};
    const Workers::Report report = claim(keyOf(step.id) + '#' + step.call.id, run);
    if (!report)
        return;
    const std::stop_token stop = run.stop.get_token();
    m_workers.start(step, stop, [report, stop, session = step.session](Input result) {
        if (!stop.stop_requested() || std::holds_alternative<PreviewDropped>(result))
            return report(std::move(result));
        if (auto* previewed = std::get_if<CallPreviewed>(&result))
            report(PreviewDropped{.proposal = std::move(previewed->proposal), .agent = previewed->id.agent});
        // What a call says as it is cut off is no result. Its session is only looked at again.
        report(SessionReviewed{session});
    });
}

void Scheduler::start(const Authorize& step)
{
    if (const Workers::Report report = claim("authorize " + step.id.text)) {
        const QString secret = newSecret();
        report(TokenMinted{step.id, secret});
        report(TokenPresented{step.id, secret});
    }
}

void Scheduler::start(const Execute& step)
{
    UnderWay run;
    // Otherwise the step only looks for the receipt, which nothing need call off.
    if (!step.withheld) {
        run.isWanted = [id = step.action.id](const State& state) {
            const ActionRecord* record = state.find(id);
            return record && !rules::isWithheld(state, *record);
        };
    }
    const Workers::Report report = claim(executionKey + step.action.id.text, run);
    if (!report && step.cancelled)
        m_workers.cancel(step.action.id);
    if (!report)
        return;
    if (step.withheld && !step.inDoubt)
        return report(ExecutionEnded{step.action.id, execution::Unavailable{}, true});
    const std::stop_token stop = run.stop.get_token();
    m_workers.start(step, stop, [report, stop](Input result) {
        if (std::holds_alternative<WatchRead>(result))
            return report(std::move(result));
        auto& ended = std::get<ExecutionEnded>(result);
        const auto* unavailable = std::get_if<execution::Unavailable>(&ended.execution);
        ended.calledOff = stop.stop_requested() && unavailable && !unavailable->mayHaveWritten;
        report(std::move(result));
    });
}

Workers::Report Scheduler::claim(const QString& stepKey, const UnderWay& step)
{
    if (!m_underWay.try_emplace(stepKey, step).second)
        return {};
    return [report = m_report, stepKey](Input input) {
        const auto* watched = std::get_if<WatchRead>(&input);
        const bool goesOn = (watched && watched->before) || std::holds_alternative<ModelRetried>(input)
            || std::holds_alternative<TokenMinted>(input) || std::holds_alternative<PreviewDropped>(input);
        report(std::move(input), goesOn ? QString() : stepKey);
    };
}

void Scheduler::setDeadline(const Reviewable& id, std::optional<Timestamp> deadline)
{
    if (const auto old = m_deadlineOf.extract(id))
        m_deadlines.erase({old.mapped(), id});
    if (deadline) {
        m_deadlineOf.emplace(id, *deadline);
        m_deadlines.emplace(*deadline, id);
    }
}

QString workOf(const Action& action)
{
    return action.sessionId.isEmpty() ? action.id.text : action.sessionId.text;
}

} // namespace belay
