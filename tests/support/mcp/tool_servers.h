#pragma once

#include "app/tools/mcp/call.h"
#include "app/tools/mcp/client.h"

#include <QTemporaryDir>

namespace belay::test {

/// A program that serves HTTP on loopback, and says "listening on PORT" on standard error.
class ListeningProgram
{
public:
    ListeningProgram(const QString& program, const QStringList& arguments, const QProcessEnvironment& variables = {});
    [[nodiscard]] QUrl url() const { return QString("http://127.0.0.1:%1/mcp").arg(m_port); }

private:
    ChildProcess m_child;
    int m_port = 0;
};

/// `fake_mcp_server`, whose `--help` lists its switches. With `--http` it starts now; otherwise a client starts it.
/// A test folder that uses it needs `RUNS fake_mcp_server`.
class FakeToolServer
{
public:
    explicit FakeToolServer(QStringList switches = {});

    [[nodiscard]] mcp::client::ServerSpec spec() const;
    /// For `mcpServers`.
    [[nodiscard]] Json entry() const;
    /// Whatever arrived with this method, oldest first.
    [[nodiscard]] std::vector<Json> received(const QString& method) const;
    [[nodiscard]] bool waitFor(const QString& method, std::size_t count = 1) const;
    [[nodiscard]] qsizetype processCount() const;
    void stopListening() { m_listening.reset(); }

private:
    QTemporaryDir m_folder;
    QStringList m_arguments;
    std::unique_ptr<ListeningProgram> m_listening;
    QUrl m_url;
};

/// A spec for a stdio server.
mcp::client::ServerSpec programSpec(const QString& program, const QStringList& arguments);

/// Waits for the attempt under way, and gives the problem, which is empty if the server is ready.
QString settle(mcp::client::Client& client);
mcp::client::Call* startCall(mcp::client::Client& client, const QString& tool, const Json& arguments = Json::object());
mcp::client::CallOutcome outcomeOf(mcp::client::Call* call);
mcp::client::CallOutcome callTool(mcp::client::Client& client, const QString& tool,
                                  const Json& arguments = Json::object());
void closeAndWait(mcp::client::Client& client);

} // namespace belay::test
