#include "app/programs/desktop/setups.h"

#include "app/agents/providers/endpoint.h"
#include "app/agents/providers/model_list.h"
#include "app/agents/steps/model_probe.h"
#include "app/config/config_file.h"
#include "app/config/json_edit.h"
#include "app/sources/driver.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/digest.h"
#include "models/base/web_url.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace belay {
namespace {

/// Stored workspaces may take their whole URL from it, and each means another database.
constexpr auto sharedUrlVariable = "BELAY_DATABASE_URL";

struct Setups
{
    Q_DECLARE_TR_FUNCTIONS(Setups)
};

/// As people paste it: from a file manager, a shell or a URL.
QString locationIn(QString typed)
{
    static const QRegularExpression quoted(R"(\A(["'])(.*)\1\z)");
    typed.replace(quoted, R"(\2)");
    if (typed.startsWith("file://"))
        typed = QUrl(typed).toLocalFile();
    else if (typed.startsWith("~/"))
        typed = QDir::homePath() + typed.mid(1);
    return QFileInfo::exists(typed) ? QFileInfo(typed).canonicalFilePath() : typed;
}

/// The provider as it would be with the set-up saved.
Result<ProviderConfig> providerAfter(const QString& workspace, const ModelSetup& setup,
                                     const QProcessEnvironment& environment)
{
    const QUrl url(setup.baseUrl, QUrl::StrictMode);
    if (!setup.baseUrl.isEmpty() && !isWebUrl(url)) {
        return Error{ErrorCode::Invalid,
                     Setups::tr("The address must start with http:// or https://, and name a host.")};
    }
    if (!url.userInfo().isEmpty() || url.hasQuery()) {
        return Error{ErrorCode::Invalid,
                     Setups::tr("The address is saved in a file, so it cannot hold a password "
                                "or a query. Paste a key in its own field.")};
    }
    const Result<Config> config = loadConfig(workspace, environment);
    if (!config)
        return config.error();
    const auto known = std::ranges::find(config->providers, setup.provider, &ProviderConfig::name);
    ProviderConfig provider = known == config->providers.end() ? ProviderConfig{setup.provider} : *known;
    if (!setup.baseUrl.isEmpty())
        provider.baseUrl = setup.baseUrl;
    provider.apiKeyEnv = setup.keyVariable;
    provider.keptKey.clear();
    if (const Result<Endpoint> endpoint = endpointOf(provider, environment); !endpoint)
        return endpoint.error();
    return provider;
}

} // namespace

DatabaseWorkspace workspaceFor(const QString& typedLocation, const QProcessEnvironment& environment)
{
    static const QRegularExpression awkward(R"([^\w-]+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString location = locationIn(typedLocation);
    const QString url = urlOfLocation(location);
    const Driver& driver = driverFor(url);
    const QString identity = driver.publicUrl(location);
    const QString name = driver.defaultName(url).left(40);
    const QString mark = digestOf(identity.toUtf8()).left(8);
    DatabaseWorkspace workspace{
        location, name,
        QString("%1/workspaces/%2-%3").arg(userDataFolder(environment), QString(name).replace(awkward, "_"), mark),
        QString(identity).replace("${", "$${")};
    for (const auto& [option, password] : driver.passwordsIn(url)) {
        const QString variable = QString("BELAY_%1_%2").arg(option, mark).toUpper();
        workspace.urlWithVariables = driver.withPassword(workspace.urlWithVariables, option, "${" + variable + '}');
        workspace.passwords[variable] = password;
    }
    return workspace;
}

Result<QStringList> prepare(const DatabaseWorkspace& workspace, bool edits, QProcessEnvironment environment)
{
    if (!workspace.location.contains(':') && !QFileInfo::exists(workspace.location))
        return Error{ErrorCode::NotFound, Setups::tr("There is no file %1.").arg(workspace.location)};
    const bool isNew = !requireConfig(workspace.folder);
    Result<QStringList> hidden = isNew ? initDataWorkspace(workspace.folder, workspace.location, edits) : QStringList();
    if (!hidden)
        return hidden;
    // Only the file's other settings matter here.
    environment.insert(sharedUrlVariable, workspace.location);
    for (const MissingPassword& missing : missingPasswords(workspace.folder, environment))
        environment.insert(missing.variable, "unknown");
    const Result<Config> config = loadConfig(workspace.folder, environment);
    if (!config)
        return config.error();

    std::vector<SettingChange> changes;
    if (isNew && !workspace.name.trimmed().isEmpty())
        changes.push_back({{"name"}, workspace.name});
    if (config->sources.size() == 1) {
        const QString& source = config->sources.front().name;
        changes.push_back({{"sources", source, "edits"}, edits});
        if (!workspace.passwords.empty())
            changes.push_back({{"sources", source, "url"}, workspace.urlWithVariables});
    }
    if (const Result<> changed = changeSettings(workspace.folder, changes); !changed)
        return changed.error();
    return hidden;
}

std::vector<MissingPassword> missingPasswords(const QString& workspace, const QProcessEnvironment& environment)
{
    static const QRegularExpression reference(R"(\$\{(BELAY_[A-Z]*PASSWORD_[0-9A-F]{8})\})");
    const Result<QByteArray> file = readConfigFile(configPath(workspace));
    const QString text = file ? QString::fromUtf8(*file) : QString();
    std::vector<MissingPassword> missing;
    for (const QRegularExpressionMatch& match : reference.globalMatch(text)) {
        if (environment.value(match.captured(1)).isEmpty())
            missing.push_back(
                {match.captured(1), text.left(match.capturedStart()).section('"', -1).section('?', 0, 0)});
    }
    return missing;
}

Result<> checkSignIn(const QString& workspace, const QProcessEnvironment& environment)
{
    const Result<Config> config = loadConfig(workspace, environment);
    if (!config)
        return config.error();
    // Others that were added to the file later may be down for reasons of their own.
    for (const SourceConfig& source : config->sources) {
        if (driverFor(source.url).passwordsIn(source.url).empty())
            continue;
        const Result<std::shared_ptr<Source>> opened = openSource(source, config->limits);
        if (const Result<Ontology> ontology = opened ? (*opened)->describe() : opened.error(); !ontology)
            return ontology.error();
    }
    return Done{};
}

QProcessEnvironment withoutForeignDatabase(const QString& workspace, QProcessEnvironment environment)
{
    const QFileInfo folder(workspace);
    const QFileInfo meant(workspaceFor(environment.value(sharedUrlVariable), environment).folder);
    if (folder.dir() == meant.dir() && folder.fileName() != meant.fileName())
        environment.remove(sharedUrlVariable);
    return environment;
}

void testModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment,
               QObject* context, const Callback<ModelVerdict>& done)
{
    Result<ProviderConfig> provider = providerAfter(workspace, setup, environment);
    if (!provider)
        return done(provider.error());
    const QString address = endpointOf(*provider, environment)->address;
    auto* probe = new ModelProbe(workspace, environment, context);
    probe->ask(*provider, setup.reference(), {QString()}, [=](const Result<ModelProbe::Outcome>& outcome) {
        probe->deleteLater();
        done(outcome ? Result(ModelVerdict{address, outcome->warning}) : outcome.error());
    });
}

void listModelsOf(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment,
                  QObject* context, const Callback<QStringList>& done)
{
    const Result<ProviderConfig> provider = providerAfter(workspace, setup, environment);
    return provider ? listModels(*provider, environment, context, done) : done(provider.error());
}

Result<> saveModel(const QString& workspace, const ModelSetup& setup, const QProcessEnvironment& environment)
{
    if (const Result<ProviderConfig> provider = providerAfter(workspace, setup, environment); !provider)
        return provider.error();
    std::vector<SettingChange> changes;
    if (!setup.baseUrl.isEmpty())
        changes.push_back({{"providers", setup.provider, "base_url"}, setup.baseUrl});
    changes.push_back({{"providers", setup.provider, "api_key_env"}, setup.keyVariable});
    changes.push_back({{"models", "fast"}, setup.reference()});
    return changeSettings(workspace, changes);
}

} // namespace belay
