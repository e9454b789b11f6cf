#include "app/config/config.h"

#include "app/config/config_actions.h"
#include "app/config/config_automations.h"
#include "app/config/config_file.h"
#include "app/config/config_rules.h"
#include "app/config/config_sign_in.h"
#include "app/config/config_slack.h"
#include "app/config/config_sources.h"
#include "app/config/config_spending.h"
#include "app/config/config_store.h"
#include "app/config/config_tool_servers.h"
#include "app/config/kept_secrets.h"
#include "app/platform/json_rpc/headers.h"
#include "app/platform/remote/engine_address.h"
#include "models/base/text.h"
#include "models/base/web_url.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QUrl>

#include <cmath>

namespace belay {
namespace {

constexpr int secondsInDay = 86'400;

Milliseconds readSeconds(const Setting& seconds)
{
    return Milliseconds(std::llround(seconds.number(0.001, secondsInDay) * 1000));
}

QString readWebUrl(const Setting& setting, const QProcessEnvironment& environment)
{
    const QString what = "a URL that starts with http:// or https://";
    QString text = expandedText(setting, what, environment);
    if (!isWebUrl(QUrl(text, QUrl::StrictMode)))
        setting.refuse(QString("Expected %1.").arg(what));
    return text;
}

QString readKeyVariable(const Setting& setting, const QString& fallback)
{
    static const QRegularExpression variable(R"(\A([A-Za-z_]\w*)?\z)");
    QString name = setting.text(fallback);
    if (!variable.match(name).hasMatch())
        setting.refuse(R"(Expected the name of the variable that holds the key, such as "LOCAL_KEY", not the key.)");
    return name;
}

QByteArray readHeader(const Setting& header, const QProcessEnvironment& environment)
{
    const QStringList own{"host", "content-length", "content-type", "transfer-encoding", "connection"};
    if (!mcp::isHeaderName(header.key()) || own.contains(header.key(), Qt::CaseInsensitive))
        header.refuseKey("This is not the name of a header that can be set.");
    const QString value = expandedText(header, R"(its value, such as "${GATEWAY_KEY}")", environment).trimmed();
    if (!isPrintableAscii(value))
        header.refuse("A header can hold only printable ASCII.");
    return value.toLatin1();
}

void readProvider(const Setting& setting, ProviderConfig& provider, const QProcessEnvironment& environment)
{
    constexpr int mostTokens = 100'000'000;
    if (provider.name.isEmpty() || provider.name.contains('/') || provider.name == offlineModel)
        setting.refuseKey(R"(Expected a name without "/", other than "mock".)");
    setting.allowKeys({"api", "base_url", "api_key_env", "context_tokens", "max_output_tokens", "retries",
                       "silence_seconds", "headers", "reasoning_effort"});

    provider.api = setting["api"].choice(provider.api);
    if (setting["base_url"] || provider.baseUrl.isEmpty())
        provider.baseUrl = readWebUrl(setting["base_url"], environment);
    provider.apiKeyEnv = readKeyVariable(setting["api_key_env"], provider.apiKeyEnv);
    if (provider.apiKeyEnv.startsWith(keptSecretPrefix))
        provider.keptKey = environment.value(provider.apiKeyEnv);
    if (const Setting tokens = setting["context_tokens"])
        provider.contextTokens = tokens.wholeNumber(1, mostTokens);
    if (const Setting tokens = setting["max_output_tokens"])
        provider.maxOutputTokens = tokens.wholeNumber(1, mostTokens);
    if (const Setting retries = setting["retries"])
        provider.retries = retries.wholeNumber(0, 20);
    if (const Setting silence = setting["silence_seconds"])
        provider.silenceLimit = readSeconds(silence);
    for (const Setting& header : setting["headers"].members())
        provider.headers[header.key().toLower().toLatin1()] = readHeader(header, environment);
    const QStringList efforts{"none", "minimal", "low", "medium", "high", "xhigh", "max"};
    if (const Setting effort = setting["reasoning_effort"])
        provider.reasoningEffort = efforts[effort.indexAmong(efforts)];
}

std::vector<ProviderConfig> readProviders(const Setting& settings, const QProcessEnvironment& environment)
{
    std::vector<ProviderConfig> providers = builtInProviders(environment);
    const auto builtInCount = std::ssize(providers);
    for (const Setting& setting : settings.members()) {
        const auto builtInEnd = providers.begin() + builtInCount;
        const auto found = std::find_if(providers.begin(), builtInEnd,
                                        [&setting](const ProviderConfig& each) { return each.name == setting.key(); });
        readProvider(setting, found != builtInEnd ? *found : providers.emplace_back(ProviderConfig{setting.key()}),
                     environment);
    }
    return providers;
}

Limits readLimits(const Setting& setting)
{
    setting.allowKeys({"query_seconds", "lock_seconds", "proposal_rows", "proposal_hours", "model_calls",
                       "request_calls", "request_tokens", "subagent_depth"});
    Limits limits;
    if (const Setting seconds = setting["query_seconds"])
        limits.queryTime = readSeconds(seconds);
    if (const Setting seconds = setting["lock_seconds"])
        limits.lockTime = readSeconds(seconds);
    if (const Setting rows = setting["proposal_rows"])
        limits.proposalRows = rows.wholeNumber(1, 10'000'000);
    if (const Setting hours = setting["proposal_hours"])
        limits.proposalLifetime = Milliseconds(std::llround(hours.number(0.00001, 87'600) * 3'600'000));
    if (const Setting calls = setting["model_calls"])
        limits.modelCalls = calls.wholeNumber(1, 1'000'000);
    if (const Setting calls = setting["request_calls"])
        limits.requestCalls = calls.wholeNumber(1, 1'000'000'000);
    if (const Setting tokens = setting["request_tokens"])
        limits.requestTokens = tokens.wholeNumber(1, 2'000'000'000);
    if (const Setting depth = setting["subagent_depth"])
        limits.subagentDepth = depth.wholeNumber(0, 100);
    return limits;
}

Retention readRetention(const Setting& setting)
{
    setting.allowKeys({"transcript_days", "row_days"});
    const auto daysIn = [](const Setting& days) {
        constexpr int century = 36'500;
        return days ? std::optional(days.wholeNumber(1, century)) : std::nullopt;
    };
    return {daysIn(setting["transcript_days"]), daysIn(setting["row_days"])};
}

std::vector<TowerConfig> readTowers(const Setting& settings, const QProcessEnvironment& environment)
{
    std::vector<TowerConfig> towers;
    for (const Setting& setting : settings.members()) {
        if (setting.key().trimmed().isEmpty())
            setting.refuseKey("A tower needs a name.");
        setting.allowKeys({"link", "head"});
        const QString link = expandedText(setting["link"], "a link such as https://HOST:8008/TOKEN/", environment);
        if (const Result<EngineAddress> address = parseLink(link); !address)
            setting["link"].refuse(address.error().message);
        const bool head = setting["head"].flag(false);
        if (head && std::ranges::any_of(towers, &TowerConfig::head))
            setting["head"].refuse("Only one tower can be the head.");
        towers.push_back({setting.key(), link, head});
    }
    return towers;
}

/// A `service` takes the place of the sources, and so of the actions that are declared on them.
Config configFrom(const Setting& root, const QString& workspace, const std::optional<SourceConfig>& service,
                  const QProcessEnvironment& environment, const ConfigChecks& checks)
{
    if (!root)
        root.expected("an object");
    root.allowKeys({"name",   "sources", "actions",    "providers", "models",     "limits",      "retention",
                    "prices", "budget",  "examples",   "webhooks",  "mcpServers", "servers",     "inputs",
                    "rules",  "towers",  "public_url", "sign_in",   "slack",      "automations", "store"});

    Config config;
    config.name = root["name"] ? root["name"].requiredText("a name") : QDir(QDir(workspace).absolutePath()).dirName();
    config.store = readStoreSetting(root["store"], environment, checks);
    if (service) {
        config.sources = {*service};
    } else {
        for (const Setting& source : root["sources"].members())
            config.sources.push_back(readSource(source, environment, checks));
        config.actions = readActions(root["actions"], config.sources);
    }
    config.providers = readProviders(root["providers"], environment);
    root["models"].allowKeys({"fast", "complex"});
    config.fastModel = readModelReference(root["models"]["fast"], config.providers);
    config.complexModel = readModelReference(root["models"]["complex"], config.providers);
    config.limits = readLimits(root["limits"]);
    config.retention = readRetention(root["retention"]);
    config.prices = readPrices(root["prices"], config.providers);
    config.budget = readBudget(root["budget"]);
    for (const Setting& example : root["examples"].items())
        config.examplePrompts << example.requiredText("a prompt");
    for (const Setting& webhook : root["webhooks"].members()) {
        webhook.allowKeys({"url"});
        config.webhooks.push_back({webhook.key(), readWebUrl(webhook["url"], environment)});
    }
    config.publicUrl = readPublicUrl(root["public_url"], environment);
    config.signIn = readSignIn(root["sign_in"], environment);
    config.slack = readSlack(root["slack"], environment);
    config.automations = readAutomations(root["automations"], config, checks);
    config.towers = readTowers(root["towers"], environment);
    config.toolServers = readToolServers(root, workspace, environment);
    config.rules = readRules(root["rules"], config, checks);
    return config;
}

} // namespace

QString configPath(const QString& workspace)
{
    return QDir(workspace).filePath("belay.json");
}

Result<> requireConfig(const QString& workspace)
{
    if (QFile::exists(configPath(workspace)))
        return Done{};
    return Error{ErrorCode::Configuration,
                 QString("%1 is not a workspace: it has no belay.json. Make one with \"belay init DIR --data FILE\" or "
                         "\"belay init DIR --demo\".")
                     .arg(workspace)};
}

Result<Config> readConfig(const QString& workspace, const QProcessEnvironment& environment, const ConfigChecks& checks,
                          const std::optional<QByteArray>& unsaved)
{
    if (const Result<> present = requireConfig(workspace); !present)
        return present.error();
    const auto service = serviceFromEnvironment(environment, checks);
    if (!service)
        return service.error();
    const QString path = configPath(workspace);
    const Result<QByteArray> text = unsaved ? *unsaved : readConfigFile(path);
    if (!text)
        return text.error();
    const QProcessEnvironment variables = withSecrets(environment, keptSecrets(workspace));
    return readSettings<Config>(
        path, *text, [&](const Setting& root) { return configFrom(root, workspace, *service, variables, checks); });
}

} // namespace belay
