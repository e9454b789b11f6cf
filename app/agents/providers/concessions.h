#pragma once

#include "app/agents/providers/failure.h"
#include "app/agents/providers/model.h"

namespace belay {

/// What a conversation has given up because its provider refused a request: some of the context, or the replay of
/// reasoning. Each reply notes it, so that later requests are not refused again, even after a restart.
class Concessions
{
public:
    /// Takes over those of the latest reply, unless the model or its configured window has changed since.
    Concessions(const ProviderConfig& provider, const ModelRequest& request);

    /// The request as it should be sent.
    [[nodiscard]] ModelRequest appliedTo(ModelRequest request) const;

    /// Gives up more in answer to `failure`. False if that would not help, or there is nothing left to give.
    bool concede(Failure::Kind failure, const ModelRequest& request);

    /// Also tells the operator, once, when the model has begun to lose the start of the conversation.
    void noteIn(ModelReply& reply, bool lostMessages) const;

private:
    qint64 m_configuredTokens;
    qint64 m_tokens;
    bool m_withoutReasoning = false;
    bool m_operatorWasTold = false;
};

} // namespace belay
