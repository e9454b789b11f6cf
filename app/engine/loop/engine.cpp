#include "app/engine/loop/engine.h"

#include "app/engine/loop/answers.h"
#include "app/engine/loop/deciding.h"
#include "app/engine/loop/step_results.h"
#include "app/engine/rules/automations.h"
#include "app/engine/rules/proposals.h"
#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"
#include "models/base/digest.h"

#include <QElapsedTimer>

namespace belay {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds commitRetryDelay = 1s;
// Timers stand still while a machine sleeps, and deadlines do not.
constexpr Milliseconds longestSleep = 1min;
// A smaller step back delays schedules by no more than itself, and is not worth a look at each of them.
constexpr Milliseconds clockSetback = 1s;
// More than most commits write, since a disk that is all but full still takes a page or two.
constexpr std::size_t probeBytes = 262'144;

template<class Key, class Record>
std::set<Key> keysOf(const std::map<Key, Record>& table)
{
    std::set<Key> keys;
    for (const auto& [key, record] : table)
        keys.insert(keys.end(), key);
    return keys;
}

bool haltsEverything(const Outcome& outcome)
{
    const auto* all = std::get_if<ControlAll>(&outcome.command);
    return outcome.subject && all && all->control != Control::Resume;
}

} // namespace

Engine::Engine(Parts parts)
    : m_parts(std::move(parts)),
      m_history(m_parts.store.openHistory()),
      m_scheduler(
          m_parts.workers, m_parts.advancesAll,
          [this](Input input, QString key) {
              Stager::dropUnneededRows(input);
              post([this, arrival = Arrival{std::move(input), std::move(key)}]() mutable {
                  enqueue(std::move(arrival));
              });
          },
          [this](Delta delta) {
              post([this, delta = std::move(delta)]() mutable {
                  const Agent* agent = m_live.find(agentIdOf(delta.sessionId, delta.author));
                  if (!agent || !agent->thinking || agent->turn != delta.turn)
                      return;
                  delta.startedBy = m_live.find(delta.sessionId)->startedBy;
                  emit streamed(delta);
              });
          }),
      m_timer(this),
      m_callers(m_parts.store),
      m_housekeeper({m_parts.store, m_parts.readers, m_parts.workers,
                     [this](RetentionDue due) { enqueue({std::move(due)}); }, m_parts.advancesAll},
                    this)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Engine::runBatch);
    connect(&m_probeTimer, &QTimer::timeout, this, &Engine::probeStore);
    m_parts.workers.announceTo([this](Update news) {
        post([this, news = std::move(news)]() mutable {
            news.overview = m_published;
            news.overviewOf = m_tally.byPerson();
            emit updated(std::make_shared<const Update>(std::move(news)));
        });
    });
}

Result<> Engine::recover()
{
    Result<State> live = m_parts.store.loadLive();
    const Result<qint64> lastNumber = m_parts.store.lastNumber();
    if (!live || !lastNumber)
        return live ? lastNumber.error() : live.error();
    m_live.absorb(*std::move(live));
    m_lastNumber = *lastNumber;
    m_tally.count(m_live);
    // Before anything is decided, since the rows that a crash left could be in the way of a receipt's.
    for (Result<bool> dropped = true; dropped && *dropped;)
        dropped = m_stager.dropStrays();

    for (const auto& [id, record] : m_live.actions) {
        if (record.action.status == ActionStatus::Executing)
            m_arrivals.push_back({ExecutionInterrupted{id}});
        m_arrivals.push_back({ActionReviewed{id}});
    }
    m_arrivals.push_back({RulesChanged{}});
    reviewAutomations(m_arrivals);
    post([this] { m_housekeeper.sweepLater(); });
    runSoon();
    return Done{};
}

void Engine::submit(const Actor& actor, const CommandId& id, Command command, Callback<Json> done)
{
    // PostgreSQL's indexes take no long keys.
    const QString shortId = id.text.size() > 200 ? digestOf(id.text.toUtf8()) : id.text;
    const QString key = QStringList{nameOf(actor.role), actor.name, shortId}.join('\n');
    post([this, key, request = CommandInput{actor, std::move(command)}, done = std::move(done)]() mutable {
        if (m_parts.mayAct() && m_callers.admit(key, request.command, std::move(done)))
            enqueue({std::move(request), key});
    });
}

