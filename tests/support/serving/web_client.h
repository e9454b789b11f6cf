#pragma once

#include "app/platform/http/browser.h"
#include "tests/support/serving/raw_client.h"

#include <QNetworkAccessManager>

namespace belay::test {

/// Keeps cookies and asks for pages as a browser does, but sends whatever the test says.
class WebClient
{
public:
    /// Each makes one request. An address may be relative to the last one.
    HttpReply get(const QString& address, const std::map<QByteArray, QByteArray>& headers = {});
    HttpReply post(const QString& address, const http::Form& form,
                   const std::map<QByteArray, QByteArray>& headers = {});
    /// Follows redirects, but not one to an address that holds `stopAt`.
    HttpReply open(const QString& address, const QString& stopAt = {});

    /// The hidden fields of the last page.
    [[nodiscard]] http::Form hiddenFields() const;

private:
    QNetworkRequest requestFor(const QString& address, const std::map<QByteArray, QByteArray>& headers);
    HttpReply await(QNetworkReply* reply);

    QNetworkAccessManager m_network;
    QUrl m_address;
    QString m_page;
};

} // namespace belay::test
