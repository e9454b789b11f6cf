#include "tests/server/mcp/messages.h"

namespace belay::test {

Json rpc(const Json& id, const QString& method, Json params)
{
    return {{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", std::move(params)}};
}

Json modernRpc(const Json& id, const QString& method, Json params)
{
    params["_meta"].update({{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                            {"io.modelcontextprotocol/clientCapabilities", Json::object()},
                            {"io.modelcontextprotocol/clientInfo", {{"name", "modern"}, {"version", "1"}}}});
    return rpc(id, method, std::move(params));
}

Json initializeAs(const char* client, const char* revision)
{
    return rpc(0, "initialize",
               {{"protocolVersion", revision},
                {"capabilities", Json::object()},
                {"clientInfo", {{"name", client}, {"version", "1"}}}});
}

Json cancellationOf(const Json& id)
{
    return {{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}};
}

Json toolCall(const char* name, const Json& arguments)
{
    return {{"name", name}, {"arguments", arguments}};
}

QString resultText(const Json& response)
{
    const Json& content = member(member(response, "result"), "content");
    return content.empty() ? "No result in " + toText(response) : stringIn(member(content.front(), "text"));
}

Json resultJson(const Json& response)
{
    const Result<Json> json = parseJson(resultText(response).toUtf8());
    if (!json)
        abortTest("No JSON: " + resultText(response));
    return *json;
}

Action awaitCard(Rig& rig)
{
    const ListActions pending{.statuses = {ActionStatus::Proposed}};
    if (!waitUntil([&] { return !rig.get(pending).items.empty(); }))
        abortTest("No card came.");
    return rig.get(pending).items.front();
}

bool becomes(Rig& rig, const ActionId& id, ActionStatus status)
{
    return waitUntil([&] { return rig.get(GetAction{id}).status == status; });
}

StdioPeer::StdioPeer(const QStringList& options)
{
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process.start(programPath("belay"), QStringList{"mcp"} + options);
}

StdioPeer::~StdioPeer()
{
    m_process.kill();
    m_process.waitForFinished();
}

Json StdioPeer::next()
{
    if (!waitUntil([this] { return m_process.canReadLine() || m_process.state() == QProcess::NotRunning; }))
        abortTest("belay mcp said nothing.");
    return m_process.canReadLine() ? must(parseJson(m_process.readLine())) : Json();
}

Json StdioPeer::ask(const Json& request)
{
    send(request);
    return next();
}

int StdioPeer::leave()
{
    m_process.closeWriteChannel();
    return waitUntil([this] { return m_process.state() == QProcess::NotRunning; }) ? m_process.exitCode() : -1;
}

} // namespace belay::test
