#pragma once

#include "app/platform/http/web_socket.h"

#include <memory>

namespace belay::wire {

/// Carries messages of any size over a WebSocket, as binary parts that each stay well below its limit. A part's
/// first byte is `+` if more follow, and `.` if it is the last.
class Channel : public QObject
{
    Q_OBJECT

public:
    Channel(std::unique_ptr<http::WebSocket> socket, qsizetype maxIncomingBytes);

    void send(const QByteArray& message);
    [[nodiscard]] http::WebSocket& socket() const { return *m_socket; }

signals:
    void received(const QByteArray& message);

private:
    void collect(const QByteArray& part);

    std::unique_ptr<http::WebSocket> m_socket;
    qsizetype m_maxIncomingBytes;
    QByteArray m_incoming;
};

} // namespace belay::wire
