#include "app/platform/json_rpc/line_reader.h"
#include "app/programs/cli/options/mcp_options.h"
#include "app/server/mcp/client_handler.h"
#include "app/server/mcp/revision_forms.h"
#include "app/server/mcp/tool_watch.h"

namespace belay {
namespace {

/// Serves the client at the other end of standard input and output.
class StdioServing : public QObject
{
public:
    StdioServing(Invocation& invocation, const mcp::ServingOptions& options)
        : QObject(&invocation),
          m_invocation(invocation),
          m_handler({invocation.connection(), options,
                     [&invocation](const QString& token) -> Result<std::unique_ptr<Connection>> {
                         return invocation.access().connectWith(token);
                     },
                     invocation.connection()},
                    nullptr)
    {
        connect(&m_handler, &mcp::ClientHandler::initialized, this, &StdioServing::watchTools);
        connect(&m_handler, &mcp::ClientHandler::becameIdle, this, &StdioServing::endIfDone);
        readInput(this, [this](const QByteArray& bytes) { read(bytes); });
        invocation.onInterrupt([this] { wrapUp(&mcp::Responder::abort); });
    }

private:
    void read(const QByteArray& bytes)
    {
        for (const Result<QByteArray>& line : m_lines.feed(bytes.isEmpty() ? QByteArray("\n") : bytes))
            receive(line ? parseJson(*line) : line.error());
        if (bytes.isEmpty())
            wrapUp(&mcp::Responder::hurry);
    }

    void receive(Result<Json> body)
    {
        if (!body)
            return send(mcp::unreadable(body.error()));
        m_handler.receive(*std::move(body), [this](mcp::Delivery& delivery) {
            connect(&delivery, &mcp::Delivery::notified, this, &StdioServing::send);
            connect(&delivery, &mcp::Delivery::answered, this, &StdioServing::send);
        });
    }

    void send(const Json& message)
    {
        if (!message.is_null())
            m_invocation.console().printData(toBytes(message) + '\n');
    }

    void watchTools()
    {
        m_watch = std::make_unique<mcp::ToolWatch>(m_invocation.connection(), guest(), nullptr);
        connect(m_watch.get(), &mcp::ToolWatch::changed, this,
                [this] { send(mcp::RpcMessage::notification("notifications/tools/list_changed").toJson()); });
    }

    void wrapUp(void (mcp::Responder::*order)())
    {
        m_watch.reset();
        m_handler.tell(order);
        m_invocation.connection().send(VisitGuest{guest(), Presence::Gone}, this, [this](const Result<Done>& /*told*/) {
            m_hasLeft = true;
            endIfDone();
        });
    }

    void endIfDone()
    {
        if (m_hasLeft && m_handler.isIdle())
            m_invocation.end(ExitStatus::Done);
    }

    [[nodiscard]] GuestName guest() const { return mcp::guestNamed(m_handler.lastName()); }

    Invocation& m_invocation;
    mcp::ClientHandler m_handler;
    mcp::LineReader m_lines{maxInputBytes};
    std::unique_ptr<mcp::ToolWatch> m_watch;
    bool m_hasLeft = false;
};

void serveMcp(Invocation& invocation)
{
    const std::optional<mcp::ServingOptions> options = readMcpOptions(invocation);
    if (options && invocation.openConnection(Scope::Everything))
        new StdioServing(invocation, *options);
}

} // namespace

Verbs mcpVerbs()
{
    return {{.name = "mcp",
             .summary = "Serve Belay's tools and the configured ones to an MCP client, on stdio",
             .options = withMcpOptions({}),
             .run = serveMcp,
             .details =
                 "Put this command in the client's configuration. The client can read and propose, and its calls "
                 "to other servers' tools wait for approval. Never give --operator-tools to a model."}};
}

} // namespace belay
