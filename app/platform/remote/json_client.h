#pragma once

#include "app/platform/net/network_pool.h"
#include "models/base/json.h"

#include <QObject>
#include <QSslCertificate>

#include <functional>

namespace belay {

struct JsonRequest
{
    QUrl url;
    QByteArray authorization;
    QByteArray contentType; ///< With one it is a POST.
    QByteArray body;
};

struct JsonReply
{
    int status = 0;
    Json body; ///< Null if it was not JSON.
};

/// Small requests that must be answered soon. It follows no redirect and keeps no cookie.
class JsonClient
{
public:
    using Handler = std::function<void(const Result<JsonReply>&)>;

    /// Fails only if no whole reply came. The request is given up once `context` is gone, which must be before the
    /// client is.
    void send(const JsonRequest& request, QObject* context, const Handler& done);

private:
    NetworkPool m_network;
};

/// The private authorities of `SSL_CERT_FILE`; none if that is not set.
Result<QList<QSslCertificate>> privateAuthorities();

} // namespace belay
