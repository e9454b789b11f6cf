#pragma once

#include <QTcpServer>

#include <list>

namespace belay::test {

/// Relays a port on loopback, and fails in the ways that networks do.
class CuttingProxy : public QObject
{
public:
    explicit CuttingProxy(int target);
    ~CuttingProxy() override { cut(); }

    [[nodiscard]] int port() const { return m_server.serverPort(); }
    /// How many connections it has relayed.
    [[nodiscard]] int connections() const { return m_connections; }

    // These two hold back one direction of the connections that are open now.
    void holdRequests();
    void holdReplies();
    /// The bytes from clients that are held back.
    [[nodiscard]] qint64 heldRequestBytes() const;
    void releaseRequests();

    /// Breaks every connection, and each new one until `restore`.
    void cut();
    /// Breaks only the clients' halves, so that the server notices nothing.
    void cutClients();
    void restore() { m_isCut = false; }

private:
    struct Line
    {
        QTcpSocket* client;
        QTcpSocket* server;
        bool holdsRequests = false;
        bool holdsReplies = false;
        bool keepsServer = false;
        QByteArray requests;
    };

    void accept();
    static void relay(Line& line);

    std::list<Line> m_lines;
    QTcpServer m_server;
    int m_target;
    int m_connections = 0;
    bool m_isCut = false;
};

} // namespace belay::test
