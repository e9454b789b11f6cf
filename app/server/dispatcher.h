#pragma once

#include "app/server/attach/subscribers.h"
#include "app/server/auth/host_policy.h"
#include "app/server/rest/route_arguments.h"
#include "app/server/rest/session_replies.h"
#include "app/server/sign_in/sign_in.h"

namespace belay {

/// What differs between the ports of one server.
struct PortPolicy
{
    HostPolicy hosts;
    QString localSecretDigest; ///< Empty on a port that does not take the workspace's local secret.
    bool trustsLoopback = false;
    QString localAccount; ///< As a relay names it, whose machine this one cannot ask.
};

/// Whose program a client of the workspace's local port is. Only this process's own account and root can read the
/// secret that it takes.
Actor accountBehind(const http::Exchange& exchange);

/// Takes a request to its route. It checks the host, the token, the route and the role, in that order, and all
/// before it reads the body.
class Dispatcher
{
public:
    Dispatcher(Host& host, Keyring& keyring, Subscribers& subscribers, Milliseconds outcomeWait);

    void dispatch(http::Exchange& exchange, const PortPolicy& policy);

private:
    void authorize(http::Exchange& exchange, const PortPolicy& policy);
    [[nodiscard]] Result<Caller> identify(const http::Exchange& exchange, const QString& secret,
                                          const PortPolicy& policy) const;
    void admit(http::Exchange& exchange, const Route& route, const RequestTarget& target, const Caller& caller,
               bool byCookie);
    void refuse(http::Exchange& exchange, const Route* route, const RequestTarget& target, const Error& error) const;
    void run(http::Exchange& exchange, const Route& route, const RequestTarget& target, const Caller& caller,
             const QByteArray& body);

    Host& m_host;
    Keyring& m_keyring;
    Subscribers& m_subscribers;
    Milliseconds m_outcomeWait;
    SessionReplies m_replies;
    SignInState m_signIn{m_keyring};
};

} // namespace belay
