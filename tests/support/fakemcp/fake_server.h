#pragma once

#include "app/platform/json_rpc/json_rpc.h"

#include <QCommandLineParser>

#include <functional>

namespace belay::test {

/// Where the messages about one request go.
using McpSink = std::function<void(const QByteArray& message)>;

/// An MCP server that misbehaves on request, through its switches or its tools.
class FakeMcpServer
{
public:
    explicit FakeMcpServer(const QCommandLineParser& switches);

    void handle(const mcp::RpcMessage& message, const McpSink& sink);
    /// Adds a line to the file that tests read.
    void record(const Json& entry) const;
    void announceTo(McpSink sink) { m_announcements = std::move(sink); }

private:
    void open(const mcp::RpcMessage& request, const McpSink& sink);
    void list(const mcp::RpcMessage& request, const McpSink& sink) const;
    void call(const mcp::RpcMessage& request, const McpSink& sink);
    void announceChange() const;

    const QCommandLineParser& m_switches;
    Json m_tools = Json::array();
    McpSink m_announcements;
};

/// Serves on a free port of 127.0.0.1, and prints "listening on PORT" to standard error.
void serveOverHttp(FakeMcpServer& server, const QCommandLineParser& switches);

} // namespace belay::test
