#include "app/agents/providers/model_client.h"

#include "app/agents/providers/http_model_call.h"

#include <QHostAddress>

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

ModelCall* failedCall(const Error& error, QObject* parent)
{
    auto* call = new ModelCall(parent);
    QTimer::singleShot(0, call, [call, error] { emit call->finished(error); });
    return call;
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

struct ModelClient::Private
{
    QProcessEnvironment environment;
    NetworkPool network;
};

ModelClient::ModelClient(QProcessEnvironment environment) : m_private(std::make_unique<Private>())
{
    m_private->environment = std::move(environment);
}

ModelClient::~ModelClient() = default;

ModelCall* ModelClient::start(const ProviderConfig& provider, ModelRequest request, QObject* parent)
{
    if (modelName(request).isEmpty()) {
        return failedCall({ErrorCode::Configuration,
                           QString("\"%1\" names no model. Write it as %2/MODEL.").arg(request.model, provider.name)},
                          parent);
    }
    Result<Endpoint> endpoint = endpointOf(provider, m_private->environment);
    if (!endpoint)
        return failedCall(endpoint.error(), parent);
    return new HttpModelCall(m_private->network, provider, *std::move(endpoint), std::move(request), parent);
}

ModelCall* ModelClient::probe(ProviderConfig provider, const QString& model)
{
    provider.retries = 0;
    return start(
        provider,
        {.model = model, .system = "Answer in one word.", .messages = {{.text = "Say OK."}}, .conversation = "check"},
        nullptr);
}

} // namespace belay
