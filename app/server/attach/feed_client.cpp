#include "app/server/attach/feed_client.h"

#include "models/client/replies.h"

namespace belay {

FeedClient::FeedClient(Caller caller, std::unique_ptr<Connection> connection, std::unique_ptr<http::WebSocket> socket,
                       Cursor after, CrewFrameMaker crewFrameFor)
    : Subscriber(std::move(caller)),
      m_connection(std::move(connection)),
      m_socket(std::move(socket)),
      m_feed(*m_connection, after),
      m_crewFrameFor(crewFrameFor)
{
    connect(m_socket.get(), &http::WebSocket::closed, this, &QObject::deleteLater);
    connect(m_socket.get(), &http::WebSocket::drained, this, &FeedClient::sendBacklog);
    connect(&m_feed, &EventFeed::advanced, this, &FeedClient::take);
    connect(&m_feed, &EventFeed::failed, this, &FeedClient::dismiss);
    connect(&m_feed, &EventFeed::started, this, [this] {
        m_socket->sendText(
            toText({{"type", "connected"}, {"timestamp", toIsoText(currentTime())}, {"after", m_feed.position()}}));
    });
}

void FeedClient::dismiss(const Error& why)
{
    const bool isRevoked = why.code == ErrorCode::Unauthorized;
    m_socket->close(isRevoked ? QWebSocketProtocol::CloseCodePolicyViolated : QWebSocketProtocol::CloseCodeGoingAway,
                    why.message);
}

void FeedClient::take(const Update& update)
{
    if (m_backlog.empty() && std::ssize(m_audiences) > maxPageSize)
        m_audiences.clear();
    for (const Session& session : update.sessions)
        note(session);
    m_backlog.insert(m_backlog.end(), update.events.begin(), update.events.end());
    sendBacklog();
    if (std::ssize(m_backlog) > defaultPageSize)
        m_feed.hold();
}

void FeedClient::note(const Session& session)
{
    m_audiences[session.id] = {caller().sees(session), session.crew ? session.agents : QStringList()};
}

void FeedClient::sendBacklog()
{
    while (!m_backlog.empty() && !m_reading && m_socket->unsent() <= feedWindowBytes) {
        const Event& event = m_backlog.front();
        if (!event.sessionId.isEmpty() && !m_audiences.contains(event.sessionId))
            return lookUp(event.sessionId);
        const Audience audience = event.sessionId.isEmpty() ? withoutSession() : m_audiences.at(event.sessionId);
        const auto frame = audience.crew.isEmpty() ? std::nullopt : m_crewFrameFor(event, audience.crew);
        if (!audience.isVisible)
            m_backlog.pop_front();
        else if (frame && frame->textKey)
            sendWithText(*frame);
        else
            sendOldest(frame ? frame->content : Json());
    }
    if (m_backlog.empty())
        m_feed.resume();
}

void FeedClient::lookUp(const SessionId& id)
{
    m_reading = true;
    m_connection->query(GetSession{id}, this, [this, id](const Result<Session>& session) {
        if (session)
            note(*session);
        else if (session.error().code == ErrorCode::NotFound)
            m_audiences[id] = withoutSession();
        else
            return dismiss(session.error());
        m_reading = false;
        sendBacklog();
    });
}

void FeedClient::sendWithText(const CrewFrame& frame)
{
    m_reading = true;
    readWholeMessage(*m_connection, {.seq = frame.textSeq}, this, [this, frame](const Result<QString>& text) {
        if (!text && text.error().code != ErrorCode::NotFound)
            return dismiss(text.error());
        Json content = frame.content;
        content[frame.textKey] = text ? *text : QString();
        sendOldest(content);
        m_reading = false;
        sendBacklog();
    });
}

void FeedClient::sendOldest(const Json& crewFrame)
{
    if (!crewFrame.is_null())
        m_socket->sendText(toText(crewFrame));
    Json frame = encode(m_backlog.front());
    frame["timestamp"] = toIsoText(m_backlog.front().time);
    m_backlog.pop_front();
    m_socket->sendText(toText(frame));
}

} // namespace belay
