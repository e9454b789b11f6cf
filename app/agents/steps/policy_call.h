#pragma once

#include "app/agents/providers/model.h"
#include "app/agents/registry/registry.h"
#include "app/agents/steps/rate_limiter.h"

#include <functional>

namespace belay {

/// A model call under an agent's policy: it waits for the rate limit, and when a model has failed for good, says so
/// through `retrying` and asks the next fallback.
class PolicyCall : public ModelCall
{
    Q_OBJECT

public:
    /// Starts a plain call to the request's model.
    using Starter = std::function<ModelCall*(ModelRequest request, QObject* parent)>;

    PolicyCall(RateLimiter& limiter, QString agent, CallPolicy policy, ModelRequest request, Starter starter,
               QObject* parent);

private:
    void queue();
    void startWhenAllowed();
    void conclude(Result<ModelReply> reply);

    RateLimiter& m_limiter;
    QString m_agent;
    CallPolicy m_policy; ///< Its fallbacks are those not yet tried.
    ModelRequest m_request;
    Starter m_starter;
    std::optional<RateLimiter::Place> m_place;
    QString m_model;
    QStringList m_failedModels;
};

} // namespace belay
