#include "tests/crash/servers/database_line.h"

#include "tests/support/testing.h"

#include <QLocalSocket>
#include <QTcpSocket>

namespace belay::test {

DatabaseLine::DatabaseLine(const QHostAddress& address, QString socketFolder) : m_socketFolder(std::move(socketFolder))
{
    if (!m_server.listen(address))
        abortTest(m_server.errorString());
    connect(&m_server, &QTcpServer::newConnection, this, &DatabaseLine::accept);
}

DatabaseLine::~DatabaseLine()
{
    takeDown(true);
}

QString DatabaseLine::url(const QString& role) const
{
    return QString("postgresql://%1@%2:%3/shop?sslmode=disable")
        .arg(role, m_server.serverAddress().toString(), QString::number(m_server.serverPort()));
}

void DatabaseLine::stall(bool stalls)
{
    m_isStalled = stalls;
    emit resumed();
}

void DatabaseLine::takeDown(bool isDown)
{
    m_isDown = isDown;
    if (isDown)
        qDeleteAll(m_server.findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly));
}

void DatabaseLine::accept()
{
    while (QTcpSocket* client = m_server.nextPendingConnection()) {
        if (m_isDown) {
            client->deleteLater();
            continue;
        }
        client->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        auto* database = new QLocalSocket(client);
        database->connectToServer(m_socketFolder + "/.s.PGSQL.5432");
        const auto pass = [this, client, database, writesStore = std::make_shared<bool>()] {
            if (m_isStalled)
                return;
            const QByteArray request = client->bytesAvailable() > 0 ? client->readAll() : QByteArray();
            const QByteArray reply = database->bytesAvailable() > 0 ? database->readAll() : QByteArray();
            *writesStore = *writesStore || request.contains("FOR KEY SHARE");
            if (m_cutsCommit && *writesStore && reply.contains("COMMIT")) {
                client->abort();
                emit commitCut();
            }
            const bool isOpen =
                client->state() == QAbstractSocket::ConnectedState && database->state() == QLocalSocket::ConnectedState;
            if (database->state() == QLocalSocket::ConnectedState && database->write(request) > 0)
                database->flush();
            if (client->state() == QAbstractSocket::ConnectedState && client->write(reply) > 0)
                client->flush();
            if (!isOpen)
                client->deleteLater();
        };
        connect(client, &QTcpSocket::readyRead, database, pass);
        connect(database, &QLocalSocket::readyRead, database, pass);
        connect(client, &QTcpSocket::disconnected, database, pass, Qt::QueuedConnection);
        connect(database, &QLocalSocket::disconnected, database, pass, Qt::QueuedConnection);
        connect(this, &DatabaseLine::resumed, database, pass);
    }
}

} // namespace belay::test
