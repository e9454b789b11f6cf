#pragma once

#include "app/config/config.h"
#include "models/protocol/commands.h"
#include "models/records/agent_info.h"

namespace belay {

constexpr auto defaultAgent = "ops";

/// What an agent's own definition says about its model.
struct OwnModels
{
    QString fast;
    QString complex;
    bool prefersComplex = false;
};

struct ModelChoice
{
    QString reference; ///< "PROVIDER/MODEL", or "mock".
    QString origin;    ///< What chose it, for a person: "FASTMODEL", "models.fast in belay.json"…
    bool offline = false;
};

/// The first of: `requested`; the variable `<AGENT>MODEL`; `own`; `FASTMODEL` or `COMPLEXMODEL`; `models`; Anthropic's
/// model if there is a key for it; the offline model. Without a `mode`, `LLM_MODE` gives it.
Result<ModelChoice> chooseModel(const Config& config, const QProcessEnvironment& environment, const QString& agent,
                                const QString& requested = {}, std::optional<LlmMode> mode = {},
                                const OwnModels& own = {});

Result<ProviderConfig> providerOf(const Config& config, const QString& reference);

/// From the agent's name, tools, persona and system message. It holds nothing that varies, such as the date: providers
/// cache it and bind a model's reasoning to it.
QString systemPrompt(const AgentInfo& agent);

} // namespace belay
