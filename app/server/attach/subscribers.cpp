#include "app/server/attach/subscribers.h"

#include "app/server/attach/attached_client.h"
#include "app/server/attach/feed_client.h"

namespace belay {
namespace {

Error shuttingDown()
{
    return {ErrorCode::Disconnected, "The server has shut down."};
}

} // namespace

Subscribers::Subscribers(Host& host, Keyring& keyring, const http::SocketLimits& limits, mcp::ServingOptions mcpOptions)
    : m_host(host), m_keyring(keyring), m_limits(limits), m_mcp(host, keyring, mcpOptions)
{
    connect(&keyring, &Keyring::revoked, this, [this](const QString& tokenDigest) {
        for (Subscriber* subscriber : findChildren<Subscriber*>(Qt::FindDirectChildrenOnly)) {
            if (subscriber->caller().tokenDigest == tokenDigest)
                subscriber->dismiss(tokenRevoked());
        }
    });
}

void Subscribers::feed(http::Exchange& exchange, const Caller& caller, Cursor after, CrewFrameMaker crewFrameFor)
{
    exchange.upgrade([this, caller, after, crewFrameFor](std::unique_ptr<http::WebSocket> socket) {
        add(new FeedClient(caller, m_host.connect(caller.actor), std::move(socket), after, crewFrameFor));
    });
}

void Subscribers::attach(http::Exchange& exchange, const Caller& caller)
{
    exchange.upgrade([this, caller](std::unique_ptr<http::WebSocket> socket) {
        auto* client = new AttachedClient(caller, m_host.connect(caller.actor), std::move(socket), m_limits);
        connect(client, &AttachedClient::introduced, this, [this, client](const QStringList& work) {
            if (allows(client->caller().actor.role, Permission::Operate))
                m_host.wake(work);
            for (AttachedClient* other : findChildren<AttachedClient*>(Qt::FindDirectChildrenOnly))
                other->yieldTo(*client);
        });
        add(client);
    });
}

void Subscribers::dismissAll()
{
    m_closing = true;
    m_mcp.releaseAll();
    for (Subscriber* subscriber : findChildren<Subscriber*>(Qt::FindDirectChildrenOnly))
        subscriber->dismiss(shuttingDown());
}

void Subscribers::add(Subscriber* subscriber)
{
    subscriber->setParent(this);
    if (m_keyring.wasRevoked(subscriber->caller()))
        subscriber->dismiss(tokenRevoked());
    else if (m_closing)
        subscriber->dismiss(shuttingDown());
}

} // namespace belay