void Engine::fetch(const Actor& actor, Query query, Callback<Json> done)
{
    // Some who ask, such as a watch on the list of tools, have nobody to tell.
    done = [pass = std::move(done)](Result<Json> reply) {
        if (!reply && reply.error().code == ErrorCode::Storage)
            qCWarning(lcStore) << "A read failed:" << reply.error();
        pass(std::move(reply));
    };
    post([this, actor, query = std::move(query), done = std::move(done)] {
        m_afterBatch.emplace_back([this, actor, query, done] {
            guarded(
                "a query", [&] { read(actor, query, done); }, done);
        });
        runSoon();
    });
}

void Engine::wake(const QStringList& work)
{
    if (m_parts.advancesAll || work.isEmpty())
        return;
    post([this, work] {
        for (const QString& name : work)
            m_scheduler.wake(name);
        if (!m_recovering)
            advance(keysOf(m_live.sessions), keysOf(m_live.actions));
    });
}

void Engine::nudge()
{
    post([this] { runSoon(); });
}

void Engine::warn(const QString& warning)
{
    post([this, warning] {
        m_warning = warning;
        publish({});
    });
}

void Engine::report(StoreChecked checked)
{
    post([this, checked = std::move(checked)]() mutable {
        m_arrivals.insert(m_arrivals.begin(), Arrival{std::move(checked)});
        runSoon();
    });
}

void Engine::halt()
{
    m_scheduler.halt();
    while (stageRows()) { }
    runBatch();
    m_timer.stop();
    m_probeTimer.stop();
    m_housekeeper.halt();
}

void Engine::post(std::function<void()> work)
{
    QMetaObject::invokeMethod(this, std::move(work), Qt::QueuedConnection);
}

void Engine::read(const Actor& actor, const Query& query, const Callback<Json>& done)
{
    if (const Result<> allowed = checkMayRead(actor, query); !allowed)
        return done(allowed.error());
    switch (answererOf(query)) {
    case Answerer::Engine:
        return done(
            answer(*m_history, actor, query, {m_parts.configuration, m_live, overviewFor(actor), m_parts.clock()}));
    case Answerer::Readers:
        return m_parts.readers.read([actor, query, done](History& history) {
            done(guarded("a query", [&] { return answer(history, actor, query); }));
        });
    case Answerer::Workers:
        return m_parts.workers.answer(actor, query, done);
    case Answerer::Host:
        return done(Error{ErrorCode::Invalid, "The tower is read through a connection that the host has made."});
    }
}

void Engine::enqueue(Arrival arrival)
{
    if (Stager::isNeededFor(arrival.input))
        m_stager.add(std::move(arrival), rules::newActionId(contextFor({}, m_parts.clock())), m_live);
    else
        m_arrivals.push_back(std::move(arrival));
    runSoon();
}

void Engine::runSoon()
{
    // It runs after everything that is already in the thread's queue, which is what makes commits share a sync.
    if (!std::exchange(m_batchQueued, true))
        post([this] { runBatch(); });
}

void Engine::runBatch()
{
    m_batchQueued = false;
    if (!m_parts.mayAct())
        return m_scheduler.abandon();
    decideBatch();
    if (stageRows())
        runSoon();
    armTimer();
}

void Engine::decideBatch()
{
    const Timestamp now = m_parts.clock();
    review(now);

    Batch batch(m_live);
    std::vector<Arrival> unread;
    for (Arrival& arrival : std::exchange(m_arrivals, {})) {
        if (std::holds_alternative<CommandInput>(arrival.input)) {
            const QString key = arrival.key;
            if (const Result<> decided = guarded("a command", [&] { decideRequest(batch, arrival, now); }); !decided)
                batch.outcomes.push_back({key, Actor(), Command(), decided.error()});
            continue;
        }
        // While the store cannot be read, the result waits as it does after a failed commit.
        const Result<> loaded =
            guarded("the store", [&] { return batch.loadActionsBehind(arrival.input, m_parts.store); });
        if (!loaded) {
            qCWarning(lcStore) << "The result of a step has to wait:" << loaded.error();
            if (loaded.error().code == ErrorCode::Internal)
                arrival.input = failureOf(arrival.input, loaded.error()).value_or(arrival.input);
            unread.push_back(std::move(arrival));
            continue;
        }
        batch.loadDashboardNamedBy(arrival.input, m_parts.store);
        const auto* reviewed = std::get_if<ActionReviewed>(&arrival.input);
        const ActionRecord* record = reviewed ? m_live.find(reviewed->id) : nullptr;
        const Context context = contextFor(record ? workOf(record->action) : QString(), now);
        // Without its key the step stays under way until a restart, instead of being repeated without end.
        if (!absorbResult(batch.change, arrival.input, context, m_parts.configuration))
            arrival.key.clear();
        batch.results.push_back(std::move(arrival));
    }
    commit(batch, now);
    std::ranges::move(unread, std::back_inserter(m_arrivals));

    for (const auto& work : std::exchange(m_afterBatch, {}))
        work();
}

