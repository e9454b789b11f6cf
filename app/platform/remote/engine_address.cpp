#include "app/platform/remote/engine_address.h"
#include "models/base/web_url.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace belay {
namespace {

Error badLink(const QString& fault)
{
    return {
        ErrorCode::Configuration,
        QString("The link %1. Use the one that \"belay serve\" prints, such as https://HOST:8008/TOKEN/.").arg(fault)};
}

} // namespace

Result<EngineAddress> parseLink(const QString& link)
{
    const QUrl url(link.trimmed());
    if (!isWebUrl(url))
        return badLink("is not an http:// or https:// address");
    if (!url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment())
        return badLink("has more in it than an address and a token");
    QStringList segments = url.path(QUrl::FullyEncoded).split('/', Qt::SkipEmptyParts);
    if (segments.isEmpty())
        return badLink("has no token");

    const QString token = QUrl::fromPercentEncoding(segments.takeLast().toLatin1());
    if (std::ranges::any_of(token, [](QChar character) { return character.category() == QChar::Other_Control; }))
        return badLink("has a control character in its token");
    QUrl base = url;
    base.setPath('/' + (segments << QString()).join('/'), QUrl::StrictMode);
    QUrl withPort = url;
    withPort.setPort(url.port(url.scheme() == "https" ? 443 : 80));
    return EngineAddress{base, token, withPort.authority()};
}

QStringList splitLinks(const QString& links)
{
    static const QRegularExpression separator(R"((?<![,\s])[,\s]++(?=https?://))");
    return links.trimmed().split(separator);
}

QString linkTo(const QUrl& base, const QString& token)
{
    return base.toString(QUrl::FullyEncoded) + QString::fromLatin1(QUrl::toPercentEncoding(token)) + '/';
}

bool isLoopbackHost(const QString& host)
{
    return host == "localhost" || QHostAddress(host).isLoopback();
}

bool isSafeForSecrets(const QUrl& url)
{
    return url.isValid() && !url.host().isEmpty()
        && (url.scheme() == "https" || (url.scheme() == "http" && isLoopbackHost(url.host())));
}

} // namespace belay
