#include "app/tools/mcp/stdio_transport.h"

namespace belay::mcp::client {

StdioTransport::StdioTransport(ServerSpec spec) : m_spec(std::move(spec))
{
    connect(&m_child, &ChildProcess::output, this, &StdioTransport::read);
    connect(&m_child, &ChildProcess::errorOutput, this, &Transport::logged);
    connect(&m_child, &ChildProcess::finished, this, [this](const ProcessExit& exit) {
        emit ended(m_fault.value_or(Error{ErrorCode::Unavailable, QString("The server %1.").arg(exit.text())}));
    });
}

Result<> StdioTransport::open()
{
    return m_child.start(m_spec.process);
}

void StdioTransport::send(const RpcMessage& message, const Headers& /*headers*/)
{
    if (m_child.unsentBytes() > maxMessageBytes)
        return giveUp({ErrorCode::Unavailable, "The server has stopped reading its input."});
    m_child.write(message.toLine());
}

void StdioTransport::confirmHandshake(std::function<void()> ready)
{
    send(handshakeConfirmation(), {});
    ready();
}

void StdioTransport::close()
{
    m_child.stop(m_spec.stopGrace);
}

void StdioTransport::read(const QByteArray& bytes)
{
    for (const Result<QByteArray>& line : m_lines.feed(bytes)) {
        // Its id is lost with it, so there is no telling which request it answered.
        if (!line)
            return giveUp(line.error());
        const bool mayBeJson = line->startsWith('{') || line->startsWith('[');
        const Result<std::vector<RpcMessage>> messages = mayBeJson ? readMessages(*line) : Error{};
        if (!messages) {
            emit logged("[stdout] " + *line + '\n');
            continue;
        }
        for (const RpcMessage& message : *messages)
            emit received(message);
    }
}

void StdioTransport::giveUp(const Error& why)
{
    m_fault = why;
    m_child.kill();
}

} // namespace belay::mcp::client
