#include "app/platform/http/shared_key.h"

#include <QSslCipher>
#include <QSslConfiguration>
#include <QSslPreSharedKeyAuthenticator>
#include <QSslSocket>

namespace belay::http {
namespace {

constexpr auto sharedKeyCipher = "ECDHE-PSK-CHACHA20-POLY1305";

} // namespace

void useSharedKey(QSslSocket& socket, const QByteArray& key)
{
    // It starts from nothing, since each handshake would otherwise load the system's authorities.
    QSslConfiguration tls;
    tls.setProtocol(QSsl::TlsV1_2);
    tls.setCiphers(sharedKeyCipher);
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    tls.setCaCertificates({});
    socket.setSslConfiguration(tls);
    QObject::connect(&socket, &QSslSocket::preSharedKeyAuthenticationRequired, &socket,
                     [key](QSslPreSharedKeyAuthenticator* authenticator) {
                         authenticator->setIdentity("belay");
                         authenticator->setPreSharedKey(key);
                     });
}

bool usesSharedKey(const QSslSocket& socket)
{
    return socket.sessionCipher().name() == sharedKeyCipher;
}

} // namespace belay::http
