#pragma once

#include "app/config/server_spec.h"
#include "app/platform/json_rpc/line_reader.h"
#include "app/tools/mcp/transport.h"

namespace belay::mcp::client {

/// A server as a child process. What it prints that is no message goes to the log, like its standard error.
class StdioTransport : public Transport
{
public:
    explicit StdioTransport(ServerSpec spec);

    Result<> open() override;
    void send(const RpcMessage& message, const Headers& headers) override;
    void confirmHandshake(std::function<void()> ready) override;
    void close() override;

private:
    void read(const QByteArray& bytes);
    void giveUp(const Error& why);

    ServerSpec m_spec;
    ChildProcess m_child;
    LineReader m_lines{maxMessageBytes};
    std::optional<Error> m_fault;
};

} // namespace belay::mcp::client
