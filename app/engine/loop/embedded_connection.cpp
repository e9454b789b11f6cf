#include "app/engine/loop/embedded_connection.h"

#include "app/engine/loop/own_part.h"
#include "app/engine/rules/choices.h"
#include "app/platform/logging/guarded.h"

namespace belay {
namespace {

/// Null if none of it is theirs. A server has a connection for each request under way, most of them for one actor, and
/// an update reaches them one after the other; so the last one's copy is kept for the next.
std::shared_ptr<const Update> asSeenBy(const Actor& actor, const std::shared_ptr<const Update>& update)
{
    struct Seen
    {
        std::weak_ptr<const Update> update;
        Json actor;
        std::shared_ptr<const Update> copy;
    };
    thread_local Seen last;
    Json who = encode(actor);
    if (last.update.lock() == update && last.actor == who)
        return last.copy;

    std::optional<Update> own =
        allows(actor.role, Permission::Read) ? std::optional(*update) : ownPartOf(*update, actor);
    if (!own)
        return nullptr;
    for (Action& action : own->actions)
        action = rules::shownTo(actor, std::move(action));
    last = {update, std::move(who), std::make_shared<const Update>(*std::move(own))};
    return last.copy;
}

} // namespace

/// Lets another thread post to a connection that may be destroyed at any moment.
struct EmbeddedConnection::Address
{
    std::mutex mutex;
    EmbeddedConnection* connection = nullptr;
};

EmbeddedConnection::EmbeddedConnection(Engine& engine, Actor actor)
    : m_engine(engine), m_actor(std::move(actor)), m_address(std::make_shared<Address>())
{
    m_address->connection = this;
    connect(&engine, &Engine::updated, this, &EmbeddedConnection::receiveUpdate, Qt::QueuedConnection);
    if (allows(m_actor.role, Permission::Browse))
        connect(&engine, &Engine::streamed, this, &EmbeddedConnection::receiveDelta, Qt::QueuedConnection);
}

EmbeddedConnection::~EmbeddedConnection()
{
    const std::scoped_lock lock(m_address->mutex);
    m_address->connection = nullptr;
}

void EmbeddedConnection::submit(const CommandId& id, Command command, Callback<Json> done)
{
    m_engine.submit(m_actor, id, std::move(command), onThisThread(std::move(done)));
}

void EmbeddedConnection::fetch(Query query, Callback<Json> done)
{
    m_engine.fetch(m_actor, std::move(query), onThisThread(std::move(done)));
}

Callback<Json> EmbeddedConnection::onThisThread(Callback<Json> done)
{
    m_waiting.emplace(++m_lastTicket, std::move(done));
    return [address = m_address, ticket = m_lastTicket](Result<Json> reply) {
        const std::scoped_lock lock(address->mutex);
        EmbeddedConnection* connection = address->connection;
        if (!connection)
            return;
        QMetaObject::invokeMethod(
            connection,
            [connection, ticket, reply = std::move(reply)]() mutable {
                const auto waiting = connection->m_waiting.extract(ticket);
                // Whoever throws over a reply gets an error in its place, and so can still fail its own request.
                if (waiting)
                    guarded(
                        "taking a reply", [&] { waiting.mapped()(std::move(reply)); }, waiting.mapped());
            },
            Qt::QueuedConnection);
    };
}

void EmbeddedConnection::receiveUpdate(const std::shared_ptr<const Update>& update)
{
    if (allows(m_actor.role, Permission::Read) && update->actions.empty())
        return emit updated(*update);
    if (const std::shared_ptr<const Update> own = asSeenBy(m_actor, update))
        emit updated(*own);
}

void EmbeddedConnection::receiveDelta(const Delta& delta)
{
    if (allows(m_actor.role, Permission::Read) || delta.startedBy == personOf(m_actor).name)
        emit streamed({delta});
}

} // namespace belay
