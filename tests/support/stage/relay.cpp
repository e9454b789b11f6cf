#include "tests/support/stage/relay.h"

#include <QTimer>

namespace belay::test {

Relay::Relay(Connection& engine) : m_engine(engine)
{
    connect(&engine, &Connection::updated, this, [this](const Update& update) {
        if (m_state == ConnectionState::Connected)
            return emit updated(update);
        m_missed.events.insert(m_missed.events.end(), update.events.begin(), update.events.end());
        m_missed.overview = update.overview;
    });
    connect(&engine, &Connection::streamed, this, [this](const std::vector<Delta>& deltas) {
        if (m_state == ConnectionState::Connected)
            emit streamed(deltas);
    });
}

void Relay::cut()
{
    become(ConnectionState::Reconnecting, Error{ErrorCode::Disconnected, "The relay is cut."});
}

void Relay::restore()
{
    become(ConnectionState::Connected, {});
    if (!m_missed.events.empty())
        emit updated(std::exchange(m_missed, {}));
}

void Relay::closeWith(const Error& failure)
{
    become(ConnectionState::Closed, failure);
}

void Relay::become(ConnectionState state, std::optional<Error> failure)
{
    m_state = state;
    m_failure = std::move(failure);
    emit stateChanged(state);
}

void Relay::releaseReplies()
{
    m_heldKind.clear();
    for (const auto& deliver : std::exchange(m_held, {}))
        deliver();
}

void Relay::refuse(const Callback<Json>& done)
{
    QTimer::singleShot(0, this, [done, failure = *m_failure] { done(failure); });
}

void Relay::submit(const CommandId& id, Command command, Callback<Json> done)
{
    if (m_failure)
        return refuse(done);
    m_engine.submit(id, std::move(command), std::move(done));
}

void Relay::fetch(Query query, Callback<Json> done)
{
    if (m_failure)
        return refuse(done);
    const QString kind = std::visit([](const auto& request) { return QString(request.name); }, query);
    m_engine.fetch(std::move(query), [self = QPointer(this), kind, done = std::move(done)](const Result<Json>& reply) {
        if (self && kind == self->m_heldKind)
            self->m_held.emplace_back([done, reply] { done(reply); });
        else if (self)
            done(reply);
    });
}

} // namespace belay::test
