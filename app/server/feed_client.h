#pragma once

#include "app/http/web_socket.h"
#include "app/server/event_feed.h"
#include "app/server/subscriber.h"

namespace belay {

/// A listener on `/ws`.
class FeedClient : public Subscriber
{
    Q_OBJECT

public:
    FeedClient(Caller caller, std::unique_ptr<Connection> connection, std::unique_ptr<http::WebSocket> socket,
               Cursor after);

    void dismiss(const Error& why) override;

private:
    void sendEvents(const Update& update);

    std::unique_ptr<Connection> m_connection;
    std::unique_ptr<http::WebSocket> m_socket;
    EventFeed m_feed;
};

} // namespace belay
