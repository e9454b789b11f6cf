#pragma once

#include <QTcpServer>
#include <QThread>

#include <atomic>

namespace belay::test {

/// A way to PostgreSQL or a pooler: it relays a TCP port to the socket in a folder, and fails on request. It has a
/// thread of its own, since a test that waits looks at its events only every 10 ms.
class DatabaseLine : public QObject
{
    Q_OBJECT

public:
    DatabaseLine(const QHostAddress& address, QString socketFolder);
    ~DatabaseLine() override;

    [[nodiscard]] QString url(const QString& role) const;

    /// While it is stalled nothing passes, and no connection ends.
    void stall(bool stalls);
    /// Breaks every connection, and while it is down each new one.
    void takeDown(bool isDown);
    /// Breaks the next connection on which the server confirms a write to the store, before the client hears that.
    void cutNextCommit(bool cuts) { m_cutsCommit = cuts; }

signals:
    void commitCut();
    void resumed();

private:
    void accept();

    QString m_socketFolder;
    QThread m_thread;
    QTcpServer* m_server = new QTcpServer; ///< Lives on the thread.
    QString m_authority;
    std::atomic<bool> m_isStalled = false;
    std::atomic<bool> m_isDown = false;
    std::atomic<bool> m_cutsCommit = false;
};

} // namespace belay::test
