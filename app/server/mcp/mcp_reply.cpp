#include "app/server/mcp/mcp_reply.h"

#include "app/platform/json_rpc/json_rpc.h"

namespace belay {
namespace {

int statusOfRpcReply(const Json& reply, bool modern)
{
    using namespace mcp::code;
    const Json& given = member(member(reply, "error"), "code");
    const int fault = given.is_number_integer() ? given.get<int>() : 0;
    if (fault == methodNotFound && modern)
        return 404;
    return fault == parseError || fault == invalidRequest ? 400 : 200;
}

} // namespace

McpReply::McpReply(http::Exchange& exchange, bool modern, QByteArray sessionId)
    : QObject(&exchange), m_exchange(exchange), m_modern(modern), m_sessionId(std::move(sessionId))
{
    // Clients and proxies give up on a reply that shows no sign of life.
    connect(&m_silence, &QTimer::timeout, this, [this] {
        open();
        m_exchange.stream(":\n\n");
    });
    if (exchange.request().header("accept").contains("text/event-stream"))
        m_silence.start(std::chrono::seconds(1));
}

void McpReply::open()
{
    if (std::exchange(m_streaming, true))
        return;
    m_exchange.beginStream(withSession({200, "text/event-stream", {}, {{"X-Accel-Buffering", "no"}}}));
    m_silence.start(std::chrono::seconds(10));
}

void McpReply::notify(const Json& message)
{
    if (!m_silence.isActive())
        return;
    open();
    m_exchange.stream("event: message\ndata: " + toBytes(message) + "\n\n");
}

void McpReply::finish(const Json& message)
{
    if (!m_streaming) {
        m_exchange.respond(withSession(message.is_null()
                                           ? http::Response{202}
                                           : http::jsonResponse(statusOfRpcReply(message, m_modern), message)));
    } else {
        if (!message.is_null())
            notify(message);
        m_exchange.stream({});
    }
    m_silence.stop();
}

http::Response McpReply::withSession(http::Response response) const
{
    if (!m_sessionId.isEmpty())
        response.headers.emplace_back("Mcp-Session-Id", m_sessionId);
    return response;
}

} // namespace belay
