#include "app/server/feed_client.h"

namespace belay {

FeedClient::FeedClient(Caller caller, std::unique_ptr<Connection> connection, std::unique_ptr<http::WebSocket> socket,
                       Cursor after)
    : Subscriber(std::move(caller)),
      m_connection(std::move(connection)),
      m_socket(std::move(socket)),
      m_feed(*m_connection, after)
{
    connect(m_socket.get(), &http::WebSocket::closed, this, &QObject::deleteLater);
    connect(m_socket.get(), &http::WebSocket::drained, &m_feed, &EventFeed::resume);
    connect(&m_feed, &EventFeed::advanced, this, &FeedClient::sendEvents);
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

void FeedClient::sendEvents(const Update& update)
{
    for (const Event& event : update.events) {
        Json frame = encode(event);
        frame["timestamp"] = toIsoText(event.time);
        m_socket->sendText(toText(frame));
    }
    if (m_socket->unsent() > feedWindowBytes)
        m_feed.hold();
}

} // namespace belay
