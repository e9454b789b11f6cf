#pragma once

#include "app/config/action_definition.h"
#include "app/config/provider_config.h"
#include "app/config/server_spec.h"
#include "app/config/sign_in_config.h"
#include "app/config/slack_config.h"
#include "app/config/source_config.h"
#include "models/base/limits.h"
#include "models/records/automation_plan.h"
#include "models/records/retention.h"
#include "models/records/rule.h"
#include "models/records/usage.h"

#include <QProcessEnvironment>
#include <QUrl>

#include <functional>
#include <map>

namespace belay {

struct WebhookConfig
{
    QString name;
    QString url; ///< Often holds a secret, so only `name` is ever shown.
};

/// Another Belay, for the tower to show.
struct TowerConfig
{
    QString name;
    QString link; ///< Holds a token.
    bool head = false;

    friend bool operator==(const TowerConfig&, const TowerConfig&) = default;
};

/// A workspace's `belay.json`, validated.
struct Config
{
    QString name;  ///< The folder's name unless the file gives one.
    QString store; ///< The URL of the PostgreSQL database that holds the store, if one does. It may hold a password.
    std::vector<SourceConfig> sources;
    std::vector<ProviderConfig> providers; ///< The built-in ones too, unless the file redefines them.
    QString fastModel;
    QString complexModel;
    std::vector<ActionDefinition> actions;
    Limits limits;
    Retention retention;
    std::map<QString, Price> prices; ///< By model reference.
    Budget budget;                   ///< For each session that sets none of its own.
    QStringList examplePrompts;
    std::vector<WebhookConfig> webhooks;
    std::vector<TowerConfig> towers;
    std::vector<Rule> rules;
    std::vector<mcp::client::ServerSpec> toolServers;
    QUrl publicUrl; ///< Its path ends in a slash. Empty unless the file gives one.
    std::optional<SignInConfig> signIn;
    std::optional<SlackConfig> slack;
    AutomationPlans automations;
};

/// What only the sources' drivers and the tools can say of a configuration. It is asked as the file is read, so that
/// a refusal gets its line and column.
struct ConfigChecks
{
    /// Gives `url` as SourceConfig has it. It is one of the URLs of the source at `sourceUrl`.
    std::function<Result<QString>(const QString& sourceUrl, const QString& url)> resolveUrl;
    /// Refuses a key that only other kinds of source take.
    std::function<Result<>(const QString& sourceUrl, const QString& key)> allowKey;
    std::function<bool(const QString& sourceUrl)> isService;
    /// Fills in the rule's defaults, or refuses one that no call could match.
    std::function<Result<Rule>(const Rule& rule, const Config& config)> fitRule;
};

QString configPath(const QString& workspace);

/// Fails, saying how to make a workspace, unless the folder holds `belay.json`.
Result<> requireConfig(const QString& workspace);

/// An error has the code `Configuration`, and names the file, the place and what was expected. `unsaved` stands in for
/// the text of the file.
Result<Config> readConfig(const QString& workspace, const QProcessEnvironment& environment, const ConfigChecks& checks,
                          const std::optional<QByteArray>& unsaved = {});

} // namespace belay
