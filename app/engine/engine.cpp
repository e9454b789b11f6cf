#include "app/engine/engine.h"

#include "app/engine/answers.h"
#include "models/domain/digest.h"

namespace belay {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds commitRetryDelay = 1s;
// Timers stand still while a machine sleeps, and deadlines do not.
constexpr Milliseconds longestSleep = 1min;

QString digestOfCommand(const Command& command)
{
    return std::visit([]<class C>(const C& given) { return digestOf(C::name + toBytes(encode(given))); }, command);
}

Error reusedId()
{
    return {ErrorCode::Conflict, "That command id, or Idempotency-Key, has already been used for a different request."};
}

Json replyAbout(const State& state, const Subject& subject)
{
    if (const auto* session = std::get_if<SessionId>(&subject))
        return encode(*state.find(*session));
    if (const auto* action = std::get_if<ActionId>(&subject))
        return encode(state.find(*action)->action);
    return encode(std::get<AccessToken>(subject));
}

template<class Key, class Record>
std::set<Key> keysOf(const std::map<Key, Record>& table)
{
    std::set<Key> keys;
    for (const auto& [key, record] : table)
        keys.insert(keys.end(), key);
    return keys;
}

template<class Key>
void setMembership(std::set<Key>& set, const Key& key, bool isMember)
{
    if (isMember)
        set.insert(key);
    else
        set.erase(key);
}

} // namespace

struct Engine::Batch
{
    State loaded; ///< Finished records that its commands name.
    Change change;
    std::vector<std::pair<QString, Result<Subject>>> outcomes; ///< Of its commands, by key.
    std::vector<Arrival> results;                              ///< Its other inputs, kept in case the commit fails.
};

Engine::Engine(Parts parts)
    : m_parts(std::move(parts)),
      m_history(m_parts.store.path()),
      m_scheduler(
          m_parts.workers, m_parts.advancesAll,
          [this](Input input, QString key) {
              post([this, arrival = Arrival{std::move(input), std::move(key)}]() mutable {
                  enqueue(std::move(arrival));
              });
          },
          [this](Delta delta) {
              post([this, delta = std::move(delta)] {
                  const Agent* agent = m_live.find(agentIdOf(delta.sessionId, delta.author));
                  if (agent && agent->thinking && agent->turn == delta.turn)
                      emit streamed(delta);
              });
          }),
      m_timer(this)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Engine::runBatch);
}

Result<> Engine::recover()
{
    Result<State> live = m_parts.store.loadLive();
    const Result<qint64> lastNumber = m_parts.store.lastNumber();
    if (!live || !lastNumber)
        return live ? lastNumber.error() : live.error();
    m_live = *std::move(live);
    m_lastNumber = *lastNumber;
    count(m_live);

    for (const auto& [id, record] : m_live.actions) {
        if (record.action.status == ActionStatus::Executing)
            m_arrivals.push_back({ExecutionInterrupted{id}});
        m_arrivals.push_back({ActionReviewed{id}});
    }
    runSoon();
    return Done{};
}

void Engine::submit(const Actor& actor, const CommandId& id, Command command, Callback<Json> done)
{
    const QString key = QStringList{nameOf(actor.role), actor.name, id.text}.join('\n');
    post([this, key, request = Request{actor, std::move(command)}, done = std::move(done)]() mutable {
        receive(key, std::move(request), std::move(done));
    });
}

