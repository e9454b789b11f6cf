#pragma once

#include <QByteArray>

class QSslSocket;

namespace belay::http {

/// Prepares either end for TLS in which both prove that they know `key`, and so need no certificate.
void useSharedKey(QSslSocket& socket, const QByteArray& key);

/// Without a certificate to check, a handshake of any other kind would prove nothing.
bool usesSharedKey(const QSslSocket& socket);

} // namespace belay::http
