#include "app/agents/providers/endpoint.h"

#include <QHostAddress>
#include <QUrlQuery>

#include <algorithm>

namespace belay {
namespace {

constexpr auto anthropicVersion = "2026-10-21";

QString resourceOf(ModelApi api)
{
    if (api == ModelApi::Anthropic)
        return "/messages";
    return api == ModelApi::OpenAiChat ? "/chat/completions" : "/responses";
}

QUrl withScheme(const QString& typed)
{
    if (typed.contains("://"))
        return {typed};
    // A guess must not send a key across the network in the clear.
    const QString host = QUrl("//" + typed).host();
    return {(host == "localhost" || QHostAddress(host).isLoopback() ? "http://" : "https://") + typed};
}

Result<QString> keyOf(const ProviderConfig& provider, const QProcessEnvironment& environment)
{
    if (provider.apiKeyEnv.isEmpty())
        return QString();
    const QString key = environment.value(provider.apiKeyEnv, provider.keptKey).trimmed();
    if (key.isEmpty()) {
        return Error{ErrorCode::Configuration,
                     QString("The provider \"%1\" needs a key. Put it in the environment variable %2 and start Belay "
                             "again.")
                         .arg(provider.name, provider.apiKeyEnv)};
    }
    if (std::any_of(key.begin(), key.end(), [](QChar letter) { return letter < u' ' || letter > u'~'; })) {
        return Error{ErrorCode::Configuration,
                     QString("The key in %1 holds a line break or another character that no key has. Copy it again.")
                         .arg(provider.apiKeyEnv)};
    }
    return key;
}

/// Starring out a value such as "eu" would only garble messages.
QStringList secretsInHeaders(const ProviderConfig& provider)
{
    static const QRegularExpression secretName("key|token|auth|secret|cookie|password");
    QStringList secrets;
    for (const auto& [name, value] : provider.headers) {
        const QString text = QString::fromLatin1(value);
        if (text.size() >= 8 || QString::fromLatin1(name).contains(secretName))
            secrets << text << text.section(' ', -1);
    }
    return secrets;
}

QStringList secretsIn(const QUrl& url, QStringList plain)
{
    plain << url.userName() << url.password();
    for (const auto& item : QUrlQuery(url).queryItems(QUrl::FullyDecoded))
        plain << item.second;
    QStringList secrets;
    for (const QString& secret : plain)
        secrets << secret << QString::fromLatin1(QUrl::toPercentEncoding(secret));
    secrets.removeAll(QString());
    secrets.removeDuplicates();
    std::sort(secrets.begin(), secrets.end(),
              [](const QString& left, const QString& right) { return left.size() > right.size(); });
    return secrets;
}

} // namespace

QString Endpoint::redacted(QString text) const
{
    for (const QString& secret : secrets)
        text.replace(secret, "***");
    return text;
}

QUrl requestUrl(const ProviderConfig& provider)
{
    QUrl url = withScheme(provider.baseUrl.trimmed());
    if (!url.isValid())
        return {}; // Setting the path would clear the error, and leave the URL without its faulty part.
    const QString resource = resourceOf(provider.api);
    QString path = url.path(QUrl::FullyEncoded);
    while (path.endsWith('/'))
        path.chop(1);
    if (!path.endsWith(resource)) {
        // Anthropic's base URLs leave the version out by custom; the others include it, and it is not always "v1".
        if (provider.api == ModelApi::Anthropic ? !path.endsWith("/v1") : path.isEmpty())
            path += "/v1";
        path += resource;
    }
    url.setPath(path, QUrl::TolerantMode);
    return url;
}

Result<Endpoint> endpointOf(const ProviderConfig& provider, const QProcessEnvironment& environment)
{
    const QUrl url = requestUrl(provider);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https")) {
        return Error{ErrorCode::Configuration,
                     QString("The base URL of the provider \"%1\" is not an http or https address. Give one such as "
                             "http://127.0.0.1:8080/v1.")
                         .arg(provider.name)};
    }
    const Result<QString> key = keyOf(provider, environment);
    if (!key)
        return key.error();

    QNetworkRequest request(url.adjusted(QUrl::RemoveUserInfo));
    request.setRawHeader("Content-Type", "application/json");
    request.setRawHeader("Accept", "text/event-stream, application/json");
    request.setRawHeader("User-Agent", "Belay");
    // Compression makes some proxies hold a stream back until their buffer is full.
    request.setRawHeader("Accept-Encoding", "identity");

    const QByteArray login =
        url.userInfo().isEmpty() ? "" : (url.userName() + ':' + url.password()).toUtf8().toBase64();
    if (!login.isEmpty())
        request.setRawHeader("Authorization", "Basic " + login);
    if (provider.api == ModelApi::Anthropic) {
        request.setRawHeader("anthropic-version", anthropicVersion);
        if (!key->isEmpty())
            request.setRawHeader("x-api-key", key->toLatin1());
    } else if (!key->isEmpty()) {
        request.setRawHeader("Authorization", "Bearer " + key->toLatin1());
    }
    for (const auto& [name, value] : provider.headers)
        request.setRawHeader(name, value);
    return Endpoint{request, url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment),
                    secretsIn(url, secretsInHeaders(provider) << *key << QString::fromLatin1(login))};
}

} // namespace belay
