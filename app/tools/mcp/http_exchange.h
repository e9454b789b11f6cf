#pragma once

#include "app/platform/net/sse.h"
#include "app/tools/mcp/transport.h"

#include <QPointer>

#include <functional>

class QNetworkReply;

namespace belay::mcp::client {

/// Reads one HTTP response, a JSON document or a stream of events, as messages.
class HttpExchange : public QObject
{
    Q_OBJECT

public:
    using Sender = std::function<QNetworkReply*()>;

    /// Calls `send` and takes over its reply. It calls it again only if the request did not go out.
    HttpExchange(Sender send, QObject* parent);
    ~HttpExchange() override;

    /// Hangs up, falls silent, and deletes itself.
    void discard();

    /// Zero until the headers have come.
    [[nodiscard]] int status() const;
    [[nodiscard]] QByteArray header(const QByteArray& name) const;
    [[nodiscard]] bool isStream() const;
    [[nodiscard]] const SseParser& events() const { return m_events; }
    /// False if no connection was made.
    [[nodiscard]] bool wasSent() const { return m_sent || status() != 0; }
    [[nodiscard]] bool overflowed() const { return m_overflowed; }
    /// What it means that the exchange ended without the response that was expected.
    [[nodiscard]] Unanswered explanation() const;

signals:
    void streamBegan();
    void received(const belay::mcp::RpcMessage& message);
    void finished();

private:
    void start();
    void read();
    void deliver(const QByteArray& text);
    [[nodiscard]] Error refusal() const;

    Sender m_send;
    int m_triesLeft = 3;
    QPointer<QNetworkReply> m_reply;
    SseParser m_events{maxMessageBytes};
    QByteArray m_document;
    QString m_complaint; ///< The server's last error, or what was wrong with its last message.
    bool m_sent = false;
    bool m_overflowed = false;
};

} // namespace belay::mcp::client
