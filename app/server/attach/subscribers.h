#pragma once

#include "app/platform/http/exchange.h"
#include "app/platform/http/socket_limits.h"
#include "app/server/attach/crew_frame.h"
#include "app/server/attach/subscriber.h"
#include "app/server/host/host.h"
#include "app/server/mcp/mcp_endpoint.h"

namespace belay {

/// Owns a server's WebSocket and MCP clients, and dismisses those whose token is revoked.
class Subscribers : public QObject
{
    Q_OBJECT

public:
    Subscribers(Host& host, Keyring& keyring, const http::SocketLimits& limits, mcp::ServingOptions mcpOptions);

    McpEndpoint& mcp() { return m_mcp; }

    /// Each takes over the exchange's connection.
    void feed(http::Exchange& exchange, const Caller& caller, Cursor after, CrewFrameMaker crewFrameFor);
    void attach(http::Exchange& exchange, const Caller& caller);

    /// Also those whose handshake is still under way.
    void dismissAll();
    [[nodiscard]] qsizetype count() const { return children().size(); }

private:
    void add(Subscriber* subscriber);

    Host& m_host;
    Keyring& m_keyring;
    http::SocketLimits m_limits;
    McpEndpoint m_mcp;
    bool m_closing = false;
};

} // namespace belay
