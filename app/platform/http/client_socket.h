#pragma once

#include "app/platform/http/exchange.h"
#include "app/platform/http/request_parser.h"
#include "app/platform/http/socket_limits.h"

#include <QDeadlineTimer>

#include <optional>

namespace belay::http {

class Listener;

/// One client's connection. It serves one request at a time, and reads the next only when the reply has gone, so
/// replies keep their order and a client that does not read holds one reply at most. It deletes itself when the
/// socket closes.
class ClientSocket : public QObject
{
    Q_OBJECT

public:
    ClientSocket(QTcpSocket* socket, const SocketLimits& limits, Handler handler, Listener& listener);
    ~ClientSocket() override;

    /// Whether no request would be lost by closing it.
    [[nodiscard]] bool isSpare() const { return m_phase == Phase::Idle || m_phase == Phase::Head; }
    /// Whether it only waits for a client without a token to send a body, or to take a reply such as a refusal.
    [[nodiscard]] bool isLoitering() const
    {
        return !m_holder && (m_phase == Phase::Body || m_phase == Phase::Writing || m_phase == Phase::Lingering);
    }
    void close();
    /// Closes it now if it is spare, and otherwise after the reply.
    void finish();
    void closeAfterReply() { m_keepAlive = false; }
    void expectIntroduction() { m_awaitsIntroduction = true; }

    [[nodiscard]] const Json& introduction() const { return m_introduction; }
    [[nodiscard]] QHostAddress peer() const;
    [[nodiscard]] std::pair<quint16, quint16> ports() const;
    [[nodiscard]] bool isServing(const Exchange& exchange) const { return m_exchange == &exchange; }
    [[nodiscard]] const std::optional<Holder>& holder() const { return m_holder; }
    Result<> holdFor(const Holder& holder);
    void readBody(Exchange::BodyHandler done);
    void respond(const Response& response);
    void beginStream(const Response& head);
    void stream(const QByteArray& piece);
    void upgrade(Exchange::SocketHandler done);
    QTcpSocket* handOver();

signals:
    void ended();

private:
    enum class Phase { Idle, Head, Handling, Body, Writing, Lingering, Upgraded, Closed };

    void enter(Phase phase, std::optional<Milliseconds> deadline = {});
    void advance();
    void readIntroduction();
    void parseHead();
    void parseBody();
    void refuse(int status, const Error& error);
    void refuseUnparsed(const Error& error);
    void afterWriting();
    void timeOut();
    void endExchange();

    Listener& m_listener;
    QPointer<QTcpSocket> m_socket;
    SocketLimits m_limits;
    Handler m_handler;
    Phase m_phase = Phase::Head;
    QTimer m_deadline;
    QDeadlineTimer m_phaseEnd; ///< For the phases in which each sign of life renews `m_deadline`.
    std::unique_ptr<RequestParser> m_parser = std::make_unique<RequestParser>();
    /// The head is parsed without being taken from the socket, because a WebSocket's handshake needs it there.
    qsizetype m_peeked = 0;
    Exchange* m_exchange = nullptr;
    Exchange::BodyHandler m_bodyHandler;
    std::optional<Holder> m_holder;
    Json m_introduction;
    bool m_awaitsIntroduction = false;
    bool m_keepAlive = true;
};

} // namespace belay::http
