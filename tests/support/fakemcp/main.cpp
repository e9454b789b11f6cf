#include "tests/support/fakemcp/fake_server.h"

#include <csignal>
#include <iostream>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

namespace {

void serveOverStdio(FakeMcpServer& server, const QCommandLineParser& switches)
{
    const McpSink print = [](const QByteArray& message) { std::cout << message.constData() << std::endl; };
    if (!switches.isSet("modern"))
        server.announceTo(print);
    std::size_t toHold = switches.isSet("late") ? 1 : 0;
    std::vector<mcp::RpcMessage> held;
    for (std::string line; std::getline(std::cin, line);) {
        const Json json = *parseJson(line);
        server.record(json);
        held.push_back(*mcp::RpcMessage::fromJson(json));
        if (held.size() <= toHold)
            continue;
        toHold = 0;
        for (const mcp::RpcMessage& message : std::exchange(held, {}))
            server.handle(message, print);
    }
    server.record({{"method", "end of input"}});
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser switches;
    switches.addOptions({{"http", "Serve Streamable HTTP, not stdio."},
                         {"port", "On this port.", "port", "0"},
                         {"status", "Answer every HTTP request with this.", "status"},
                         {"modern", "Speak only 2026-07-28."},
                         {"revision", "Answer the handshake with this.", "revision", "2025-11-25"},
                         {"on-probe", "Meet server/discover with ignore or exit.", "way"},
                         {"late", "Answer the first message only once the second has come."},
                         {"mute", "Never answer."},
                         {"endless", "Always offer another page of tools."},
                         {"tool", "List this tool too.", "json"},
                         {"stubborn", "Ignore the end of input and SIGTERM."},
                         {"journal", "Append whatever arrives to this.", "file"}});
    switches.addHelpOption();
    switches.process(application);

    FakeMcpServer server(switches);
    if (switches.isSet("http")) {
        serveOverHttp(server, switches);
        return QCoreApplication::exec();
    }
    if (switches.isSet("stubborn"))
        std::signal(SIGTERM, SIG_IGN);
    serveOverStdio(server, switches);
    while (switches.isSet("stubborn"))
        pause();
    return 0;
}
