#include "app/agents/providers/concessions.h"

#include "app/agents/providers/context.h"
#include "app/agents/providers/dialect.h"

#include <algorithm>

namespace belay {
namespace {

/// The window less what the reply needs.
qint64 inputTokens(const ProviderConfig& provider)
{
    const int window = contextWindow(provider);
    return window - std::min(provider.maxOutputTokens.value_or(std::min(window / 4, 32'000)), window / 2);
}

} // namespace

Concessions::Concessions(const ProviderConfig& provider, const ModelRequest& request)
    : m_configuredTokens(inputTokens(provider)), m_tokens(m_configuredTokens)
{
    const auto latest = std::find_if(request.messages.rbegin(), request.messages.rend(),
                                     [](const Message& message) { return message.role == MessageRole::Assistant; });
    if (latest == request.messages.rend() || latest->model != request.model)
        return;
    const Json& noted = member(latest->providerData, "concessions");
    if (countIn(member(noted, "configured_tokens")) == m_configuredTokens)
        m_tokens = countIn(member(noted, "tokens"), m_tokens);
    m_withoutReasoning = member(noted, "without_reasoning") == true;
    m_operatorWasTold = member(noted, "operator_was_told") == true;
}

ModelRequest Concessions::appliedTo(ModelRequest request) const
{
    if (m_withoutReasoning) {
        for (Message& message : request.messages)
            message.providerData = nullptr;
    }
    return fitted(std::move(request), m_tokens);
}

bool Concessions::concede(Failure::Kind failure, const ModelRequest& request)
{
    if (failure == Failure::Kind::ReasoningRefused)
        return !std::exchange(m_withoutReasoning, true);
    if (failure != Failure::Kind::ContextTooLong)
        return false;
    const qint64 refused = estimatedTokens(appliedTo(request));
    for (m_tokens = std::min(m_tokens, refused) * 2 / 3; m_tokens > 0; m_tokens /= 2) {
        if (estimatedTokens(appliedTo(request)) < refused * 9 / 10)
            return true;
    }
    return false;
}

void Concessions::noteIn(ModelReply& reply, bool lostMessages) const
{
    const bool tellsOperator = lostMessages && !m_operatorWasTold && reply.notice.isEmpty();
    if (tellsOperator) {
        reply.notice = "The conversation has outgrown the model's context, so the model no longer sees its oldest "
                       "part. If this model can take more, set the provider's context_tokens in belay.json.";
    }
    if (m_tokens != m_configuredTokens || m_withoutReasoning || lostMessages) {
        reply.providerData["concessions"] = {{"configured_tokens", m_configuredTokens},
                                             {"tokens", m_tokens},
                                             {"without_reasoning", m_withoutReasoning},
                                             {"operator_was_told", m_operatorWasTold || tellsOperator}};
    }
}

} // namespace belay
