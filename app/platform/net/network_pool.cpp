#include "app/platform/net/network_pool.h"

#include "app/platform/net/proxy.h"
#include "app/platform/net/trust.h"

#include <QNetworkAccessManager>
#include <QNetworkReply>

#include <algorithm>

namespace belay {
namespace {

constexpr int connectionsPerManager = 6;

/// Qt silently repeats a POST when the server hangs up without a reply, unless it cannot rewind the body.
class OneWayBody : public QIODevice
{
public:
    explicit OneWayBody(QByteArray bytes) : m_bytes(std::move(bytes)) { QIODevice::open(ReadOnly | Unbuffered); }

    [[nodiscard]] bool isSequential() const override { return true; }
    [[nodiscard]] qint64 bytesAvailable() const override { return m_bytes.size() - m_sent; }
    bool reset() override { return m_sent == 0; }

protected:
    qint64 readData(char* data, qint64 maxSize) override
    {
        if (m_sent == m_bytes.size())
            return -1;
        const qint64 size = std::min<qint64>(maxSize, m_bytes.size() - m_sent);
        std::copy_n(m_bytes.constData() + m_sent, size, data);
        m_sent += size;
        return size;
    }

    qint64 writeData(const char* /*data*/, qint64 /*size*/) override { return -1; }

private:
    QByteArray m_bytes;
    qint64 m_sent = 0;
};

/// Qt gives a proxy its password only when asked, which means sending the request again. In a tunnel that comes
/// before the body, but otherwise the body is spent by then, so the request carries the password itself.
bool carriesProxyPassword(const QUrl& url, const QNetworkProxy& proxy)
{
    return forwardsRequests(proxy, url) && !proxy.user().isEmpty();
}

class EnvironmentProxies : public QNetworkProxyFactory
{
public:
    explicit EnvironmentProxies(const QProcessEnvironment& environment) : m_environment(environment) { }

    QList<QNetworkProxy> queryProxy(const QNetworkProxyQuery& query) override
    {
        const QNetworkProxy proxy = proxyIn(m_environment, query.url());
        if (proxy.type() == QNetworkProxy::DefaultProxy)
            return proxyForQuery(query);
        if (carriesProxyPassword(query.url(), proxy))
            return {QNetworkProxy(proxy.type(), proxy.hostName(), proxy.port())};
        return {proxy};
    }

private:
    QProcessEnvironment m_environment;
};

} // namespace

NetworkPool::NetworkPool(const QProcessEnvironment& environment) : m_environment(environment) { }
NetworkPool::~NetworkPool() = default;

QNetworkReply* NetworkPool::post(QNetworkRequest request, const QByteArray& body)
{
    request.setHeader(QNetworkRequest::ContentLengthHeader, body.size());
    request.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, true);
    prepare(request);

    auto* device = new OneWayBody(body);
    QNetworkReply* reply = managerWithRoom().post(request, device);
    device->setParent(reply);
    return reply;
}

QNetworkReply* NetworkPool::get(QNetworkRequest request)
{
    prepare(request);
    return managerWithRoom().get(request);
}

QNetworkReply* NetworkPool::deleteResource(QNetworkRequest request)
{
    prepare(request);
    return managerWithRoom().deleteResource(request);
}

void NetworkPool::prepare(QNetworkRequest& request)
{
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    // With a connection each, one request's failure cannot take the others with it.
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);

    if (const QNetworkProxy proxy = proxyIn(m_environment, request.url()); carriesProxyPassword(request.url(), proxy))
        request.setRawHeader("Proxy-Authorization", loginFor(proxy));

    if (request.url().scheme() != "https")
        return;
    if (!m_tls)
        m_tls = tlsFor(m_environment);
    request.setSslConfiguration(*m_tls);
}

QNetworkAccessManager& NetworkPool::managerWithRoom()
{
    for (const auto& manager : m_managers) {
        const auto replies = manager->findChildren<QNetworkReply*>(Qt::FindDirectChildrenOnly);
        if (std::count_if(replies.begin(), replies.end(), std::mem_fn(&QNetworkReply::isRunning))
            < connectionsPerManager)
            return *manager;
    }
    QNetworkAccessManager& manager = *m_managers.emplace_back(std::make_unique<QNetworkAccessManager>());
    manager.setProxyFactory(new EnvironmentProxies(m_environment));
    return manager;
}

} // namespace belay
