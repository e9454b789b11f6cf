#include "app/agents/steps/model_streams.h"

#include "app/agents/registry/profile.h"
#include "app/agents/steps/policy_call.h"

namespace belay {

ModelStreams::ModelStreams(const QProcessEnvironment& environment, RateLimiter& limiter, OfflineReplier offlineReplier)
    : m_environment(environment), m_limiter(limiter), m_offlineReplier(std::move(offlineReplier)), m_deltaTimer(this)
{
    m_deltaTimer.setSingleShot(true);
    m_deltaTimer.setInterval(std::chrono::milliseconds(50));
    connect(&m_deltaTimer, &QTimer::timeout, this, &ModelStreams::sendDeltas);
}

ModelStreams::~ModelStreams()
{
    // Children would otherwise go after the client that they need.
    qDeleteAll(findChildren<ModelCall*>(Qt::FindDirectChildrenOnly));
}

void ModelStreams::expect(const CallModel& step, Workers::Report report, Workers::Stream stream)
{
    m_turns.insert_or_assign(step.id.agent, Turn{step, std::move(report), std::move(stream)});
}

void ModelStreams::start(const TurnId& id, const Config& config, Result<PreparedCall> prepared)
{
    Turn* turn = find(id);
    if (!turn)
        return;
    if (!prepared)
        return finish(*turn, prepared.error());
    ModelRequest& request = prepared->request;
    if (turn->step.agent.offline)
        return finish(*turn, m_offlineReplier(request));

    std::map<QString, ProviderConfig> providers;
    for (const QString& model : QStringList{request.model} + prepared->policy.fallbackModels) {
        const Result<ProviderConfig> provider = providerOf(config, model);
        if (!provider)
            return finish(*turn, provider.error());
        providers[model] = *provider;
    }
    if (!m_client)
        m_client = std::make_unique<ModelClient>(m_environment);
    const auto starter = [this, providers](ModelRequest attempt, QObject* owner) {
        const ProviderConfig& provider = providers.at(attempt.model);
        return m_client->start(provider, std::move(attempt), owner);
    };
    turn->call = new PolicyCall(m_limiter, turn->step.agent.kind, prepared->policy, std::move(request), starter, this);
    follow(*turn);
}

void ModelStreams::cancel(const TurnId& id)
{
    if (const Turn* turn = find(id)) {
        delete turn->call;
        m_turns.erase(id.agent);
    }
}

ModelStreams::Turn* ModelStreams::find(const TurnId& id)
{
    const auto found = m_turns.find(id.agent);
    return found != m_turns.end() && found->second.step.id.turn == id.turn ? &found->second : nullptr;
}

void ModelStreams::follow(Turn& turn)
{
    connect(turn.call, &ModelCall::textArrived, this, [this, &turn](const QString& text) {
        turn.unsent += text;
        if (!m_deltaTimer.isActive())
            m_deltaTimer.start();
    });
    connect(turn.call, &ModelCall::retrying, this, [&turn](const QString& notice) {
        turn.unsent.clear();
        if (std::exchange(turn.sentLength, 0) > 0)
            turn.stream({turn.step.agent.sessionId, turn.step.agent.name, turn.step.id.turn});
        turn.report(ModelRetried{turn.step.id, notice});
    });
    connect(turn.call, &ModelCall::finished, this, [this, &turn](const Result<ModelReply>& reply) {
        turn.call->deleteLater();
        finish(turn, reply);
    });
}

void ModelStreams::finish(Turn& turn, Result<ModelReply> reply)
{
    const TurnId id = turn.step.id;
    turn.report(ModelAnswered{id, std::move(reply)});
    m_turns.erase(id.agent);
}

void ModelStreams::sendDeltas()
{
    for (auto& [agent, turn] : m_turns) {
        if (turn.unsent.isEmpty())
            continue;
        turn.stream({turn.step.agent.sessionId, turn.step.agent.name, turn.step.id.turn, turn.sentLength, turn.unsent});
        turn.sentLength += std::exchange(turn.unsent, {}).size();
    }
}

} // namespace belay
