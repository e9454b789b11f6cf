#include "app/agents/steps/settings_trial.h"

#include "app/agents/providers/model_list.h"
#include "app/agents/registry/profile.h"
#include "app/agents/steps/model_probe.h"
#include "app/config/config_tool_servers.h"
#include "app/platform/net/network_pool.h"
#include "app/tools/mcp/client.h"
#include "app/tools/workspace/settings.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"
#include "models/presentation/webhook_message.h"
#include "models/protocol/tool_arguments.h"

#include <QEventLoop>
#include <QNetworkReply>
#include <QTimer>

namespace belay {
namespace {

/// Runs this thread's only event loop until `start` has led to a finding.
QString awaitFinding(const std::function<void(QObject* context, const Callback<QString>& found)>& start)
{
    Result<QString> finding = Error{ErrorCode::Timeout, "It did not answer within a minute."};
    QEventLoop loop;
    QObject context;
    QTimer::singleShot(std::chrono::minutes(1), &context, [&loop] { loop.quit(); });
    QTimer::singleShot(0, &context, [&] {
        start(&context, [&finding, &loop](Result<QString> found) {
            finding = std::move(found);
            loop.quit();
        });
    });
    loop.exec();
    return arguments::need(finding);
}

template<class Item>
const Item& entryCalled(const std::vector<Item>& items, const QString& name)
{
    const auto found = std::ranges::find(items, name, &Item::name);
    if (found == items.end())
        throw Error{ErrorCode::NotFound, QString("There is no %1 to try, or it is switched off.").arg(inQuotes(name))};
    return *found;
}

QString trySource(const SourceConfig& config, const Limits& limits)
{
    const std::shared_ptr<Source> source = arguments::need(openSource(config, limits));
    const Ontology ontology = arguments::need(source->describe());
    const QStringList hidden = arguments::need(source->hiddenColumns());
    const auto views = std::ranges::count_if(ontology.types, &ObjectType::isView);
    return QString("It answers, with %1%2. ")
               .arg(counted(std::ssize(ontology.types) - views, "table"),
                    views > 0 ? " and " + counted(views, "view") : QString())
        + (hidden.isEmpty() ? QString("No column is hidden from models.")
                            : QString("Hidden from models: %1.").arg(shortened(hidden.join(", "), 2'000)));
}

QString tryProvider(const ProviderConfig& provider, const QProcessEnvironment& environment)
{
    return awaitFinding([&](QObject* context, const Callback<QString>& found) {
        listModels(provider, environment, context, [found](const Result<QStringList>& names) {
            found(names ? Result<QString>("Its models: " + shortened(names->join(", "), 4'000)) : names.error());
        });
    });
}

QString tryModel(const LiveConfiguration& live, const Config& config, const QString& model)
{
    if (model == offlineModel)
        return "The offline model needs no service.";
    const ProviderConfig provider = arguments::need(providerOf(config, model));
    return awaitFinding([&](QObject* context, const Callback<QString>& found) {
        (new ModelProbe(live.workspace(), live.environment(), context))
            ->ask(provider, model, {QString()}, [found, model](const Result<ModelProbe::Outcome>& outcome) {
                found(outcome ? Result<QString>(model + " answers. " + outcome->warning) : outcome.error());
            });
    });
}

QString tryToolServer(const mcp::client::ServerSpec& spec, const Actor& actor)
{
    if (!spec.isRemote() && !isAtTheMachine(actor)) {
        throw Error{ErrorCode::Forbidden,
                    "This would start a program. That can only be tried on the server's own machine."};
    }
    return awaitFinding([&spec](QObject* context, const Callback<QString>& found) {
        auto* server = new mcp::client::Client(spec, context);
        server->whenSettled(context, [server, found] {
            const Result<QString> finding = server->readyPeer()
                ? Result<QString>("It answers, with " + counted(std::ssize(server->tools()), "tool") + '.')
                : Error{ErrorCode::Unavailable, server->problemWithLog()};
            QObject::connect(server, &mcp::client::Client::closed, server, [found, finding] { found(finding); });
            server->close();
        });
    });
}

QString tryWebhook(const WebhookConfig& webhook, const QProcessEnvironment& environment)
{
    NetworkPool network(environment);
    return awaitFinding([&](QObject* context, const Callback<QString>& found) {
        QNetworkRequest request(QUrl(webhook.url));
        request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
        QNetworkReply* reply = network.post(request, toBytes(webhookMessage(request.url(), "A test from Belay.")));
        // Qt's own message would quote the address, which is the secret.
        QObject::connect(reply, &QNetworkReply::finished, context, [reply, found] {
            const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
            found(status / 100 == 2 ? Result<QString>(QString("It took a test message."))
                                    : Error{ErrorCode::Unavailable,
                                            status > 0 ? QString("It answered HTTP %1.").arg(status)
                                                       : QString("It cannot be reached.")});
        });
    });
}

} // namespace

Result<QString> trySettings(const LiveConfiguration& live, const TrySettings& query, const Actor& actor)
{
    return arguments::caught([&]() -> QString {
        const Config config =
            arguments::need(withEdits(live.workspace(), live.environment(), query.edits, actor)).config;
        const QString section = query.entry.value(0);
        const QString name = query.entry.value(1);
        if (section == "sources")
            return trySource(entryCalled(config.sources, name), config.limits);
        if (section == "providers")
            return tryProvider(entryCalled(config.providers, name), live.environment());
        if (section == "mcpServers")
            return tryToolServer(entryCalled(config.toolServers, toolServerName(name)), actor);
        if (section == "webhooks")
            return tryWebhook(entryCalled(config.webhooks, name), live.environment());
        QStringList findings;
        for (const QString& model :
             section == "models" ? QStringList{config.fastModel, config.complexModel} : QStringList()) {
            if (!model.isEmpty())
                findings << tryModel(live, config, model).trimmed();
        }
        if (section == "actions") {
            const Catalog catalog = arguments::need(Catalog::open(config.sources, config.actions, config.limits));
            arguments::need(catalog.validate(entryCalled(catalog.actions(), name)));
            findings << "Its SQL compiles. Nothing was run.";
        }
        return findings.isEmpty() ? "The settings are valid." : findings.join(' ');
    });
}

} // namespace belay
