#include "tests/crash/servers/database_line.h"

#include "tests/support/testing.h"

#include <QLocalSocket>
#include <QTcpSocket>

namespace belay::test {

DatabaseLine::DatabaseLine(const QHostAddress& address, QString socketFolder) : m_socketFolder(std::move(socketFolder))
{
    if (!m_server->listen(address))
        abortTest(m_server->errorString());
    m_authority = QString("%1:%2").arg(address.toString()).arg(m_server->serverPort());
    m_server->moveToThread(&m_thread);
    connect(m_server, &QTcpServer::newConnection, m_server, [this] { accept(); });
    connect(&m_thread, &QThread::finished, m_server, &QObject::deleteLater);
    m_thread.start();
}

DatabaseLine::~DatabaseLine()
{
    m_thread.quit();
    m_thread.wait();
}

QString DatabaseLine::url(const QString& role) const
{
    return QString("postgresql://%1@%2/shop?sslmode=disable").arg(role, m_authority);
}

void DatabaseLine::stall(bool stalls)
{
    m_isStalled = stalls;
    emit resumed();
}

void DatabaseLine::takeDown(bool isDown)
{
    m_isDown = isDown;
    const auto cut = [this] { qDeleteAll(m_server->findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly)); };
    if (isDown)
        QMetaObject::invokeMethod(m_server, cut, Qt::BlockingQueuedConnection);
}

void DatabaseLine::accept()
{
    while (QTcpSocket* client = m_server->nextPendingConnection()) {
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
            if (*writesStore && reply.contains("COMMIT") && m_cutsCommit.exchange(false)) {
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
