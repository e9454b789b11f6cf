#pragma once

#include "app/platform/net/response_parser.h"
#include "app/platform/net/socket_pool.h"

#include <QAbstractSocket>
#include <QNetworkRequest>

namespace belay {

/// A POST whose response is read as it comes, for callers that send many. It costs a fraction of a QNetworkReply, which
/// crosses threads. The body is sent at most once, and no redirect is followed. Deleting it hangs up, unless the
/// response is whole.
class StreamedPost : public QObject
{
    Q_OBJECT

public:
    struct Breakdown
    {
        QAbstractSocket::SocketError error = QAbstractSocket::UnknownSocketError;
        QString detail;
    };

    /// Only the URL and the raw headers of `request` count. The pool must outlive it.
    StreamedPost(SocketPool& pool, const QNetworkRequest& request, const QByteArray& body);
    ~StreamedPost() override;

    ResponseParser& response() { return m_response; }
    [[nodiscard]] bool isFinished() const { return m_breakdown || m_response.isDone(); }
    /// Why the connection ended. That is also how some responses end.
    [[nodiscard]] const std::optional<Breakdown>& breakdown() const { return m_breakdown; }

signals:
    /// Bytes have come, or it has finished. Never before the event loop runs again; the receiver may delete it.
    void advanced();

private:
    void watch(QTcpSocket* socket);
    void send();
    void receive(const std::optional<Breakdown>& breakdown);

    SocketPool& m_pool;
    QUrl m_url;
    QByteArray m_unsent;
    QTcpSocket* m_socket = nullptr;
    ResponseParser m_response;
    std::optional<Breakdown> m_breakdown;
};

} // namespace belay
