#include "app/platform/net/proxy.h"

#include <QHostAddress>
#include <QRegularExpression>

#include <algorithm>

namespace belay {
namespace {

QString inEitherCase(const QProcessEnvironment& environment, const QString& name)
{
    const QString value = environment.value(name).trimmed();
    return value.isEmpty() ? environment.value(name.toUpper()).trimmed() : value;
}

bool exempts(QString entry, const QUrl& url)
{
    static const QRegularExpression wildStart(R"(\A\*?\.)");
    if (entry == "*")
        return true;
    if (const QHostAddress address(url.host()); !address.isNull()) {
        if (entry.contains('/') ? address.isInSubnet(QHostAddress::parseSubnet(entry)) : address == QHostAddress(entry))
            return true;
    }
    const QUrl named("//" + entry.remove(wildStart));
    const int port = url.port(url.scheme() == "https" ? 443 : 80);
    return !named.host().isEmpty() && ('.' + url.host()).endsWith('.' + named.host()) && named.port(port) == port;
}

} // namespace

QNetworkProxy proxyIn(const QProcessEnvironment& environment, const QUrl& url)
{
    static const QRegularExpression separator(R"([,\s]+)");
    const QStringList exempt = inEitherCase(environment, "no_proxy").split(separator, Qt::SkipEmptyParts);
    if (url.host() == "localhost" || QHostAddress(url.host()).isLoopback()
        || std::ranges::any_of(exempt, [&url](const QString& entry) { return exempts(entry, url); }))
        return {QNetworkProxy::NoProxy};

    QString given = inEitherCase(environment, url.scheme() + "_proxy");
    if (given.isEmpty())
        given = inEitherCase(environment, "all_proxy");
    if (given.isEmpty())
        return {QNetworkProxy::DefaultProxy};
    const QUrl proxy(given.contains("://") ? given : "http://" + given);
    return {proxy.scheme().startsWith("socks") ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
            static_cast<quint16>(proxy.port(1080)), proxy.userName(), proxy.password()};
}

bool forwardsRequests(const QNetworkProxy& proxy, const QUrl& url)
{
    return url.scheme() == "http"
        && (proxy.type() == QNetworkProxy::HttpProxy || proxy.type() == QNetworkProxy::HttpCachingProxy);
}

QByteArray loginFor(const QNetworkProxy& proxy)
{
    return "Basic " + (proxy.user() + ':' + proxy.password()).toUtf8().toBase64();
}

} // namespace belay