/// Does one slice of the stager's work, and says whether it did. After a failure, see `abandon`.
bool Engine::stageRows()
{
    const Result<bool> dropped = guarded("dropping rows", [this] { return m_stager.dropStrays(); });
    if (!m_stager.isWaiting() || (dropped && *dropped))
        return dropped && *dropped;
    const Result<> written = write([&] { return dropped ? m_stager.writeSlice(m_lastNumber) : dropped.error(); });
    if (std::optional<Arrival> ready = m_stager.takeReady())
        m_arrivals.push_back(*std::move(ready));
    if (written)
        return true;
    publish({});
    const Error& error = written.error();
    for (const Arrival& lost : m_stager.takeIf([&error](const Arrival& arrival) {
             return error.code == ErrorCode::Internal || std::holds_alternative<CommandInput>(arrival.input);
         })) {
        if (std::optional<Input> failure = failureOf(lost.input, error))
            m_arrivals.push_back({*std::move(failure), lost.key});
        else
            m_callers.reply(lost.key, Error{ErrorCode::Storage, error.message});
    }
    return false;
}

/// These go first, so that no command can act on an action that has expired or been redefined.
void Engine::review(Timestamp now)
{
    const bool reconfigured = m_parts.configuration.refresh();
    m_housekeeper.review(m_parts.configuration.problem() ? Retention() : m_parts.configuration.retention(), now);
    std::vector<Arrival> reviews;
    for (const Reviewable& due : m_scheduler.takeDue(now)) {
        if (const auto* action = std::get_if<ActionId>(&due))
            reviews.push_back({ActionReviewed{*action}});
        else if (const auto* session = std::get_if<SessionId>(&due))
            reviews.push_back({SessionReviewed{*session}});
        else if (const auto* automation = std::get_if<AutomationId>(&due))
            reviews.push_back({AutomationReviewed{*automation}});
        else
            m_scheduler.readWatch(rules::planOf(m_parts.configuration, std::get<WatchId>(due).text), now);
    }
    if (now + clockSetback < std::exchange(m_reviewedAt, now) || reconfigured)
        reviewAutomations(reviews);
    if (reconfigured) {
        for (const auto& [id, record] : m_live.actions)
            reviews.push_back({ActionReviewed{id}});
        reviews.push_back({RulesChanged{}});
        m_parts.workers.reconfigure();
    }
    m_arrivals.insert(m_arrivals.begin(), reviews.begin(), reviews.end());
}

void Engine::reviewAutomations(std::vector<Arrival>& reviews) const
{
    if (!m_parts.advancesAll)
        return;
    std::set<QString> names = keysOf(m_parts.configuration.automations());
    names.merge(keysOf(m_live.automations));
    for (const QString& name : names)
        reviews.push_back({AutomationReviewed{{name}}});
}

