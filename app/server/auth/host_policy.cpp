#include "app/server/auth/host_policy.h"

#include "app/platform/remote/engine_address.h"

#include <QHostAddress>

namespace belay {
namespace {

bool isNamed(const QStringList& names, const QString& host)
{
    return names.contains(host) || names.contains("*." + host.section('.', 1));
}

bool isSameSite(const QUrl& origin, const QUrl& host, const QStringList& names)
{
    if (origin.scheme() != "http" && origin.scheme() != "https")
        return false;
    const int usualPort = origin.scheme() == "https" ? 443 : 80;
    if (origin.host() == host.host())
        return origin.port(usualPort) == host.port(usualPort);
    // A proxy may put the server's own address in Host.
    return isLoopbackHost(host.host()) && !isLoopbackHost(origin.host()) && names.contains(origin.host());
}

} // namespace

QUrl urlWithAuthority(const QString& scheme, const QString& authority)
{
    QUrl url;
    url.setScheme(scheme);
    url.setAuthority(authority, QUrl::StrictMode);
    return url.isValid() && !url.host().isEmpty() && !authority.contains('@') ? url : QUrl();
}

Result<> HostPolicy::check(const http::Request& request) const
{
    const QUrl host = urlWithAuthority("http", QString::fromUtf8(request.header("host")));
    if (!host.isValid())
        return Error{ErrorCode::Invalid, "The request needs one valid Host header."};
    if (!isLoopbackHost(host.host()) && !isNamed(names, host.host())
        && !(anyAddress && !QHostAddress(host.host()).isNull())) {
        return Error{ErrorCode::Forbidden,
                     QString("The server does not answer to the Host \"%1\". If that is its name, start it with "
                             "--public-host.")
                         .arg(host.host())};
    }
    if (request.headers.contains("origin")
        && !isSameSite(QUrl(QString::fromUtf8(request.header("origin")), QUrl::StrictMode), host, names))
        return Error{ErrorCode::Forbidden, "The server takes no requests from a page with another Origin."};
    return Done{};
}

} // namespace belay
