#include "tests/support/serving/served_rig.h"

#include "models/base/digest.h"

namespace belay::test {

void ServedRig::serve(ServerOptions options, PortOptions port)
{
    stopServing();
    start();
    options.workspace = folder();
    options.ownerToken = ownerSecret;
    port.port = m_port;
    m_server = std::make_unique<Server>(host(), std::move(options));
    m_port = must(m_server->listen(port));
    must(m_server->listenLocally());
}

void ServedRig::stopServing()
{
    m_server.reset();
    stop();
}

QString ServedRig::link(const QString& token) const
{
    return loopbackLink(m_port, token);
}

QString ServedRig::addToken(const QString& name, Role role)
{
    QString secret = newSecret();
    must(send(AddToken{name, role, digestOf(secret.toUtf8())}));
    return secret;
}

HttpReply ServedRig::call(const QString& line, const Json& body, const QString& token, QByteArrayList headers) const
{
    if (!token.isEmpty())
        headers << "Authorization: Bearer " + token.toUtf8();
    return RawClient(m_port).ask(httpRequest(line.toUtf8(), headers, body.is_null() ? QByteArray() : toBytes(body)));
}

int ServedRig::socketCount() const
{
    return call("GET /health").json()["active_connections"].get<int>();
}

QString loopbackLink(int port, const QString& token)
{
    return QString("http://127.0.0.1:%1/%2/").arg(QString::number(port), token);
}

std::unique_ptr<RemoteConnection> connectTo(const QString& link, RemoteOptions options)
{
    options.locate = [link] { return parseLink(link); };
    return std::make_unique<RemoteConnection>(std::move(options));
}

bool reaches(const Connection& connection, ConnectionState state)
{
    return waitUntil([&] { return connection.state() == state; });
}

PendingReply::PendingReply(Connection& connection, const Command& command)
{
    connection.submit(Connection::newCommandId(), command,
                      [reply = m_reply](Result<Json> given) { *reply = std::move(given); });
}

PendingReply::PendingReply(Connection& connection, const Query& query)
{
    connection.fetch(query, [reply = m_reply](Result<Json> given) { *reply = std::move(given); });
}

Result<Json> PendingReply::wait()
{
    if (!waitUntil([this] { return hasCome(); }))
        abortTest("No reply came.");
    return **m_reply;
}

} // namespace belay::test