void Engine::decideRequest(Batch& batch, Arrival& arrival, Timestamp now)
{
    const CommandInput& request = std::get<CommandInput>(arrival.input);
    const auto refuse = [&](const Error& error) {
        const char* name = std::visit([](const auto& command) -> const char* { return command.name; }, request.command);
        qCInfo(lcEngine) << "The command" << name << "of" << request.actor.name << "was refused:" << error;
        batch.outcomes.push_back({arrival.key, request.actor, request.command, error});
        if (!request.proposal)
            return;
        Arrival dropped{PreviewDropped{.proposal = *request.proposal, .actor = request.actor.name}};
        absorbResult(batch.change, dropped.input, contextFor({}, now), m_parts.configuration);
        batch.results.push_back(std::move(dropped));
    };

    const Result<QString> work = batch.loadWorkNamedBy(request, m_parts.store);
    if (!work)
        return refuse(work.error());
    const Context context = contextFor(*work, now);
    const auto needed = previewNeededBy(batch.change.records, request, context);
    if (!needed)
        return refuse(needed.error());
    if (*needed)
        return previewFor(std::move(arrival), **needed);
    if (std::holds_alternative<SaveDashboard>(request.command) && !request.spec)
        return checkSpecOf(std::move(arrival));

    if (const Result<> loaded = batch.loadActionsBehind(arrival.input, m_parts.store); !loaded)
        return refuse(loaded.error());
    Result<Decision> decision = decideChecked(batch.change.records, arrival.input, context, m_parts.configuration);
    if (!decision)
        return refuse(decision.error());
    if (const Result<> applied = applyToFiles(batch, request.command, request.actor); !applied)
        return refuse(applied.error());
    for (const auto& [id, session] : decision->change.records.sessions)
        m_scheduler.wake(id.text);
    for (const auto& [id, record] : decision->change.records.actions)
        m_scheduler.wake(workOf(record.action));
    batch.change.absorb(std::move(decision->change));
    batch.outcomes.push_back({arrival.key, request.actor, request.command, std::move(decision->subject)});
}

/// No transaction can hold a file. It is written first, so that the audit never tells of one that was not.
Result<> Engine::applyToFiles(Batch& batch, const Command& command, const Actor& actor)
{
    const auto apply = [&](const auto& change) {
        std::function<void()> putBack = m_parts.configuration.keepAgent(change.agent);
        Result<> applied = m_parts.configuration.apply(change);
        if (applied)
            batch.putBack.push_back(std::move(putBack));
        return applied;
    };
    if (const auto* save = std::get_if<SaveAgent>(&command))
        return apply(*save);
    if (const auto* approval = std::get_if<ApproveAction>(&command); approval && approval->ignore == Ignoring::Always) {
        const Action& action = batch.change.records.find(approval->id)->action;
        // For one that is held, an approval only means "try again".
        if (action.status != ActionStatus::Proposed)
            return Done{};
        batch.putBack.push_back(m_parts.configuration.keepSettings());
        return m_parts.configuration.ignoreAlways(action.source, action.changedByOthers);
    }
    const auto applyToSettings = [&](const auto&... change) {
        batch.putBack.push_back(m_parts.configuration.keepSettings());
        return m_parts.configuration.apply(change...);
    };
    if (const auto* changed = std::get_if<ChangeSettings>(&command))
        return applyToSettings(*changed, actor);
    if (const auto* saved = std::get_if<SaveAutomation>(&command))
        return applyToSettings(*saved);
    if (const auto* deleted = std::get_if<DeleteAutomation>(&command))
        return applyToSettings(*deleted);
    const auto* erase = std::get_if<DeleteAgent>(&command);
    return erase ? apply(*erase) : Done{};
}

void Engine::previewFor(Arrival arrival, const Intent& intent)
{
    const Asker asker = m_scheduler.askerOf(std::get<CommandInput>(arrival.input).actor);
    m_parts.workers.preview(
        asker, intent, [this, arrival = std::move(arrival), outline = intent.outline](Result<Proposal> preview) {
            Result<ReviewedProposal> reviewed =
                preview ? Result<ReviewedProposal>(*std::move(preview)) : preview.error();
            post([this, arrival = arrival, outline, proposal = std::move(reviewed)]() mutable {
                auto& request = std::get<CommandInput>(arrival.input);
                if (proposal) {
                    request.proposal = *std::move(proposal);
                    return enqueue(std::move(arrival));
                }
                if (outline)
                    enqueue({PreviewDropped{
                        .proposal = *outline, .error = proposal.error().code, .actor = request.actor.name}});
                m_afterBatch.emplace_back(
                    [this, key = arrival.key, error = proposal.error()] { m_callers.reply(key, error); });
                runSoon();
            });
        });
}

void Engine::checkSpecOf(Arrival arrival)
{
    const Json given = std::get<SaveDashboard>(std::get<CommandInput>(arrival.input).command).spec;
    const Asker asker = m_scheduler.askerOf(std::get<CommandInput>(arrival.input).actor);
    m_parts.workers.check(asker, given, [this, arrival = std::move(arrival)](Result<DashboardSpec> spec) {
        post([this, arrival = arrival, spec = std::move(spec)]() mutable {
            if (!spec)
                return m_callers.reply(arrival.key, spec.error());
            std::get<CommandInput>(arrival.input).spec = *std::move(spec);
            enqueue(std::move(arrival));
        });
    });
}

