#include "tests/support/towers/fake_herdr.h"

#include "tests/support/testing.h"

namespace belay::test {
namespace {

Json herdrWorkspace(const char* id, const char* label, const char* tab, bool linked)
{
    return {{"workspace_id", id},
            {"number", 1},
            {"label", label},
            {"focused", false},
            {"pane_count", 1},
            {"tab_count", 1},
            {"active_tab_id", tab},
            {"agent_status", "idle"},
            {"worktree",
             {{"repo_key", "shop"},
              {"repo_name", "shop"},
              {"repo_root", "/shop"},
              {"checkout_path", QString("/") + label},
              {"is_linked_worktree", linked}}}};
}

Json herdrTab(const char* id, const char* workspace, const char* label)
{
    return {{"tab_id", id},     {"workspace_id", workspace}, {"number", 1},           {"label", label},
            {"focused", false}, {"pane_count", 1},           {"agent_status", "idle"}};
}

Json herdrPane(const char* id, const char* workspace, const char* tab, const char* more)
{
    Json pane{{"pane_id", id}, {"terminal_id", id}, {"workspace_id", workspace},
              {"tab_id", tab}, {"focused", false},  {"agent_status", "idle"},
              {"revision", 1}};
    pane.update(json(more));
    return pane;
}

Json statusSubscription(const char* pane)
{
    return {{"type", "pane.agent_status_changed"}, {"pane_id", pane}};
}

} // namespace

FakeHerdr::FakeHerdr()
{
    m_snapshot = json(R"({"version": "0.8.2", "protocol": 20, "layouts": [], "agents": [], "from_the_future": 1})");
    m_snapshot["workspaces"] = {herdrWorkspace("w2", "shop-fix", "t2", true),
                                herdrWorkspace("w1", "shop", "t1", false)};
    m_snapshot["tabs"] = {herdrTab("t1", "w1", "code"), herdrTab("t2", "w2", "work")};
    m_snapshot["panes"] = {herdrPane("p1", "w1", "t1", R"({"agent": null, "agent_status": "unknown"})"),
                           herdrPane("p2", "w1", "t1", R"({"agent": "claude", "tokens": {"sb_role": "lead"}})"),
                           herdrPane("p3", "w2", "t2", R"({"agent": "codex", "label": "fixer"})")};
    qputenv("HERDR_SOCKET_PATH", path().toUtf8());

    connect(&m_server, &QLocalServer::newConnection, this, [this] {
        QLocalSocket* client = m_server.nextPendingConnection();
        connect(client, &QLocalSocket::readyRead, this, [this, client] {
            if (m_subscriptions.contains(client))
                client->disconnectFromServer();
            else if (client->canReadLine())
                answer(client, must(parseJson(client->readLine())));
        });
        connect(client, &QLocalSocket::disconnected, this, [this, client] {
            m_subscriptions.erase(client);
            client->deleteLater();
        });
    });
    start();
}

FakeHerdr::~FakeHerdr()
{
    stop();
    qunsetenv("HERDR_SOCKET_PATH");
}

void FakeHerdr::start()
{
    if (!m_server.listen(path()))
        abortTest(m_server.errorString());
}

void FakeHerdr::stop()
{
    m_server.close();
    for (QLocalSocket* client : m_server.findChildren<QLocalSocket*>())
        client->abort();
}

void FakeHerdr::setStatus(const char* pane, const char* status)
{
    Json event{{"pane_id", pane}, {"agent_status", status}};
    for (Json& each : m_snapshot["panes"]) {
        if (each["pane_id"] != pane)
            continue;
        each["agent_status"] = status;
        event["workspace_id"] = each["workspace_id"];
    }
    for (Json& workspace : m_snapshot["workspaces"]) {
        if (workspace["workspace_id"] == event["workspace_id"])
            workspace["agent_status"] = status;
    }
    publish(statusSubscription(pane), "subscription_event", {{"event", "pane.agent_status_changed"}, {"data", event}});
}

void FakeHerdr::addAgent(const char* pane, const char* name)
{
    Json& added = m_snapshot["panes"].emplace_back(herdrPane(pane, "w1", "t1", "{}"));
    added["agent"] = name;
    publish({{"type", "pane.created"}}, "event",
            {{"event", "pane_created"}, {"data", {{"type", "pane_created"}, {"pane", added}}}});
}

int FakeHerdr::count(const char* method) const
{
    return static_cast<int>(
        std::ranges::count_if(m_traffic, [method](const Json& entry) { return member(entry[1], "method") == method; }));
}

bool FakeHerdr::isWatched(const char* pane) const
{
    return std::ranges::any_of(m_subscriptions, [pane](const auto& entry) {
        return std::ranges::count(entry.second, statusSubscription(pane)) > 0;
    });
}

int FakeHerdr::openConnections() const
{
    return static_cast<int>(
        std::ranges::count(m_server.findChildren<QLocalSocket*>(), QLocalSocket::ConnectedState, &QLocalSocket::state));
}

void FakeHerdr::answer(QLocalSocket* client, const Json& request)
{
    m_traffic.push_back(Json::array({"request", request}));
    const Json& id = member(request, "id");
    const Json& method = member(request, "method");
    if (method == "session.snapshot" && rawReply) {
        client->write(*rawReply);
        return;
    }
    if (method == "events.subscribe" && !refusesSubscriptions) {
        m_subscriptions[client] = request["params"]["subscriptions"];
        send(client, "success_response", {{"id", id}, {"result", {{"type", "subscription_started"}}}});
        // Herdr replays old events. This one is no longer true.
        return send(
            client, "event",
            json(
                R"({"event": "pane_closed", "data": {"type": "pane_closed", "pane_id": "p2", "workspace_id": "w1"}})"));
    }
    if (method == "session.snapshot")
        send(client, "success_response",
             {{"id", id}, {"result", {{"type", "session_snapshot"}, {"snapshot", m_snapshot}}}});
    else if (method == "events.subscribe")
        send(client, "error_response", {{"id", id}, {"error", {{"code", "invalid_request"}, {"message", "No."}}}});
    else
        abortTest("Herdr was sent " + toText(request));
    client->disconnectFromServer();
}

void FakeHerdr::send(QLocalSocket* client, const char* schema, const Json& message)
{
    m_traffic.push_back(Json::array({schema, message}));
    client->write(toBytes(message) + '\n');
}

void FakeHerdr::publish(const Json& subscription, const char* schema, const Json& event)
{
    for (const auto& [client, wanted] : m_subscriptions) {
        if (std::ranges::count(wanted, subscription) > 0)
            send(client, schema, event);
    }
}

} // namespace belay::test
