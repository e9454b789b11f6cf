#pragma once

#include "models/base/timestamp.h"

#include <QProcessEnvironment>

#include <array>
#include <map>
#include <vector>

namespace belay {

/// The reference of the rule-based model that needs no network.
constexpr auto offlineModel = "mock";

enum class ModelApi { Anthropic, OpenAiChat, OpenAiResponses };

constexpr auto enumNames(ModelApi /*tag*/)
{
    return std::array{"anthropic", "openai-chat", "openai-responses"};
}

/// One entry under `providers` in `belay.json`, or a built-in one.
struct ProviderConfig
{
    QString name;
    ModelApi api = ModelApi::OpenAiChat;
    QString baseUrl;
    QString apiKeyEnv; ///< The variable that holds the key; empty if it needs none.
    std::optional<int> contextTokens;
    std::optional<int> maxOutputTokens;
    int retries = 3;
    Milliseconds silenceLimit = std::chrono::minutes(5); ///< How long a request may bring no bytes.
    std::map<QByteArray, QByteArray> headers;            ///< For each request. They may hold secrets.
    QString reasoningEffort;                             ///< Empty for the model's own default.
    QString keptKey;                                     ///< If `apiKeyEnv` names one of the workspace's own secrets.
};

/// `anthropic`, `openai` and `ollama`, with the base URLs that `ANTHROPIC_BASE_URL`, `OPENAI_BASE_URL` and
/// `OLLAMA_HOST` may change.
std::vector<ProviderConfig> builtInProviders(const QProcessEnvironment& environment);

} // namespace belay