Context Engine::contextFor(const QString& work, Timestamp now)
{
    return {.setup = m_parts.configuration,
            .now = now,
            .randomText = m_parts.randomText,
            .randomBelow = m_parts.randomBelow,
            .nextNumber = [this] { return ++m_lastNumber; },
            .dormant = m_scheduler.isDormant(work),
            .tag = m_parts.store.lineage().tags.front()};
}

void Engine::commit(Batch& batch, Timestamp now)
{
    std::vector<StoredReply> replies;
    for (const Outcome& outcome : batch.outcomes) {
        if (outcome.subject)
            replies.push_back(m_callers.toStore(outcome.key, batch.replyAbout(*outcome.subject, outcome.actor)));
    }
    if (const Result<> shared = batch.putBack.empty() ? Done{} : m_parts.shareFiles(); !shared)
        return abandon(batch, shared.error());
    if (!batch.change.isEmpty() || !replies.empty()) {
        if (const Result<> committed = write(batch.change, replies, now); !committed)
            return abandon(batch, committed.error());
    }

    m_tally.count(batch.change.records);
    Update update = batch.takeUpdate();
    State touched = batch.takeRecords();
    std::set<SessionId> sessions = keysOf(touched.sessions);
    std::set<ActionId> actions = keysOf(touched.actions);
    std::set<QString> automations = keysOf(touched.automations);
    std::set<SessionId> changed = sessions;
    for (const auto& [id, agent] : touched.agents)
        changed.insert(agent.sessionId);
    m_live.absorb(std::move(touched));
    if (std::exchange(m_recovering, false)) {
        sessions = keysOf(m_live.sessions);
        actions = keysOf(m_live.actions);
    }

    // First, or each would be called off, which looks at all the work that waits.
    for (const Arrival& result : batch.results)
        m_scheduler.finish(result.key);
    // Before anybody is told of a pause or a stop, so that nothing begins after that.
    m_scheduler.callOff(m_live, changed);
    if (!m_parts.mayAct())
        m_scheduler.abandon();
    if (std::ranges::any_of(batch.outcomes, haltsEverything))
        m_scheduler.callOffRequests();

    publish(std::move(update));
    replyTo(batch, replies);
    for (const Arrival& result : batch.results) {
        if (const auto* checked = std::get_if<StoreChecked>(&result.input))
            m_parts.store.noteChecked(*checked);
        if (const auto* reviewed = std::get_if<AutomationReviewed>(&result.input))
            automations.insert(reviewed->id.text);
        if (std::holds_alternative<RetentionDue>(result.input))
            m_housekeeper.sweep();
    }
    advance(sessions, actions);
    for (const QString& name : automations)
        m_scheduler.advance(m_live, {name}, rules::planOf(m_parts.configuration, name), now);
}

Result<> Engine::write(Change& change, const std::vector<StoredReply>& replies, Timestamp now)
{
    return write([&] { return m_parts.store.commit(change, replies, m_lastNumber, now); });
}

Result<> Engine::write(const std::function<Result<>()>& work)
{
    QElapsedTimer clock;
    clock.start();
    Result<> written = guarded("a commit", work);
    emit commitEnded(written.ok(), static_cast<double>(clock.nsecsElapsed()) / 1e9);
    if (!written && written.error().code == ErrorCode::Disconnected)
        emit lostTrack(written.error());

    const QString problem = written ? QString() : written.error().message;
    if (std::exchange(m_storeProblem, problem) == problem)
        return written;
    if (written) {
        qCInfo(lcStore) << "Commits succeed again.";
        m_probeTimer.stop();
    } else {
        qCWarning(lcStore) << "Commits fail:" << written.error();
        m_probeTimer.start(commitRetryDelay);
    }
    return written;
}

/// An unhealthy server is sent no commands, so it must find out by itself that it can commit again. What it writes is
/// a reply to nobody, which expires like any other.
void Engine::probeStore()
{
    Change nothing;
    const StoredReply padding{"probe " + randomText(12), "probe", Json(std::string(probeBytes, ' '))};
    if (m_arrivals.empty() && write(nothing, {padding}, m_parts.clock()))
        publish({});
}

