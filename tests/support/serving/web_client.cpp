#include "tests/support/serving/web_client.h"

#include "tests/support/testing.h"

#include <QNetworkReply>
#include <QRegularExpression>

namespace belay::test {

HttpReply WebClient::get(const QString& address, const std::map<QByteArray, QByteArray>& headers)
{
    return await(m_network.get(requestFor(address, headers)));
}

HttpReply WebClient::post(const QString& address, const http::Form& form,
                          const std::map<QByteArray, QByteArray>& headers)
{
    QNetworkRequest request = requestFor(address, headers);
    request.setRawHeader("Content-Type", http::formType);
    return await(m_network.post(request, http::encodeForm(form)));
}

HttpReply WebClient::open(const QString& address, const QString& stopAt)
{
    HttpReply reply = get(address);
    while (reply.status / 100 == 3 && (stopAt.isEmpty() || !reply.headers["location"].contains(stopAt.toUtf8())))
        reply = get(reply.headers["location"]);
    return reply;
}

http::Form WebClient::hiddenFields() const
{
    http::Form fields;
    for (const auto& field : QRegularExpression(R"re(type="hidden" name="(\w+)" value="([^"]*))re").globalMatch(m_page))
        fields[field.captured(1)] = field.captured(2);
    return fields;
}

QNetworkRequest WebClient::requestFor(const QString& address, const std::map<QByteArray, QByteArray>& headers)
{
    m_address = m_address.resolved(QUrl(address));
    QNetworkRequest request(m_address);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setRawHeader("Accept", "text/html");
    for (const auto& [name, value] : headers)
        request.setRawHeader(name, value);
    return request;
}

HttpReply WebClient::await(QNetworkReply* reply)
{
    const std::unique_ptr<QNetworkReply> owned(reply);
    if (!waitUntil([reply] { return reply->isFinished(); }))
        abortTest("No reply came.");
    HttpReply received{.status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(),
                       .body = reply->readAll()};
    for (const auto& [name, value] : reply->rawHeaderPairs())
        received.headers[name.toLower()] = value;
    if (received.status == 200)
        m_page = QString::fromUtf8(received.body);
    return received;
}

} // namespace belay::test
