#pragma once

#include "app/agents/providers/model.h"
#include "app/tools/catalog/catalog.h"
#include "app/tools/mcp/server_spec.h"
#include "models/records/rule.h"

#include <QProcessEnvironment>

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
    QString name; ///< The folder's name unless the file gives one.
    std::vector<SourceConfig> sources;
    std::vector<ProviderConfig> providers; ///< The built-in ones too, unless the file redefines them.
    QString fastModel;
    QString complexModel;
    std::vector<ActionDefinition> actions;
    Limits limits;
    std::map<QString, Price> prices; ///< By model reference.
    Budget budget;                   ///< For each session that sets none of its own.
    QStringList examplePrompts;
    std::vector<WebhookConfig> webhooks;
    std::vector<TowerConfig> towers;
    std::vector<Rule> rules;
    std::vector<mcp::client::ServerSpec> toolServers;
};

QString configPath(const QString& workspace);

/// Fails, saying how to make a workspace, unless the folder holds `belay.json`.
Result<> requireConfig(const QString& workspace);

/// An error has the code `Configuration`, and names the file, the place and what was expected.
Result<Config> loadConfig(const QString& workspace, const QProcessEnvironment& environment);

} // namespace belay