void Engine::fetch(const Actor& actor, Query query, Callback<Json> done)
{
    post([this, actor, query = std::move(query), done = std::move(done)] {
        m_afterBatch.emplace_back([this, actor, query, done] {
            if (!readsChangingRecords(query))
                return m_parts.readers.read(
                    [actor, query, done](History& history) { done(answer(history, actor, query, {})); });
            done(answer(m_history, actor, query, [this] {
                WorkspaceInfo info = m_parts.configuration.describe();
                info.overview = overview();
                return info;
            }));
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

void Engine::halt()
{
    m_scheduler.halt();
    runBatch();
}

void Engine::post(std::function<void()> work)
{
    QMetaObject::invokeMethod(this, std::move(work), Qt::QueuedConnection);
}

void Engine::receive(const QString& key, Request request, Callback<Json> done)
{
    const QString digest = digestOfCommand(request.command);
    if (const auto waiting = m_callers.find(key); waiting != m_callers.end()) {
        if (waiting->second.commandDigest != digest)
            return done(reusedId());
        return waiting->second.callbacks.push_back(std::move(done));
    }
    const Result<std::optional<StoredReply>> earlier = m_parts.store.replyTo(key);
    if (!earlier)
        return done(earlier.error());
    if (const std::optional<StoredReply>& stored = *earlier)
        return done(stored->commandDigest == digest ? Result<Json>(stored->reply) : reusedId());
    m_callers[key] = {digest, {std::move(done)}};
    enqueue({std::move(request), key});
}

void Engine::enqueue(Arrival arrival)
{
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
    const Timestamp now = m_parts.clock();
    reviewActions(now);

    Batch batch;
    batch.loaded.below = &m_live;
    batch.change.records.below = &batch.loaded;
    for (Arrival& arrival : std::exchange(m_arrivals, {})) {
        if (std::holds_alternative<Request>(arrival.input)) {
            decideRequest(batch, arrival, now);
            continue;
        }
        const auto* reviewed = std::get_if<ActionReviewed>(&arrival.input);
        const ActionRecord* record = reviewed ? m_live.find(reviewed->id) : nullptr;
        if (auto decision = decide(batch.change.records, arrival.input,
                                   contextFor(record ? workOf(record->action) : QString(), now)))
            batch.change.absorb(std::move(decision->change));
        batch.results.push_back(std::move(arrival));
    }
    commit(batch, now);

    for (const auto& work : std::exchange(m_afterBatch, {}))
        work();
    armTimer();
}

/// These go first, so that no command can act on an action that has expired or been redefined.
void Engine::reviewActions(Timestamp now)
{
    std::vector<Arrival> reviews;
    for (const ActionId& id : m_scheduler.takeDue(now))
        reviews.push_back({ActionReviewed{id}});
    if (m_parts.configuration.refresh()) {
        for (const auto& [id, record] : m_live.actions)
            reviews.push_back({ActionReviewed{id}});
    }
    m_arrivals.insert(m_arrivals.begin(), reviews.begin(), reviews.end());
}

void Engine::decideRequest(Batch& batch, Arrival& arrival, Timestamp now)
{
    const Request& request = std::get<Request>(arrival.input);
    const auto refuse = [&](const Error& error) { batch.outcomes.emplace_back(arrival.key, error); };

    const Result<QString> work = loadWorkNamedBy(request.command, batch);
    if (!work)
        return refuse(work.error());
    const Context context = contextFor(*work, now);
    const auto needed = previewNeededBy(batch.change.records, request, context);
    if (!needed)
        return refuse(needed.error());
    if (*needed)
        return previewFor(std::move(arrival), **needed);

    Result<Decision> decision = decide(batch.change.records, arrival.input, context);
    if (!decision)
        return refuse(decision.error());
    for (const auto& [id, session] : decision->change.records.sessions)
        m_scheduler.wake(id.text);
    for (const auto& [id, record] : decision->change.records.actions)
        m_scheduler.wake(workOf(record.action));
    batch.change.absorb(std::move(decision->change));
    batch.outcomes.emplace_back(arrival.key, std::move(decision->subject));
}

void Engine::previewFor(Arrival arrival, const ProposeAction& request)
{
    m_parts.workers.preview(request, [this, arrival = std::move(arrival)](Result<Proposal> proposal) {
        post([this, arrival = arrival, proposal = std::move(proposal)]() mutable {
            if (!proposal)
                return reply(arrival.key, proposal.error());
            std::get<Request>(arrival.input).proposal = *std::move(proposal);
            enqueue(std::move(arrival));
        });
    });
}

Result<QString> Engine::loadWorkNamedBy(const Command& command, Batch& batch)
{
    return std::visit(
        [&]<class C>(const C& given) -> Result<QString> {
            if constexpr (requires { given.id; }) {
                if (const Result<> loaded = m_parts.store.load(given.id, batch.loaded); !loaded)
                    return loaded.error();
                if constexpr (std::is_same_v<typename C::Reply, Action>) {
                    if (const ActionRecord* record = batch.change.records.find(given.id))
                        return workOf(record->action);
                }
                return given.id.text;
            } else {
                return QString();
            }
        },
        command);
}

Context Engine::contextFor(const QString& work, Timestamp now)
{
    return {m_parts.configuration, now, randomText, [this] { return ++m_lastNumber; }, m_scheduler.isDormant(work)};
}

void Engine::commit(Batch& batch, Timestamp now)
{
    // Replies are made last, so that none is older than the update that goes before it.
    std::vector<StoredReply> replies;
    for (const auto& [key, subject] : batch.outcomes) {
        if (subject)
            replies.push_back({key, m_callers.at(key).commandDigest, replyAbout(batch.change.records, *subject)});
    }
    if (!batch.change.isEmpty()) {
        if (const Result<> committed = m_parts.store.commit(batch.change, replies, now); !committed)
            return abandon(batch, committed.error());
        m_storeProblem.clear();
    }

    State& changed = batch.change.records;
    std::set<SessionId> sessions = keysOf(changed.sessions);
    std::set<ActionId> actions = keysOf(changed.actions);
    Update update{.messages = std::move(batch.change.messages), .events = std::move(batch.change.events)};
    for (const auto& [id, session] : changed.sessions)
        update.sessions.push_back(session);
    for (const auto& [id, record] : changed.actions)
        update.actions.push_back(record.action);
    std::ranges::sort(update.sessions, {}, &Session::number);
    std::ranges::sort(update.actions, {}, &Action::number);

    count(changed);
    sessions.merge(keysOf(batch.loaded.sessions));
    actions.merge(keysOf(batch.loaded.actions));
    m_live.absorb(std::move(batch.loaded));
    m_live.absorb(std::move(changed));

    publish(std::move(update));
    for (const StoredReply& stored : replies)
        reply(stored.commandKey, stored.reply);
    for (const auto& [key, subject] : batch.outcomes) {
        if (!subject)
            reply(key, subject.error());
    }

    for (const Arrival& result : batch.results)
        m_scheduler.finish(result.key);
    if (std::exchange(m_recovering, false))
        return advance(keysOf(m_live.sessions), keysOf(m_live.actions));
    advance(sessions, actions);
}

/// Commands are refused, since a person can repeat them. The results of steps cannot be had again, so they wait.
void Engine::abandon(Batch& batch, const Error& error)
{
    m_storeProblem = error.message;
    m_arrivals = std::move(batch.results);
    publish({});
    for (const auto& [key, subject] : batch.outcomes)
        reply(key, Error{ErrorCode::Storage, error.message});
}

/// Starts what is due for these records, and lets go of those that are finished.
void Engine::advance(const std::set<SessionId>& sessions, const std::set<ActionId>& actions)
{
    for (const ActionId& id : actions) {
        const ActionRecord& record = m_live.actions.at(id);
        m_scheduler.advance(m_live, record);
        if (!isOpen(record.action.status))
            m_live.actions.erase(id);
    }
    for (const SessionId& id : sessions) {
        const Session& session = m_live.sessions.at(id);
        m_scheduler.advance(m_live, session);
        if (m_live.isLive(session))
            continue;
        for (const AgentId& agent : agentsOf(session))
            m_live.agents.erase(agent);
        m_live.sessions.erase(id);
    }
}

void Engine::count(const State& changed)
{
    for (const auto& [id, session] : changed.sessions)
        setMembership(m_working, id, session.working);
    for (const auto& [id, record] : changed.actions)
        setMembership(m_pending, id, record.action.status == ActionStatus::Proposed);
}

void Engine::publish(Update update)
{
    update.overview = overview();
    const bool saysNothing = update.sessions.empty() && update.actions.empty() && update.events.empty();
    if (std::exchange(m_published, update.overview) != update.overview || !saysNothing)
        emit updated(std::make_shared<const Update>(std::move(update)));
}

void Engine::reply(const QString& key, const Result<Json>& result)
{
    const auto callers = m_callers.extract(key);
    for (const Callback<Json>& done : callers.mapped().callbacks)
        done(result);
}

void Engine::armTimer()
{
    if (!m_arrivals.empty())
        m_timer.start(commitRetryDelay);
    else if (const std::optional<Timestamp> deadline = m_scheduler.nextDeadline())
        m_timer.start(std::clamp<Milliseconds>(*deadline - m_parts.clock(), 1ms, longestSleep));
    else
        m_timer.stop();
}

Overview Engine::overview() const
{
    const std::optional<Error> broken = m_parts.configuration.problem();
    return {static_cast<int>(m_working.size()), static_cast<int>(m_pending.size()),
            m_storeProblem.isEmpty() && broken ? broken->message : m_storeProblem};
}

} // namespace belay
