#pragma once

#include "app/server/cluster/introduction.h"
#include "app/server/cluster/standing.h"

#include <QSslSocket>
#include <QTimer>

namespace belay {

/// Passes one client's connection on to the leader, byte for byte, so that streams and WebSockets need nothing of their
/// own. A request waits while there is no leader. If the leader goes before it has answered, a GET is sent to the next
/// and any other request is answered with 503. It deletes itself when the connection ends.
class Relay : public QObject
{
    Q_OBJECT

public:
    /// Takes ownership of `client`, whose first request is unread.
    Relay(QTcpSocket* client, Introduction introduction, Standing standing, QObject* parent);
    ~Relay() override;

    void follow(const Standing& standing);
    /// Ends the connection once the request under way has its reply.
    void finish();

private:
    void awaitLeader();
    void dial();
    void introduce();
    void hangUp();
    void loseLeader();
    void pump();
    void passReply(const QByteArray& bytes);
    [[nodiscard]] bool owesReply() const;
    void refuse(const Error& error);
    void close();

    QTcpSocket* m_client;
    Introduction m_introduction;
    Standing m_standing;
    QSslSocket* m_leader = nullptr;
    bool m_isIntroduced = false;
    QTimer m_deadline; ///< For a leader to be found, or for the client to take the last bytes.
    QTimer m_redial;

    QByteArray m_request; ///< The start of one that was passed on, until its reply begins.
    int m_repeats = 0;
    qint64 m_replyLeft = 0;  ///< Bytes of the reply under way.
    bool m_isOpaque = false; ///< It can no longer tell where a reply ends.
    bool m_isFinishing = false;
    bool m_isClosing = false;
};

} // namespace belay
