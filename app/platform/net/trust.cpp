#include "app/platform/net/trust.h"

#include <QFile>
#include <QSslCertificate>

namespace belay {

QSslConfiguration tlsFor(const QProcessEnvironment& environment)
{
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    QFile authorities(environment.value("SSL_CERT_FILE"));
    if (!authorities.fileName().isEmpty() && authorities.open(QIODevice::ReadOnly))
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + QSslCertificate::fromDevice(&authorities));
    return tls;
}

} // namespace belay
