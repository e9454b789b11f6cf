#pragma once

#include "app/config/server_spec.h"
#include "app/platform/net/network_pool.h"
#include "app/tools/mcp/http_exchange.h"

namespace belay::mcp::client {

/// Streamable HTTP, with the session, the notification stream and the resumption of the handshake revisions.
class HttpTransport : public Transport
{
public:
    explicit HttpTransport(ServerSpec spec) : m_spec(std::move(spec)) { }
    ~HttpTransport() override;

    Result<> open() override { return Done{}; }
    void send(const RpcMessage& message, const Headers& headers) override;
    void useRevision(const QString& revision) override { m_revision = revision; }
    void confirmHandshake(std::function<void()> ready) override;
    bool drop(qint64 id) override;
    void close() override;

private:
    /// Where a stream of events broke off.
    struct Bookmark
    {
        QByteArray eventId;
        Milliseconds retry = std::chrono::seconds(1);

        void advance(const SseParser& events);
    };

    [[nodiscard]] bool isModern() const;
    [[nodiscard]] QNetworkRequest requestWith(const Headers& headers) const;
    HttpExchange* post(const RpcMessage& message, Headers headers);
    HttpExchange* get(const Bookmark& bookmark);
    HttpExchange* follow(HttpExchange::Sender send);
    void await(qint64 id, HttpExchange* exchange, std::optional<Bookmark> resumed);
    void fail(qint64 id, const HttpExchange& exchange, bool wasResumed);
    void listen(const Bookmark& bookmark, bool hasListened);
    [[nodiscard]] bool lostSession(const HttpExchange& exchange) const;

    ServerSpec m_spec;
    NetworkPool m_network;
    QString m_revision;
    QByteArray m_session;
    std::map<qint64, QPointer<HttpExchange>> m_awaited;
};

} // namespace belay::mcp::client
