#pragma once

#include "app/platform/remote/remote_connection.h"
#include "app/server/server.h"
#include "tests/support/rig/rig.h"
#include "tests/support/serving/raw_client.h"

namespace belay::test {

constexpr auto ownerSecret = "the-owners-secret";

/// A rig whose engine has a server, on the test's thread and a port on loopback.
class ServedRig : public Rig
{
public:
    /// Ends the server and the engine, if they run, and starts both on the same port.
    void serve(ServerOptions options = {}, PortOptions port = {});
    /// As when the process is killed: nobody is told.
    void stopServing();

    Server& server() { return *m_server; }
    [[nodiscard]] int port() const { return m_port; }
    [[nodiscard]] QString link(const QString& token = ownerSecret) const;

    /// Returns the secret.
    QString addToken(const QString& name, Role role);
    /// One request such as "GET /actions", on a connection of its own.
    [[nodiscard]] HttpReply call(const QString& line, const Json& body = {}, const QString& token = ownerSecret,
                                 QByteArrayList headers = {}) const;
    /// The open WebSockets, as the server counts them.
    [[nodiscard]] int socketCount() const;

private:
    std::unique_ptr<Server> m_server;
    quint16 m_port = 0;
};

QString loopbackLink(int port, const QString& token = ownerSecret);
std::unique_ptr<RemoteConnection> connectTo(const QString& link, RemoteOptions options = {});
[[nodiscard]] bool reaches(const Connection& connection, ConnectionState state);

/// The reply to a request that the test does not wait for at once.
class PendingReply
{
public:
    PendingReply(Connection& connection, const Command& command);
    PendingReply(Connection& connection, const Query& query);

    [[nodiscard]] bool hasCome() const { return m_reply->has_value(); }
    Result<Json> wait();

private:
    std::shared_ptr<std::optional<Result<Json>>> m_reply = std::make_shared<std::optional<Result<Json>>>();
};

} // namespace belay::test
