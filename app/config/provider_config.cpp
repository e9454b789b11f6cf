#include "app/config/provider_config.h"

#include <QHostAddress>
#include <QUrl>

namespace belay {
namespace {

QString variableOr(const QProcessEnvironment& environment, const QString& name, const QString& fallback)
{
    const QString value = environment.value(name).trimmed();
    return value.isEmpty() ? fallback : value;
}

/// `OLLAMA_HOST` also tells the server where to listen, so it may lack the scheme, the host or the port.
QString ollamaUrl(const QString& host)
{
    if (!host.startsWith('[') && QHostAddress(host).protocol() == QAbstractSocket::IPv6Protocol)
        return ollamaUrl('[' + host + ']');
    const bool hasScheme = host.contains("://");
    QUrl url(hasScheme ? host : (host.startsWith(':') ? "http://127.0.0.1" : "http://") + host);
    if (!url.isValid())
        return host;
    if (!hasScheme && url.port() < 0)
        url.setPort(11434);
    if (url.host() == "0.0.0.0" || url.host() == "::")
        url.setHost("127.0.0.1");
    QString path = url.path();
    if (path.endsWith('/'))
        path.chop(1);
    url.setPath(path.endsWith("/v1") ? path : path + "/v1");
    return url.toString(QUrl::FullyEncoded);
}

} // namespace

std::vector<ProviderConfig> builtInProviders(const QProcessEnvironment& environment)
{
    const int ollamaContext = environment.value("OLLAMA_CONTEXT_LENGTH").toInt();
    return {{.name = "anthropic",
             .api = ModelApi::Anthropic,
             .baseUrl = variableOr(environment, "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
             .apiKeyEnv = "ANTHROPIC_API_KEY"},
            {.name = "openai",
             .api = ModelApi::OpenAiResponses,
             .baseUrl = variableOr(environment, "OPENAI_BASE_URL", "https://api.openai.com/v1"),
             .apiKeyEnv = "OPENAI_API_KEY"},
            {.name = "ollama",
             .api = ModelApi::OpenAiChat,
             .baseUrl = ollamaUrl(variableOr(environment, "OLLAMA_HOST", "127.0.0.1")),
             .contextTokens = ollamaContext > 0 ? std::optional(ollamaContext) : std::nullopt}};
}

} // namespace belay
