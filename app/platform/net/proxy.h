#pragma once

#include <QNetworkProxy>
#include <QProcessEnvironment>
#include <QUrl>

namespace belay {

/// The proxy that `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy` name for the URL, as curl reads them.
/// `DefaultProxy` if they say nothing, which leaves it to the system's settings.
QNetworkProxy proxyIn(const QProcessEnvironment& environment, const QUrl& url);

/// Whether the proxy is sent the request itself, and not asked for a tunnel.
bool forwardsRequests(const QNetworkProxy& proxy, const QUrl& url);
/// The value of `Proxy-Authorization`.
QByteArray loginFor(const QNetworkProxy& proxy);

} // namespace belay
