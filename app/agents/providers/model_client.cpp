#include "app/agents/providers/model_client.h"

#include "app/agents/providers/http_model_call.h"

namespace belay {
namespace {

ModelCall* failedCall(const Error& error, QObject* parent)
{
    auto* call = new ModelCall(parent);
    QTimer::singleShot(0, call, [call, error] { emit call->finished(error); });
    return call;
}

} // namespace

struct ModelClient::Private
{
    QProcessEnvironment environment;
    SocketPool sockets{environment};
};

ModelClient::ModelClient(const QProcessEnvironment& environment) : m_private(new Private{environment}) { }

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
    return new HttpModelCall(m_private->sockets, provider, *std::move(endpoint), std::move(request), parent);
}

ModelCall* ModelClient::probe(ProviderConfig provider, const QString& model, const QList<ToolSpec>& tools)
{
    provider.retries = 0;
    return start(provider,
                 {.model = model,
                  .system = "Answer in one word, and call no tool.",
                  .tools = tools,
                  .messages = {{.text = "Say OK."}},
                  .conversation = "check"},
                 nullptr);
}

} // namespace belay
