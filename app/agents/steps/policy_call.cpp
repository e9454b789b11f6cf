#include "app/agents/steps/policy_call.h"

#include <QTimer>

namespace belay {

PolicyCall::PolicyCall(RateLimiter& limiter, QString agent, CallPolicy policy, ModelRequest request, Starter starter,
                       QObject* parent)
    : ModelCall(parent),
      m_limiter(limiter),
      m_agent(std::move(agent)),
      m_policy(std::move(policy)),
      m_request(std::move(request)),
      m_starter(std::move(starter)),
      m_model(m_request.model)
{
    m_policy.fallbackModels.removeDuplicates();
    m_policy.fallbackModels.removeAll(m_model);
    queue();
}

void PolicyCall::queue()
{
    if (m_policy.requestsPerMinute)
        m_place.emplace(m_limiter, m_agent, *m_policy.requestsPerMinute);
    startWhenAllowed();
}

void PolicyCall::startWhenAllowed()
{
    if (const auto wait = m_place ? m_place->tryToStart(RateLimiter::Clock::now()) : std::nullopt)
        return QTimer::singleShot(*wait, Qt::PreciseTimer, this, &PolicyCall::startWhenAllowed);
    m_place.reset();

    ModelRequest request = m_policy.fallbackModels.isEmpty() ? std::exchange(m_request, {}) : m_request;
    request.model = m_model;
    const ModelCall* call = m_starter(std::move(request), this);
    connect(call, &ModelCall::textArrived, this, &ModelCall::textArrived);
    connect(call, &ModelCall::retrying, this, &ModelCall::retrying);
    connect(call, &ModelCall::finished, this, &PolicyCall::conclude);
}

void PolicyCall::conclude(Result<ModelReply> reply)
{
    if (!reply && !m_policy.fallbackModels.isEmpty()) {
        m_failedModels << std::exchange(m_model, m_policy.fallbackModels.takeFirst());
        emit retrying(
            QString("%1 Falling back from %2 to %3.").arg(reply.error().message, m_failedModels.back(), m_model));
        return queue();
    }
    if (!m_failedModels.isEmpty() && reply) {
        reply->fallbackModel = m_model;
    } else if (!m_failedModels.isEmpty()) {
        reply = Error{reply.error().code,
                      QString("%1 Before %2, these failed too: %3.")
                          .arg(reply.error().message, m_model, m_failedModels.join(", "))};
    }
    emit finished(reply);
}

} // namespace belay