/// Commands are refused, since a person can repeat them. The results of steps cannot be had again, so they wait.
void Engine::abandon(Batch& batch, const Error& error)
{
    const bool mayBeCommitted = error.code == ErrorCode::Disconnected;
    if (!mayBeCommitted && !batch.putBack.empty()) {
        std::for_each(batch.putBack.rbegin(), batch.putBack.rend(), [](const auto& putBack) { putBack(); });
        logIfFailed(lcStore(), "The other servers were not told that files were put back:", m_parts.shareFiles());
    }
    m_arrivals = std::move(batch.results);
    // One of them may be what made the commit throw, and would do so for ever.
    if (error.code == ErrorCode::Internal) {
        for (Arrival& result : m_arrivals)
            result.input = failureOf(result.input, error).value_or(result.input);
    }
    publish({});
    for (const Outcome& outcome : batch.outcomes)
        m_callers.reply(outcome.key, Error{mayBeCommitted ? error.code : ErrorCode::Storage, error.message});
}

/// Starts what is due for these records, and lets go of those that are finished.
void Engine::advance(const std::set<SessionId>& sessions, const std::set<ActionId>& actions)
{
    const auto schedule = [this](const auto& work, const QString& id) {
        if (!guarded("starting a step", [&] { m_scheduler.advance(m_live, work); }))
            qCWarning(lcEngine) << "The next step of" << id << "did not start.";
    };
    for (const ActionId& id : actions) {
        const ActionRecord& record = m_live.actions.at(id);
        schedule(record, id.text);
        if (isOpen(record.action.status))
            continue;
        m_live.release(id);
        m_housekeeper.sweepLater();
    }
    for (const SessionId& id : sessions) {
        const Session& session = m_live.sessions.at(id);
        schedule(session, id.text);
        if (m_live.isLive(session))
            continue;
        for (const AgentId& agent : agentsOf(session))
            m_live.agents.erase(agent);
        m_live.sessions.erase(id);
    }
}

void Engine::publish(Update update)
{
    update.overview = overview();
    update.overviewOf = m_tally.byPerson();
    const bool saysNothing = update.sessions.empty() && update.actions.empty() && update.events.empty();
    if (std::exchange(m_published, update.overview) != update.overview || !saysNothing)
        emit updated(std::make_shared<const Update>(std::move(update)));
}

void Engine::replyTo(const Batch& batch, const std::vector<StoredReply>& replies)
{
    auto stored = replies.begin();
    for (const Outcome& outcome : batch.outcomes) {
        if (!outcome.subject) {
            m_callers.reply(outcome.key, outcome.subject.error());
            continue;
        }
        const Json& committed = (stored++)->reply;
        const auto* erasure = std::get_if<EraseAction>(&outcome.command);
        if (!erasure && !std::holds_alternative<DeleteSession>(outcome.command)) {
            m_callers.reply(outcome.key, committed);
            continue;
        }
        m_housekeeper.awaitSweep(erasure ? m_live.find(erasure->id)->action.source : QString(),
                                 [this, key = outcome.key, committed](const Result<>& swept) {
                                     m_callers.reply(key, swept ? Result(committed) : swept.error());
                                 });
    }
}

void Engine::armTimer()
{
    if (!m_arrivals.empty() || m_stager.isWaiting())
        m_timer.start(commitRetryDelay);
    else if (const std::optional<Timestamp> deadline = m_scheduler.nextDeadline())
        m_timer.start(std::clamp<Milliseconds>(*deadline - m_parts.clock(), 1ms, longestSleep));
    else if (m_housekeeper.needsReviews())
        m_timer.start(longestSleep);
    else
        m_timer.stop();
}

Overview Engine::overviewFor(const Actor& actor) const
{
    Overview all = overview();
    if (allows(actor.role, Permission::Read))
        return all;
    const auto found = m_tally.byPerson().find(personOf(actor).name);
    Overview own = found == m_tally.byPerson().end() ? Overview() : found->second;
    own.problem = all.problem;
    return own;
}

Overview Engine::overview() const
{
    const std::optional<Error> broken = m_parts.configuration.problem();
    Overview all = m_tally.overview(m_storeProblem.isEmpty() && broken ? broken->message : m_storeProblem);
    all.warning = m_warning;
    return all;
}

} // namespace belay
