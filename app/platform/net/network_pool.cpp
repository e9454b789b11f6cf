#include "app/platform/net/network_pool.h"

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

void keepApart(QNetworkRequest& request)
{
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    // With a connection each, one request's failure cannot take the others with it.
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
}

} // namespace

NetworkPool::NetworkPool() = default;
NetworkPool::~NetworkPool() = default;

QNetworkReply* NetworkPool::post(QNetworkRequest request, const QByteArray& body)
{
    request.setHeader(QNetworkRequest::ContentLengthHeader, body.size());
    request.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, true);
    keepApart(request);

    auto* device = new OneWayBody(body);
    QNetworkReply* reply = managerWithRoom().post(request, device);
    device->setParent(reply);
    return reply;
}

QNetworkReply* NetworkPool::get(QNetworkRequest request)
{
    keepApart(request);
    return managerWithRoom().get(request);
}

QNetworkReply* NetworkPool::deleteResource(QNetworkRequest request)
{
    keepApart(request);
    return managerWithRoom().deleteResource(request);
}

QNetworkAccessManager& NetworkPool::managerWithRoom()
{
    for (const auto& manager : m_managers) {
        const auto replies = manager->findChildren<QNetworkReply*>(Qt::FindDirectChildrenOnly);
        if (std::count_if(replies.begin(), replies.end(), std::mem_fn(&QNetworkReply::isRunning))
            < connectionsPerManager)
            return *manager;
    }
    return *m_managers.emplace_back(std::make_unique<QNetworkAccessManager>());
}

} // namespace belay
