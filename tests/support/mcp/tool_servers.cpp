#include "tests/support/mcp/tool_servers.h"

#include "tests/support/files.h"
#include "tests/support/processes.h"
#include "tests/support/testing.h"

namespace belay::test {
namespace {

QString fakeServerPath()
{
    return QDir::cleanPath(programPath("../tests/bin/fake_mcp_server"));
}

/// `waitUntil` sleeps between events, which would slow a pipe to a few megabytes a second.
void waitOrAbort(const std::function<bool()>& condition, const char* what)
{
    QTimer patience;
    patience.callOnTimeout([what] { abortTest(QString("Waited in vain for %1.").arg(what)); });
    patience.start(std::chrono::minutes(3));
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

} // namespace

using namespace mcp::client;

ListeningProgram::ListeningProgram(const QString& program, const QStringList& arguments,
                                   const QProcessEnvironment& variables)
{
    ProcessSpec spec = programSpec(program, arguments).process;
    spec.environment.insert(variables);
    QObject listener;
    QString said;
    QObject::connect(&m_child, &ChildProcess::errorOutput, &listener,
                     [&said](const QByteArray& bytes) { said += QString::fromUtf8(bytes); });
    must(m_child.start(spec));
    const QRegularExpression announcement("listening on (\\d+)\n");
    waitOrAbort([&] { return said.contains(announcement) || !m_child.isRunning(); }, "a port");
    m_port = announcement.match(said).captured(1).toInt();
    if (m_port == 0)
        abortTest(program + " does not listen: " + said);
}

FakeToolServer::FakeToolServer(QStringList switches) : m_arguments(std::move(switches))
{
    m_arguments << "--journal" << m_folder.filePath("journal");
    writeFile(m_arguments.last(), "");
    if (m_arguments.contains("--http")) {
        m_listening = std::make_unique<ListeningProgram>(fakeServerPath(), m_arguments);
        m_url = m_listening->url();
    }
}

ServerSpec FakeToolServer::spec() const
{
    ServerSpec spec = programSpec(fakeServerPath(), m_arguments);
    spec.url = m_url;
    return spec;
}

Json FakeToolServer::entry() const
{
    if (!m_url.isEmpty())
        return {{"url", m_url.toString()}};
    return {{"command", fakeServerPath()}, {"args", std::vector(m_arguments.begin(), m_arguments.end())}};
}

std::vector<Json> FakeToolServer::received(const QString& method) const
{
    std::vector<Json> found;
    for (const QByteArray& line : readFile(m_arguments.last()).split('\n')) {
        if (const Result<Json> entry = parseJson(line); entry && stringIn(member(*entry, "method")) == method)
            found.push_back(*entry);
    }
    return found;
}

bool FakeToolServer::waitFor(const QString& method, std::size_t count) const
{
    return waitUntil([&] { return received(method).size() >= count; });
}

qsizetype FakeToolServer::processCount() const
{
    return processesMarked(m_folder.path()).size();
}

ServerSpec programSpec(const QString& program, const QStringList& arguments)
{
    return {.name = "fake",
            .process = {program, arguments, QDir::homePath(),
                        minimalEnvironment(QProcessEnvironment::systemEnvironment())}};
}

QString settle(Client& client)
{
    std::optional<QString> problem;
    client.whenSettled(&client, [&] { problem = client.problem(); });
    waitOrAbort([&] { return problem.has_value(); }, "the client to settle");
    return problem.value_or("");
}

Call* startCall(Client& client, const QString& tool, const Json& arguments)
{
    settle(client);
    if (!client.tool(tool))
        abortTest(QString("There is no tool %1. %2").arg(tool, client.problemWithLog()));
    return new Call(client, *client.tool(tool), arguments);
}

CallOutcome outcomeOf(Call* call)
{
    std::optional<CallOutcome> outcome;
    QObject::connect(call, &Call::finished, call, [&outcome](const CallOutcome& given) { outcome = given; });
    waitOrAbort([&] { return outcome.has_value(); }, "a call to finish");
    return outcome.value_or(CallOutcome{});
}

CallOutcome callTool(Client& client, const QString& tool, const Json& arguments)
{
    return outcomeOf(startCall(client, tool, arguments));
}

void closeAndWait(Client& client)
{
    bool closed = false;
    QObject::connect(&client, &Client::closed, &client, [&closed] { closed = true; });
    client.close();
    waitOrAbort([&] { return closed; }, "the client to close");
}

} // namespace belay::test
