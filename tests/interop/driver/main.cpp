// What the conformance suite starts: Belay's client, calling the tools that a scenario expects.

#include "tests/support/mcp/tool_servers.h"

#include <QCoreApplication>

using namespace belay;
using namespace belay::mcp::client;
using namespace belay::test;

namespace {

/// Those that the scenario dictates, or else one of each tool.
Json callsToMake(const Client& client)
{
    if (const Result<Json> context = parseJson(qgetenv("MCP_CONFORMANCE_CONTEXT"));
        context && context->contains("toolCalls"))
        return member(*context, "toolCalls");
    Json calls = Json::array();
    for (const Tool& tool : client.tools()) {
        const Json& properties = member(tool.inputSchema(), "properties");
        Json arguments = Json::object();
        if (properties.contains("a"))
            arguments = {{"a", 2}, {"b", 3}};
        if (properties.contains("schema"))
            arguments = {{"schema", client.tools().front().inputSchema()}};
        calls.push_back({{"name", tool.name}, {"arguments", arguments}});
    }
    return calls;
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    Client client({.name = "scenario", .url = QUrl(QCoreApplication::arguments().last())});
    if (const QString problem = settle(client); !problem.isEmpty()) {
        qCritical("%s", qPrintable(problem));
        return 1;
    }
    int status = 0;
    for (const Json& call : callsToMake(client)) {
        const CallOutcome outcome = callTool(client, stringIn(member(call, "name")), member(call, "arguments"));
        if (outcome.kind != CallOutcome::Kind::Answered) {
            qCritical("%s", qPrintable(outcome.text()));
            status = 1;
        }
    }
    closeAndWait(client);
    return status;
}
