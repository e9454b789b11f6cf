#pragma once

#include "app/server/mcp/responder.h"

namespace belay::mcp {

/// One line of stdio or one HTTP body: a message, or in revision 2025-03-26 a batch. It deletes itself after its last
/// request.
class Delivery : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    /// Calls that on each of its requests.
    void tell(void (Responder::*order)());

signals:
    void notified(const belay::Json& notification);
    /// Once. Null if there is nothing to send back.
    void answered(const belay::Json& reply);

private:
    friend class ClientHandler;
    void collect(const Json& response);

    bool m_isBatch = false;
    std::size_t m_awaited = 0;
    Json m_responses = Json::array();
};

/// Serves one client, over any transport.
class ClientHandler : public QObject
{
    Q_OBJECT

public:
    ClientHandler(ClientSetup setup, QObject* parent);

    /// `listen` connects to the delivery's signals, which may come before this returns.
    void receive(Json body, const std::function<void(Delivery&)>& listen);
    void tell(void (Responder::*order)());

    /// What the client last called itself.
    [[nodiscard]] const QString& lastName() const { return m_lastName; }
    [[nodiscard]] bool isIdle() const { return m_open == 0; }

signals:
    /// The client has finished its handshake.
    void initialized();
    void becameIdle();

private:
    void take(Json item, Delivery& delivery);
    void notice(const RpcMessage& notification);

    ClientSetup m_setup;
    QString m_lastName;
    int m_open = 0; ///< Requests, including those that are answered but can still be cancelled.
};

/// The answer to text that is no JSON, or too much of it.
Json unreadable(const Error& error);

} // namespace belay::mcp
