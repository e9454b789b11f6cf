#pragma once

#include "app/agents/providers/model.h"

#include <QProcessEnvironment>

#include <memory>

namespace belay {

/// Talks to model services. Each agent thread has its own, which must outlive its calls.
class ModelClient
{
public:
    /// Keys, proxies and `SSL_CERT_FILE` are read from `environment`.
    explicit ModelClient(const QProcessEnvironment& environment);
    ~ModelClient();

    /// Fits the conversation into the model's context and streams the reply.
    ModelCall* start(const ProviderConfig& provider, ModelRequest request, QObject* parent);
    /// One short request, without retries, to see whether the model answers when it is offered these tools.
    ModelCall* probe(ProviderConfig provider, const QString& model, const QList<ToolSpec>& tools = {});

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace belay
