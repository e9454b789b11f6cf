#pragma once

#include "app/agents/providers/model.h"

#include <QProcessEnvironment>

#include <memory>

namespace belay {

/// Talks to model services. Each agent thread has its own, which must outlive its calls.
class ModelClient
{
public:
    /// Keys are read from `environment`.
    explicit ModelClient(QProcessEnvironment environment);
    ~ModelClient();

    /// Fits the conversation into the model's context and streams the reply.
    ModelCall* start(const ProviderConfig& provider, ModelRequest request, QObject* parent);
    /// One request of a few tokens, without retries, to see whether the model answers.
    ModelCall* probe(ProviderConfig provider, const QString& model);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace belay
