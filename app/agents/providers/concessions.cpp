#include "app/agents/providers/concessions.h"

#include "app/agents/providers/context.h"
#include "app/agents/providers/dialect.h"
#include "models/base/digest.h"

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
    : m_noted(notedByLatestReply(request, "concessions")),
      m_configuredTokens(inputTokens(provider)),
      m_tokens(m_configuredTokens),
      m_compromises{.withoutReasoning = member(m_noted, "without_reasoning") == true,
                    .shortCallIds = member(m_noted, "short_call_ids") == true,
                    .standInSignatures = member(m_noted, "stand_in_signatures") == true},
      m_tools(provider.api, member(m_noted, "tools"))
{
    if (countIn(member(m_noted, "configured_tokens")) == m_configuredTokens)
        m_tokens = countIn(member(m_noted, "tokens"), m_tokens);
}

ModelRequest Concessions::appliedTo(ModelRequest request) const
{
    request.compromises = m_compromises;
    m_tools.applyTo(request);
    if (m_compromises.withoutReasoning) {
        for (Message& message : request.messages)
            message.providerData = nullptr;
    }
    return fitted(std::move(request), m_tokens);
}

QString Concessions::concede(const Failure& failure, const ModelRequest& request)
{
    const auto once = [](bool& isConceded, const char* how) { return std::exchange(isConceded, true) ? "" : how; };
    switch (failure.kind) {
    case Failure::Kind::ReasoningRefused:
        return once(m_compromises.withoutReasoning, "Trying again without the model's earlier reasoning.");
    case Failure::Kind::SignatureMissing:
        return once(m_compromises.standInSignatures, "Trying again with the earlier calls marked as another model's.");
    case Failure::Kind::CallIdsRefused:
        return once(m_compromises.shortCallIds, "Trying again with shorter ids for the calls.");
    case Failure::Kind::ToolsRefused:
        return m_tools.concede(failure, request);
    case Failure::Kind::ContextTooLong:
        return shrink(request) ? "Trying again with less of the conversation." : "";
    default:
        return {};
    }
}

bool Concessions::shrink(const ModelRequest& request)
{
    const qint64 refused = estimatedTokens(appliedTo(request));
    for (m_tokens = std::min(m_tokens, refused) * 2 / 3; m_tokens > 0; m_tokens /= 2) {
        if (estimatedTokens(appliedTo(request)) < refused * 9 / 10)
            return true;
    }
    return false;
}

void Concessions::noteIn(ModelReply& reply, const ModelRequest& request, bool lostMessages) const
{
    Json noted = Json::object();
    const auto note = [&noted](const char* key, bool holds) {
        if (holds)
            noted[key] = true;
    };
    const bool wasTold = member(m_noted, "operator_was_told") == true;
    const bool tellsOperator = lostMessages && !wasTold && reply.notice.isEmpty();
    if (tellsOperator) {
        reply.notice = "The conversation has outgrown the model's context, so the model no longer sees its oldest "
                       "part. If this model can take more, set the provider's context_tokens in belay.json.";
    }
    if (const QString report = m_tools.report(request); !report.isEmpty()) {
        noted["tools_reported"] = digestOf(report.toUtf8());
        if (noted["tools_reported"] != member(m_noted, "tools_reported"))
            reply.notice = (reply.notice + ' ' + report).trimmed();
    }
    note("operator_was_told", wasTold || tellsOperator);
    note("without_reasoning", m_compromises.withoutReasoning);
    note("short_call_ids", m_compromises.shortCallIds);
    note("stand_in_signatures", m_compromises.standInSignatures);
    if (Json tools = m_tools.state(); !tools.is_null())
        noted["tools"] = std::move(tools);
    if (m_tokens != m_configuredTokens)
        noted.update({{"configured_tokens", m_configuredTokens}, {"tokens", m_tokens}});
    if (!noted.empty())
        reply.providerData["concessions"] = std::move(noted);
}

} // namespace belay
