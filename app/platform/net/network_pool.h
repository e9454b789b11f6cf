#pragma once

#include <QNetworkRequest>
#include <QProcessEnvironment>
#include <QSslConfiguration>

#include <memory>
#include <optional>
#include <vector>

class QNetworkAccessManager;
class QNetworkReply;

namespace belay {

/// Sends HTTP requests, any number at once, from the thread that first uses it.
/// A model's many requests go as a `StreamedPost` instead.
/// A QNetworkAccessManager queues all but six requests to a host, so the pool adds managers as it needs them.
class NetworkPool
{
public:
    /// `environment` may name proxies, and in `SSL_CERT_FILE` authorities to trust besides the system's.
    explicit NetworkPool(const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    ~NetworkPool();
    Q_DISABLE_COPY_MOVE(NetworkPool)

    /// Sends the body at most once, and follows no redirect, which would hand the credentials to another host.
    /// The caller deletes the reply; those that remain go with the pool.
    QNetworkReply* post(QNetworkRequest request, const QByteArray& body);
    /// The same for requests without a body, which Qt may repeat.
    QNetworkReply* get(QNetworkRequest request);
    QNetworkReply* deleteResource(QNetworkRequest request);

private:
    void prepare(QNetworkRequest& request);
    QNetworkAccessManager& managerWithRoom();

    QProcessEnvironment m_environment;
    std::optional<QSslConfiguration> m_tls; ///< Made when first needed, since that reads the system's certificates.
    std::vector<std::unique_ptr<QNetworkAccessManager>> m_managers;
};

} // namespace belay
