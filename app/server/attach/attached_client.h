#pragma once

#include "app/platform/remote/channel.h"
#include "app/platform/remote/wire.h"
#include "app/server/attach/event_feed.h"
#include "app/server/attach/subscriber.h"

#include <deque>

namespace belay {

/// The server's end of a remote connection: it relays to an embedded one that acts as the caller.
class AttachedClient : public Subscriber
{
    Q_OBJECT

public:
    AttachedClient(Caller caller, std::unique_ptr<Connection> connection, std::unique_ptr<http::WebSocket> socket,
                   const http::SocketLimits& limits);

    /// Answers the requests that it has begun first.
    void dismiss(const Error& why) override;

    /// Drops this socket if it is an earlier one of the same client, so that nothing that it still carries, such as
    /// an approval, can arrive late.
    void yieldTo(const AttachedClient& other);

signals:
    void introduced(const QStringList& work);

private:
    struct SentReply
    {
        qint64 end; ///< Its place in `m_sentBytes`.
        qint64 size;
    };

    void receive(const QByteArray& bytes);
    void greet(const wire::Hello& hello);
    void welcome();
    void serve(const wire::ClientRequest& request);
    void answer(qint64 number, Result<Json> result);
    void push(const QByteArray& message);
    void send(const QByteArray& message);
    void forgetDeliveredReplies();
    void leaveIfIdle();

    std::unique_ptr<Connection> m_connection;
    wire::Channel m_channel;
    qsizetype m_maxBacklogBytes;
    std::unique_ptr<EventFeed> m_feed; ///< Made at the hello.
    QString m_client;
    bool m_welcomed = false;
    std::optional<Error> m_dismissal;
    int m_running = 0;
    qint64 m_sentBytes = 0;
    std::deque<SentReply> m_undeliveredReplies;
};

} // namespace belay
