#include "tests/support/serving/cutting_proxy.h"

#include "tests/support/testing.h"

#include <QTcpSocket>

namespace belay::test {

CuttingProxy::CuttingProxy(int target) : m_target(target)
{
    if (!m_server.listen(QHostAddress::LocalHost))
        abortTest(m_server.errorString());
    connect(&m_server, &QTcpServer::newConnection, this, &CuttingProxy::accept);
}

void CuttingProxy::accept()
{
    QTcpSocket* client = m_server.nextPendingConnection();
    if (m_isCut)
        return client->abort();
    ++m_connections;
    Line& line = m_lines.emplace_back(Line{client, new QTcpSocket(client)});
    line.server->setReadBufferSize(65'536);
    for (QTcpSocket* socket : {line.client, line.server})
        connect(socket, &QTcpSocket::readyRead, this, [&line] { relay(line); });
    connect(line.client, &QTcpSocket::disconnected, this, [&line] {
        if (!line.keepsServer && !line.holdsRequests)
            line.server->disconnectFromHost();
    });
    connect(line.server, &QTcpSocket::errorOccurred, this, [&line] {
        if (!line.holdsReplies)
            line.client->disconnectFromHost();
    });
    line.server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_target));
}

void CuttingProxy::relay(Line& line)
{
    if (line.client->isOpen())
        line.requests += line.client->readAll();
    if (!line.holdsRequests && line.server->state() != QAbstractSocket::UnconnectedState)
        line.server->write(std::exchange(line.requests, {}));
    if (!line.holdsReplies && line.server->isOpen() && line.client->state() == QAbstractSocket::ConnectedState)
        line.client->write(line.server->readAll());
}

void CuttingProxy::holdRequests()
{
    for (Line& line : m_lines)
        line.holdsRequests = true;
}

void CuttingProxy::holdReplies()
{
    for (Line& line : m_lines)
        line.holdsReplies = true;
}

qint64 CuttingProxy::heldRequestBytes() const
{
    qint64 bytes = 0;
    for (const Line& line : m_lines)
        bytes += line.requests.size();
    return bytes;
}

void CuttingProxy::releaseRequests()
{
    for (Line& line : m_lines) {
        line.holdsRequests = false;
        relay(line);
        line.server->flush();
    }
}

void CuttingProxy::cut()
{
    m_isCut = true;
    for (Line& line : m_lines) {
        line.client->abort();
        line.server->abort();
    }
}

void CuttingProxy::cutClients()
{
    for (Line& line : m_lines) {
        line.keepsServer = true;
        line.client->abort();
    }
}

} // namespace belay::test
