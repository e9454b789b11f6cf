#pragma once

#include "app/platform/http/listener.h"
#include "app/platform/remote/json_client.h"
#include "models/records/actor.h"

#include <QUrl>

namespace belay {

/// What a server gives a program whose user has signed in.
struct Login
{
    QString token;
    QString person;
    Role role = Role::Viewer;
    std::optional<Timestamp> expiresAt;

    static void fields(auto& self, auto field)
    {
        field("token", self.token);
        field("person", self.person);
        field("role", self.role);
        field("expires_at", self.expiresAt);
    }
};

/// Reads `[https://]HOST[:PORT][/PATH]`, the address of a server at which to sign in.
Result<QUrl> parseServerAddress(const QString& text);

/// A program's side of signing in. The server deals with the provider, and then shows a single-use code, which the
/// browser brings to a port on loopback or the user pastes. The code works only together with this object's secret.
class BrowserLogin : public QObject
{
    Q_OBJECT

public:
    BrowserLogin(QUrl server, QObject* parent);

    /// Asks the server whether one can sign in there. `pageReady` or `failed` follows.
    void start();
    void redeem(const QString& code, const std::function<void(const Result<>&)>& done);

signals:
    void pageReady(const QUrl& page);
    void signedIn(const belay::Login& login);
    void failed(const belay::Error& error);

private:
    void receive(http::Exchange& exchange);

    QUrl m_server;
    QString m_verifier;
    JsonClient m_client;
    QObject m_requests; ///< Their context, which has to go before the client does.
    http::Listener m_listener;
};

/// The refusal in a Belay server's reply.
Error refusalIn(const JsonReply& reply);

} // namespace belay
