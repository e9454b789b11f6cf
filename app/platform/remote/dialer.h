#pragma once

#include "app/platform/remote/engine_address.h"

#include <QNetworkRequest>
#include <QObject>
#include <QSslCertificate>

#include <functional>

class QNetworkReply;
class QWebSocket;

namespace belay::wire {

/// Reads the certificates of a private authority from a PEM file.
Result<QList<QSslCertificate>> loadAuthorities(const QString& path);

/// One attempt to open a WebSocket to an engine. Deleting it calls the attempt off.
class Dialer : public QObject
{
    Q_OBJECT

public:
    /// Whoever gets the socket must give it another parent.
    using Outcome = std::function<void(Result<QWebSocket*>)>;

    /// `authorities` are trusted as well as the system's.
    Dialer(EngineAddress address, const QList<QSslCertificate>& authorities, Outcome done);

private:
    void askWhy();
    [[nodiscard]] Error explain(QNetworkReply& reply) const;
    [[nodiscard]] Error unreachable(const QString& reason) const;
    void finish(const Result<QWebSocket*>& outcome);

    EngineAddress m_address;
    Outcome m_done;
    QNetworkRequest m_request;
    QWebSocket* m_socket;
};

} // namespace belay::wire
