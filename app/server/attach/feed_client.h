#pragma once

#include "app/platform/http/web_socket.h"
#include "app/server/attach/crew_frame.h"
#include "app/server/attach/event_feed.h"
#include "app/server/attach/subscriber.h"

#include <deque>

namespace belay {

/// A listener on `/ws`. Every frame follows from an event, so one that is slow or comes back misses none.
class FeedClient : public Subscriber
{
    Q_OBJECT

public:
    FeedClient(Caller caller, std::unique_ptr<Connection> connection, std::unique_ptr<http::WebSocket> socket,
               Cursor after, CrewFrameMaker crewFrameFor);

    void dismiss(const Error& why) override;

private:
    /// What decides the frames of a session. It never changes.
    struct Audience
    {
        bool isVisible = false;
        QStringList crew;
    };

    void take(const Update& update);
    void note(const Session& session);
    void sendBacklog();
    void lookUp(const SessionId& id);
    void sendWithText(const CrewFrame& frame);
    void sendOldest(const Json& crewFrame);
    [[nodiscard]] Audience withoutSession() const { return {.isVisible = caller().channel.isEmpty()}; }

    std::unique_ptr<Connection> m_connection;
    std::unique_ptr<http::WebSocket> m_socket;
    EventFeed m_feed;
    CrewFrameMaker m_crewFrameFor;
    std::deque<Event> m_backlog;
    std::map<SessionId, Audience> m_audiences;
    bool m_reading = false;
};

} // namespace belay
