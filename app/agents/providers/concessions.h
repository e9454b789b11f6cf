#pragma once

#include "app/agents/providers/tool_choice.h"

namespace belay {

/// What a conversation has given up because its provider refused a request: some of the context, the replay of
/// reasoning, or the usual form of its calls and tools. Each reply notes it, so that later requests are not refused
/// again, even after a restart.
class Concessions
{
public:
    /// Takes over those of the latest reply, unless the model or its configured window has changed since.
    Concessions(const ProviderConfig& provider, const ModelRequest& request);

    /// The request as it should be sent.
    [[nodiscard]] ModelRequest appliedTo(ModelRequest request) const;

    /// Gives up more in answer to `failure`, and says what. Empty if that would not help, or nothing is left to give.
    QString concede(const Failure& failure, const ModelRequest& request);

    /// Also tells the operator, once, when the model has begun to lose the start of the conversation, and which tools
    /// are repaired or left out.
    void noteIn(ModelReply& reply, const ModelRequest& request, bool lostMessages) const;

private:
    bool shrink(const ModelRequest& request);

    Json m_noted; ///< By the latest reply.
    qint64 m_configuredTokens;
    qint64 m_tokens;
    Compromises m_compromises;
    ToolChoice m_tools;
};

} // namespace belay
