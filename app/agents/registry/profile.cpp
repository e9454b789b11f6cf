#include "app/agents/registry/profile.h"

#include "app/agents/offline/offline_model.h"
#include "models/base/enum_names.h"

#include <QRegularExpression>

namespace belay {
namespace {

Result<LlmMode> modeFrom(const QProcessEnvironment& environment)
{
    const QString given = environment.value("LLM_MODE").trimmed();
    if (given.isEmpty())
        return LlmMode::Auto;
    if (const auto mode = enumNamed<LlmMode>(given.toLower()))
        return *mode;
    return Error{ErrorCode::Configuration, QString("LLM_MODE is \"%1\"; expected auto, mock or live.").arg(given)};
}

QString modelVariableOf(const QString& agent)
{
    static const QRegularExpression punctuation("[ .@-]");
    return agent.toUpper().replace(punctuation, "_") + "MODEL";
}

std::optional<ModelChoice> firstNamed(const Config& config, const QProcessEnvironment& environment,
                                      const QString& agent, const QString& requested, const OwnModels& own)
{
    const QString ownVariable = modelVariableOf(agent);
    std::vector<ModelChoice> candidates{{requested, "the request"}, {environment.value(ownVariable), ownVariable}};
    if (own.prefersComplex) {
        candidates.push_back({own.complex, "its own complex_llm_model"});
        candidates.push_back({environment.value("COMPLEXMODEL"), "COMPLEXMODEL"});
        candidates.push_back({config.complexModel, "models.complex in belay.json"});
    }
    // Whoever has set only a fast model, perhaps a local one, does not expect a persona to send data elsewhere.
    candidates.push_back({own.fast, "its own fast_llm_model"});
    candidates.push_back({environment.value("FASTMODEL"), "FASTMODEL"});
    candidates.push_back({config.fastModel, "models.fast in belay.json"});
    if (!environment.value("ANTHROPIC_API_KEY").isEmpty())
        candidates.push_back({"anthropic/claude-opus-4-8", "ANTHROPIC_API_KEY"});

    for (const ModelChoice& candidate : candidates) {
        if (!candidate.reference.trimmed().isEmpty())
            return ModelChoice{candidate.reference.trimmed(), candidate.origin};
    }
    return std::nullopt;
}

} // namespace

Result<ModelChoice> chooseModel(const Config& config, const QProcessEnvironment& environment, const QString& agent,
                                const QString& requested, std::optional<LlmMode> mode, const OwnModels& own)
{
    const Result<LlmMode> llm = mode ? *mode : modeFrom(environment);
    if (!llm)
        return llm.error();
    if (*llm == LlmMode::Mock)
        return ModelChoice{offlineModel, "the mode \"mock\"", true};

    const std::optional<ModelChoice> named = firstNamed(config, environment, agent, requested, own);
    if (!named && *llm == LlmMode::Live) {
        return Error{ErrorCode::Configuration,
                     "The mode \"live\" needs a real model, and none is set. Set ANTHROPIC_API_KEY, or name one "
                     "under \"models\" in belay.json."};
    }
    if (!named)
        return ModelChoice{offlineModel, "no other model is set", true};
    if (named->reference.section('/', 0, 0) == offlineModel)
        return ModelChoice{named->reference, named->origin, true};
    if (const auto provider = providerOf(config, named->reference); !provider) {
        return Error{requested.isEmpty() ? ErrorCode::Configuration : ErrorCode::Invalid,
                     QString("%1 It comes from %2.").arg(provider.error().message, named->origin)};
    }
    return *named;
}

Result<ProviderConfig> providerOf(const Config& config, const QString& reference)
{
    QStringList known;
    for (const ProviderConfig& provider : config.providers) {
        if (provider.name == reference.section('/', 0, 0) && !reference.section('/', 1).isEmpty())
            return provider;
        known << provider.name;
    }
    return Error{ErrorCode::Configuration,
                 QString("The model \"%1\" must be \"mock\" or PROVIDER/MODEL, where PROVIDER is one of %2.")
                     .arg(reference.left(200), known.join(", "))};
}

} // namespace belay
