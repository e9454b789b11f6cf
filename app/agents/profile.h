#pragma once

#include "app/workspace/config.h"
#include "models/domain/commands.h"

namespace belay {

constexpr auto defaultAgent = "ops";

struct ModelChoice
{
    QString reference; ///< "PROVIDER/MODEL", or "mock".
    QString origin;    ///< What chose it, for a person: "FASTMODEL", "belay.json"…
    bool offline = false;
};

/// The first of: `requested`; the variable `<AGENT>MODEL`; `FASTMODEL`; `models.fast`; Anthropic's model if there is
/// a key for it; the offline model. Without a `mode`, `LLM_MODE` gives it.
Result<ModelChoice> chooseModel(const Config& config, const QProcessEnvironment& environment, const QString& agent,
                                const QString& requested = {}, std::optional<LlmMode> mode = {});

Result<ProviderConfig> providerOf(const Config& config, const QString& reference);

/// It holds nothing that varies, such as the date: providers cache it and bind a model's reasoning to it.
QString systemPrompt(const QString& agent);

} // namespace belay
