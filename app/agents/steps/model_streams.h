#pragma once

#include "app/agents/offline/offline_model.h"
#include "app/agents/providers/model_client.h"
#include "app/agents/registry/registry.h"
#include "app/agents/steps/conversation.h"
#include "app/agents/steps/rate_limiter.h"
#include "app/engine/loop/adapters.h"

#include <QTimer>

namespace belay {

/// The model calls of one agent thread, to which it belongs. Any number stream at once.
class ModelStreams : public QObject
{
    Q_OBJECT

public:
    ModelStreams(const QProcessEnvironment& environment, RateLimiter& limiter, OfflineReplier offlineReplier);
    ~ModelStreams() override;

    /// Expects a call, whose request is still being read from the store. From here on it can be cancelled.
    void expect(const CallModel& step, Workers::Report report, Workers::Stream stream);
    void start(const TurnId& id, const Config& config, Result<PreparedCall> prepared);
    void cancel(const TurnId& id);

private:
    struct Turn
    {
        CallModel step;
        Workers::Report report;
        Workers::Stream stream;
        ModelCall* call = nullptr;
        qint64 sentLength = 0;
        QString unsent;
    };

    Turn* find(const TurnId& id);
    void follow(Turn& turn);
    void finish(Turn& turn, Result<ModelReply> reply);
    void sendDeltas();

    QProcessEnvironment m_environment;
    RateLimiter& m_limiter;
    OfflineReplier m_offlineReplier;
    std::unique_ptr<ModelClient> m_client; ///< Made on first use, which is on the right thread.
    std::map<AgentId, Turn> m_turns;
    QTimer m_deltaTimer;
};

} // namespace belay
