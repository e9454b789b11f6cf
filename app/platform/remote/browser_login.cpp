#include "app/platform/remote/browser_login.h"

#include "app/platform/http/browser.h"
#include "app/platform/remote/engine_address.h"
#include "models/base/codec.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QNetworkProxy>
#include <QPointer>

namespace belay {
namespace {

http::Response lastPage(const QString& text)
{
    return http::htmlResponse(
        R"(<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Belay</title><style>)"
        ":root { color-scheme: light dark; font: 16px system-ui, sans-serif; text-align: center; margin-top: 30vh }"
        "</style><p>"
        + text.toHtmlEscaped() + "</p></html>\n");
}

} // namespace

Result<QUrl> parseServerAddress(const QString& text)
{
    const QString given = text.trimmed();
    const QString whole = given.contains("://") ? given : "https://" + given;
    QUrl url(whole.endsWith('/') ? whole : whole + '/', QUrl::StrictMode);
    if (!isSafeForSecrets(url) || !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment()
        || url.path().contains("/belay_")) {
        return Error{ErrorCode::Configuration,
                     "Give the server's address without a token, as in https://belay.example. Only a server on this "
                     "machine may have http://."};
    }
    return url;
}

BrowserLogin::BrowserLogin(QUrl server, QObject* parent)
    : QObject(parent),
      m_server(std::move(server)),
      m_verifier(newSecret()),
      m_listener([this](http::Exchange& exchange) { receive(exchange); }, {.connections = 16})
{ }

void BrowserLogin::start()
{
    m_listener.setProxy(QNetworkProxy::NoProxy);
    // Without a port, the code can still be pasted.
    const QString port = m_listener.listen(QHostAddress::LocalHost) ? QString::number(m_listener.serverPort()) : "";
    const QUrl page = m_server.resolved(
        QUrl::fromEncoded("login?" + http::encodeForm({{"challenge", digestOf(m_verifier.toUtf8())}, {"port", port}})));
    m_client.send({.url = page}, &m_requests, [this, page](const Result<JsonReply>& reply) {
        if (reply && reply->status == 303)
            emit pageReady(page);
        else
            emit failed(reply ? refusalIn(*reply) : reply.error());
    });
}

void BrowserLogin::redeem(const QString& code, const std::function<void(const Result<>&)>& done)
{
    const JsonRequest request{.url = m_server.resolved(QUrl("login/token")),
                              .contentType = "application/json",
                              .body = toBytes({{"code", code.trimmed()}, {"verifier", m_verifier}})};
    m_client.send(request, &m_requests, [this, done](const Result<JsonReply>& reply) {
        if (!reply)
            return done(reply.error());
        const Result<Login> login = reply->status == 201 ? decode<Login>(reply->body) : refusalIn(*reply);
        if (!login)
            return done(login.error());
        done(Done{});
        // Queued, so that the browser has its last page before the program goes on, and perhaps ends.
        QMetaObject::invokeMethod(
            this, [this, login = *login] { emit signedIn(login); }, Qt::QueuedConnection);
    });
}

void BrowserLogin::receive(http::Exchange& exchange)
{
    const QString code = http::fieldOf(http::queryOf(exchange.request()), "code");
    if (code.isEmpty())
        return exchange.respond({.status = 404});
    redeem(code, [waiting = QPointer(&exchange)](const Result<>& redeemed) {
        if (waiting)
            waiting->respond(
                lastPage(redeemed ? "You are signed in. You can close this tab." : redeemed.error().message));
    });
}

Error refusalIn(const JsonReply& reply)
{
    const Json& refusal = member(reply.body, "error");
    const std::optional<ErrorCode> code = enumNamed<ErrorCode>(stringIn(member(refusal, "code")));
    if (!code) {
        return {ErrorCode::Unavailable,
                QString("Something other than Belay answered there, with HTTP status %1.").arg(reply.status)};
    }
    return {*code, revealInvisible(shortened(stringIn(member(refusal, "message")), 500))};
}

} // namespace belay
