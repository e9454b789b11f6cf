#include "app/agents/providers/model_list.h"

#include "app/platform/net/network_pool.h"
#include "models/base/limits.h"

#include <QNetworkReply>
#include <QRegularExpression>

namespace belay {
namespace {

struct ModelListing : QObject
{
    ModelListing(const QProcessEnvironment& environment, QObject* parent) : QObject(parent), network(environment) { }

    NetworkPool network;
};

Result<QStringList> modelsIn(QNetworkReply& reply, const Endpoint& endpoint)
{
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    const Result<Json> body = status == 200 ? parseJson(reply.readAll()) : Json();
    if (!body || !member(*body, "data").is_array()) {
        return Error{ErrorCode::Unavailable,
                     QString("The service gave no list of its models: %1.")
                         .arg(status > 0 ? QString("HTTP %1").arg(status) : endpoint.redacted(reply.errorString()))};
    }
    QStringList names;
    for (const Json& model : member(*body, "data"))
        names << stringIn(member(model, "id"));
    names.removeAll(QString());
    names.sort();
    return names;
}

} // namespace

void listModels(const ProviderConfig& provider, const QProcessEnvironment& environment, QObject* context,
                const std::function<void(Result<QStringList>)>& done)
{
    static const QRegularExpression resource(R"(/(messages|chat/completions|responses)\z)");
    constexpr int patienceMs = 15'000;
    const Result<Endpoint> endpoint = endpointOf(provider, environment);
    if (!endpoint)
        return done(endpoint.error());
    QNetworkRequest request = endpoint->request;
    QUrl url = request.url();
    url.setPath(url.path().replace(resource, "/models"));
    // Its list comes in pages of 20 unless more are asked for.
    if (provider.api == ModelApi::Anthropic && !url.hasQuery())
        url.setQuery("limit=1000");
    request.setUrl(url);
    request.setRawHeader("Accept", "application/json");
    request.setTransferTimeout(patienceMs);
    auto* listing = new ModelListing(environment, context);
    QNetworkReply* reply = listing->network.get(request);
    QObject::connect(reply, &QNetworkReply::downloadProgress, listing, [reply](qint64 bytes) {
        if (bytes > maxResultBytes)
            reply->abort();
    });
    QObject::connect(
        reply, &QNetworkReply::finished, listing,
        [listing, reply, endpoint, done] {
            listing->deleteLater();
            done(modelsIn(*reply, *endpoint));
        },
        Qt::QueuedConnection);
}

} // namespace belay
