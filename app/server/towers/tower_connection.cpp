#include "app/server/towers/tower_connection.h"

#include "app/engine/rules/decide.h"
#include "app/server/towers/tower_peers.h"
#include "models/base/text.h"
#include "models/presentation/tower_rows.h"

namespace belay {
namespace {

constexpr std::size_t maxWatchers = 16;

} // namespace

TowerConnection::TowerConnection(std::unique_ptr<Connection> engine, Actor actor, TowerSetting setting)
    : m_engine(std::move(engine)), m_actor(std::move(actor)), m_setting(std::move(setting))
{
    connect(m_engine.get(), &Connection::updated, this, [this](const Update& update) {
        m_overview = update.overview;
        emit updated(update);
    });
    connect(m_engine.get(), &Connection::streamed, this, &Connection::streamed);
    connect(m_engine.get(), &Connection::stateChanged, this, &Connection::stateChanged);
}

TowerConnection::~TowerConnection() = default;

void TowerConnection::submit(const CommandId& id, Command command, Callback<Json> done)
{
    m_engine->submit(id, std::move(command), std::move(done));
}

void TowerConnection::fetch(Query query, Callback<Json> done)
{
    std::visit(
        [&]<class Q>(Q& asked) {
            if constexpr (TowerQuery<Q>) {
                const auto run = [this, asked, done] {
                    return allows(m_actor.role, Q::permission) ? answer(asked, done)
                                                               : done(forbidden(m_actor, Q::name));
                };
                QMetaObject::invokeMethod(this, run, Qt::QueuedConnection);
            } else {
                m_engine->fetch(std::move(asked), std::move(done));
            }
        },
        query);
}

void TowerConnection::answer(const GetTower& query, const Callback<Json>& done)
{
    // What runs in other towers is nobody's own.
    if (!query.local && !allows(m_actor.role, Permission::Read))
        return answer(GetTower{.local = true}, done);
    if (!query.local && !query.watcher.isEmpty() && !m_watchers.contains(query.watcher)) {
        if (m_watchers.size() >= maxWatchers) {
            return done(Error{ErrorCode::LimitExceeded,
                              QString("The limit is %1 watchers of the tower on one connection.").arg(maxWatchers)});
        }
        m_watchers.insert(query.watcher);
        peers().follow();
    }
    // This also makes the engine read an edited belay.json.
    m_engine->query(GetWorkspace{}, this, [this, query, done](const Result<WorkspaceInfo>& workspace) {
        if (!workspace)
            return done(workspace.error());
        m_overview = workspace->overview;
        readWork(workspace->name, query, done);
    });
}

void TowerConnection::answer(const LeaveTower& query, const Callback<Json>& done)
{
    m_watchers.erase(query.watcher);
    if (m_watchers.empty() && m_awaitingOthers.empty())
        m_peers.reset();
    done(encode(Done{}));
}

void TowerConnection::answer(const GetReadOnlyLink& /*query*/, const Callback<Json>& done)
{
    const QString link = m_setting.readOnlyLink();
    if (link.isEmpty()) {
        return done(Error{ErrorCode::Unavailable,
                          R"(Nothing listens for a link to this workspace. Run "belay serve", or open the desktop.)"});
    }
    done(encode(TowerLink{link}));
}

void TowerConnection::answer(const GetTowerLink& query, const Callback<Json>& done)
{
    const std::shared_ptr<const Config> config = m_setting.config();
    const auto tower = std::ranges::find(config->towers, query.tower, &TowerConfig::name);
    if (tower == config->towers.end()) {
        return done(Error{ErrorCode::NotFound,
                          QString(R"(belay.json has no tower called "%1".)").arg(shortened(query.tower, 100))});
    }
    done(encode(TowerLink{tower->link}));
}

void TowerConnection::answer(const PairPhone& /*query*/, const Callback<Json>& done) const
{
    const Result<Pairing> pairing = m_setting.pairPhone(m_actor);
    done(pairing ? Result<Json>(encode(*pairing)) : pairing.error());
}

void TowerConnection::readWork(const QString& name, const GetTower& query, const Callback<Json>& done)
{
    const Timestamp now = m_setting.clock();
    const ListActions undecided{
        .statuses = {ActionStatus::Proposed, ActionStatus::Unknown}, .order = Order::OldestFirst, .limit = maxPageSize};
    // Actions come first: a session read afterwards already waits for each of its own.
    m_engine->query(undecided, this, [this, name, query, done, now](Result<Page<Action>> actions) {
        if (!actions)
            return done(actions.error());
        readSessions(
            now,
            [this, name, query, done, now, open = std::move(actions->items)](const Result<Page<Session>>& sessions) {
                if (!sessions)
                    return done(sessions.error());
                addOthers({name, workRows(sessions->items, open, now, sessions->next.has_value()), done}, query);
            });
    });
}

/// One page of the recent ones. If those are more, a page of the live ones too, which finished work must not crowd out.
void TowerConnection::readSessions(Timestamp now, const Callback<Page<Session>>& done)
{
    const ListSessions recent{.limit = maxSessionRows / 2, .activeSince = now - finishedSessionStay};
    m_engine->query(recent, this, [this, now, done](Result<Page<Session>> first) {
        if (!first || !first->next)
            return done(std::move(first));
        const ListSessions live{.after = first->next, .limit = maxPageSize, .activeSince = now + std::chrono::days(1)};
        m_engine->query(live, this, [done, all = *std::move(first)](Result<Page<Session>> older) mutable {
            if (!older)
                return done(older.error());
            std::ranges::move(older->items, std::back_inserter(all.items));
            done(std::move(all));
        });
    });
}

void TowerConnection::addOthers(Reading reading, const GetTower& query)
{
    const bool isWatch = !query.watcher.isEmpty();
    if (query.local || (isWatch && !m_watchers.contains(query.watcher)))
        return reply(std::move(reading), {});
    peers().setTowers(m_setting.config()->towers);
    if (isWatch || m_peers->isSettled())
        return reply(std::move(reading), m_peers->rows());
    m_awaitingOthers.push_back(std::move(reading));
}

void TowerConnection::reply(Reading reading, std::vector<TowerRow> others) const
{
    Tower tower = buildTower(reading.name, std::move(reading.work), std::move(others));
    tower.hasLink = allows(m_actor.role, Permission::Read) && !m_setting.readOnlyLink().isEmpty();
    reading.done(encode(tower));
}

TowerPeers& TowerConnection::peers()
{
    if (!m_peers) {
        // Herdr shows the terminals of the machine's user, which a link to watch this workspace must not give away.
        m_peers = std::make_unique<TowerPeers>(m_setting.environment, allows(m_actor.role, Permission::Operate), this);
        connect(m_peers.get(), &TowerPeers::changed, this, &TowerConnection::settle, Qt::QueuedConnection);
    }
    return *m_peers;
}

/// Tells those who wait for the others, or watch them, what has become of them.
void TowerConnection::settle()
{
    if (!m_peers)
        return;
    const std::vector<TowerRow> others = m_peers->rows();
    std::vector<Reading> ready;
    if (m_peers->isSettled())
        ready.swap(m_awaitingOthers);
    if (m_watchers.empty() && m_awaitingOthers.empty())
        m_peers.reset();

    // Whoever is told may delete this connection.
    const QPointer<QObject> alive(this);
    for (Reading& reading : ready) {
        if (alive)
            reply(std::move(reading), others);
    }
    if (alive && !m_watchers.empty())
        emit updated({.overview = m_overview, .towerChanged = true});
}

} // namespace belay
