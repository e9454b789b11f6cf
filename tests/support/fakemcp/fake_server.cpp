#include "tests/support/fakemcp/fake_server.h"

#include "app/platform/json_rpc/revisions.h"

#include <QFile>
#include <QThread>

namespace belay::test {
namespace {

using mcp::RpcMessage;

void send(const McpSink& sink, const RpcMessage& message)
{
    sink(toBytes(message.toJson()));
}

Json toolNamed(const QString& name)
{
    const Json text = {{"type", "string"}, {"x-mcp-header", "Text"}};
    return {{"name", name},
            {"description", "The fake tool " + name},
            {"inputSchema", {{"type", "object"}, {"properties", {{"text", text}}}}},
            {"annotations", {{"readOnlyHint", name == "echo"}}}};
}

Json textResult(const QString& text)
{
    const Json block = {{"type", "text"}, {"text", text}};
    return {{"content", Json::array({block})}};
}

} // namespace

FakeMcpServer::FakeMcpServer(const QCommandLineParser& switches) : m_switches(switches)
{
    for (const char* name :
         {"echo", "write", "hang", "die", "log", "raw", "env", "progress", "grow", "redefine", "ask", "fail"})
        m_tools.push_back(toolNamed(name));
    if (m_switches.isSet("tool"))
        m_tools.push_back(*parseJson(m_switches.value("tool").toUtf8()));
}

void FakeMcpServer::record(const Json& entry) const
{
    if (QFile journal(m_switches.value("journal")); m_switches.isSet("journal") && journal.open(QIODevice::Append))
        journal.write(toBytes(entry) + '\n');
}

void FakeMcpServer::handle(const RpcMessage& message, const McpSink& sink)
{
    if (message.kind != RpcMessage::Kind::Request || m_switches.isSet("mute"))
        return;
    if (message.method == "server/discover" || message.method == "initialize") {
        open(message, sink);
    } else if (m_switches.isSet("modern") && mcp::metaIn(message.params, mcp::meta::revision) != mcp::modernRevision) {
        send(sink, RpcMessage::failure(message.id, {mcp::code::invalidParams, "No revision in _meta."}));
    } else if (message.method == "subscriptions/listen") {
        m_announcements = sink;
        send(sink, RpcMessage::notification("notifications/subscriptions/acknowledged"));
    } else if (message.method == "tools/list") {
        list(message, sink);
    } else {
        call(message, sink);
    }
}

void FakeMcpServer::open(const RpcMessage& request, const McpSink& sink)
{
    const bool isProbe = request.method == "server/discover";
    if (isProbe && m_switches.value("on-probe") == "exit")
        std::exit(1);
    if (isProbe && m_switches.value("on-probe") == "ignore")
        return;
    if (isProbe != m_switches.isSet("modern"))
        return send(sink, RpcMessage::failure(request.id, {mcp::code::methodNotFound, "Method not found"}));

    Json result = {{"capabilities", {{"tools", {{"listChanged", true}}}}}};
    if (isProbe)
        result["supportedVersions"] = Json::array({mcp::modernRevision});
    else
        result["protocolVersion"] = m_switches.value("revision");
    send(sink, RpcMessage::success(request.id, result));
}

void FakeMcpServer::list(const RpcMessage& request, const McpSink& sink) const
{
    // Pages of five. The second one's cursor is the empty string, which is valid.
    const Json& cursor = member(request.params, "cursor");
    const std::size_t first = cursor.is_null() ? 0 : 5 + stringIn(cursor).size();
    Json result = {{"tools", Json::array()}};
    for (std::size_t index = first; index < std::min(first + 5, m_tools.size()); ++index)
        result["tools"].push_back(m_tools[index]);
    if (first + 5 < m_tools.size())
        result["nextCursor"] = std::string(first, 'x');
    else if (m_switches.isSet("endless"))
        result = {{"tools", Json::array()}, {"nextCursor", cursor}};
    send(sink, RpcMessage::success(request.id, result));
}

void FakeMcpServer::call(const RpcMessage& request, const McpSink& sink)
{
    const QString name = stringIn(member(request.params, "name"));
    const Json& arguments = member(request.params, "arguments");
    const int times = arguments.value("times", 1);
    QString text = stringIn(member(arguments, "text"));
    if (name == "hang")
        return;
    if (name == "die")
        std::exit(3);
    if (name == "fail")
        return send(sink, RpcMessage::failure(request.id, {mcp::code::invalidParams, text}));
    if (name == "raw")
        return sink(text.replace("ID", toText(request.id)).toLatin1().repeated(times));

    if (name == "log") {
        const QByteArray noise = std::exchange(text, "logged").toUtf8().repeated(times);
        std::fwrite(noise.constData(), 1, noise.size(), stderr);
    } else if (name == "env") {
        text = qEnvironmentVariable(qPrintable(text), "unset");
    } else if (name == "progress") {
        const Json& token = mcp::metaIn(request.params, mcp::meta::progressToken);
        for (int step = 1; step <= times; ++step) {
            QThread::msleep(arguments.value("pause", 0));
            send(sink,
                 RpcMessage::notification("notifications/progress",
                                          {{"progressToken", token}, {"progress", step}, {"total", times}}));
        }
    } else if (name == "grow") {
        m_tools.push_back(toolNamed(text));
        announceChange();
    } else if (name == "redefine") {
        m_tools[1]["description"] = text;
        announceChange();
    } else if (name == "ask") {
        send(sink, RpcMessage::request("ping", "ping"));
        send(sink, RpcMessage::request("sample", "sampling/createMessage"));
    }
    send(sink, RpcMessage::success(request.id, textResult(text)));
}

void FakeMcpServer::announceChange() const
{
    if (m_announcements)
        send(m_announcements, RpcMessage::notification("notifications/tools/list_changed"));
}

} // namespace belay::test
