#include "models/client/guest_call.h"

namespace belay {
namespace {

/// A lost cancellation would leave a card that can still run. `tried` follows the first attempt.
void insistOn(Connection& connection, const ReleaseCall& command, const std::function<void()>& tried)
{
    connection.send(command, &connection, [&connection, command, tried](const Result<Done>& done) {
        const bool mayWorkLater = !done && connection.state() != ConnectionState::Closed
            && (done.error().code == ErrorCode::Disconnected || done.error().code == ErrorCode::Storage);
        if (mayWorkLater)
            QTimer::singleShot(std::chrono::seconds(1), &connection,
                               [&connection, command] { insistOn(connection, command, [] {}); });
        tried();
    });
}

} // namespace

Json textResult(const QString& text, bool isError)
{
    const Json part = {{"type", "text"}, {"text", text}};
    return {{"content", Json::array({part})}, {"isError", isError}};
}

GuestCall::GuestCall(Connection& connection, CallTool command, QObject* parent)
    : QObject(parent), m_connection(connection)
{
    m_readDelay.setSingleShot(true);
    connect(&m_readDelay, &QTimer::timeout, this, [this] { read(); });
    connect(&connection, &Connection::updated, this, &GuestCall::follow);
    connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (state == ConnectionState::Closed)
            finish(m_connection.failure().value_or(Error{ErrorCode::Disconnected, "The connection was closed."}));
        else if (state == ConnectionState::Connected && m_ticket)
            read();
    });
    connection.send(std::move(command), this, [this](const Result<CallTicket>& ticket) {
        if (!ticket)
            return finish(ticket.error());
        m_ticket = *ticket;
        m_wish == Wish::Result ? readSoon() : release();
    });
}

void GuestCall::park()
{
    if (m_wish != Wish::Result)
        return;
    m_wish = Wish::Park;
    release();
}

void GuestCall::cancel(const QString& note)
{
    if (m_wish == Wish::Cancel)
        return;
    m_wish = Wish::Cancel;
    m_note = note;
    release();
}

void GuestCall::follow(const Update& update)
{
    if (!m_ticket)
        return;
    const auto isOurs = [this](const ActionId& id) { return m_action && m_action->id == id; };
    bool changed = std::ranges::any_of(update.actions, isOurs, &Action::id);
    bool ended = false;
    for (const Message& message : update.messages) {
        if (message.sessionId != m_ticket->id || message.callId != m_ticket->call)
            continue;
        changed = true;
        ended = ended || message.role == MessageRole::Tool;
        // Progress may come before the reading does.
        if (const auto card = std::ranges::find(update.actions, message.actionId, &Action::id);
            card != update.actions.end())
            m_action = *card;
    }
    for (const CallProgress& progress : update.progress) {
        if (m_wish == Wish::Result && isOurs(progress.actionId))
            emit progressed(progress);
    }
    // The card of a call that was joined is not known until the first reading ends.
    changed = changed || (!m_action && m_reading && !update.actions.empty());
    if (ended)
        read();
    else if (changed)
        readSoon();
}

/// A call that a rule allows passes through its states faster than they could be read.
void GuestCall::readSoon()
{
    if (!m_readDelay.isActive())
        m_readDelay.start(std::chrono::milliseconds(5));
}

void GuestCall::read(Cursor after)
{
    if (m_wish != Wish::Result)
        return;
    if (!after)
        m_readDelay.stop();
    if (!after && std::exchange(m_reading, true)) {
        m_outdated = true;
        return;
    }
    if (!after)
        m_resultText.clear();
    m_connection.query(GetCall{m_ticket->id, m_ticket->call, after}, this, [this](const Result<CallState>& state) {
        if (state && state->action)
            m_action = state->action;
        m_reading = state && state->next && m_wish == Wish::Result;
        if (m_wish != Wish::Result)
            return;
        if (state)
            take(*state);
        else if (state.error().code != ErrorCode::Disconnected)
            finish(state.error());
    });
}

void GuestCall::take(const CallState& state)
{
    m_resultText += state.result;
    if (state.next)
        return read(state.next);
    const Result<Json> result = parseJson(m_resultText.toUtf8());
    if (state.done) {
        // Before the client has the result, so that its next call cannot overtake this.
        if (state.kept)
            m_connection.send(ReleaseCall{m_ticket->id, m_ticket->call, Release::Collected}, this,
                              [](const Result<Done>&) {});
        return finish(result);
    }
    if (std::exchange(m_outdated, false))
        read();
    if (state.action && result)
        emit waiting(*state.action, *result);
}

void GuestCall::release()
{
    if (!m_ticket)
        return;
    if (m_wish == Wish::Cancel) {
        return insistOn(m_connection, {m_ticket->id, m_ticket->call, Release::Cancelled, m_note},
                        [self = QPointer(this)] {
                            if (self)
                                emit self->cancelled();
                        });
    }
    m_connection.send(ReleaseCall{m_ticket->id, m_ticket->call, Release::Pending}, this,
                      [this](const Result<Done>& kept) {
                          if (m_wish != Wish::Park)
                              return;
                          // Unless the result is kept, a retry would be a second call, so the client has to go on
                          // waiting.
                          m_wish = kept ? Wish::Nothing : Wish::Result;
                          kept ? emit parked() : read();
                      });
}

void GuestCall::finish(const Result<Json>& result)
{
    const Wish wish = std::exchange(m_wish, Wish::Nothing);
    if (wish == Wish::Cancel)
        emit cancelled();
    else if (wish != Wish::Nothing)
        emit finished(result);
}

} // namespace belay
