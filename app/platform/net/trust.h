#pragma once

#include <QProcessEnvironment>
#include <QSslConfiguration>

namespace belay {

/// TLS that trusts the authorities in `SSL_CERT_FILE` besides the system's. It reads them all, so keep the result.
QSslConfiguration tlsFor(const QProcessEnvironment& environment);

} // namespace belay
