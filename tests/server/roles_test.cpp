#include "app/server/rest/routes.h"
#include "models/base/digest.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

namespace {

struct Expectation
{
    const char* roles;         ///< The initials of viewer, aGent, member, operator, admin and hook; or "open".
    int status;                ///< For those roles.
    const char* body = "null"; ///< SERIAL is a new number, QUESTION the open question's, and SESSION an id.
};

constexpr auto tableSpec =
    R"({"title": "Stock", "widgets": [{"type": "table", "title": "All", "query": {"type": "stock"}}]})";

using Expectations = std::map<QString, Expectation>;

/// Their forms and their successes are in pages_test.cpp and sign_in_test.cpp.
Expectations withPageRoutes(Expectations others)
{
    others.insert({
        {"GET /inbox", {"vgmoa", 200}},
        {"GET /inbox/{id}", {"vgmoa", 200}},
        {"POST /inbox/{id}/approve", {"oa", 409}},
        {"POST /inbox/{id}/reject", {"oa", 409}},
        {"POST /inbox/{id}/comments", {"gmoa", 409}},
        {"GET /login", {"open", 404}},
        {"POST /login", {"open", 401}},
        {"GET /login/callback", {"open", 404}},
        {"POST /login/token", {"open", 401, R"({"code": "a", "verifier": "b"})"}},
        {"POST /logout", {"vgmoa", 303}},
        {"GET /pair/{code}", {"open", 404}},
        {"POST /pair/{code}", {"open", 404}},
    });
    return others;
}

Expectations withAutomationRoutes(Expectations others)
{
    others.insert({
        {"GET /automations", {"voa", 200}},
        {"POST /automations/{name}/run", {"oah", 201}},
        {"POST /automations/{name}/pause", {"oa", 200}},
        {"POST /automations/{name}/resume", {"oa", 200}},
        {"PUT /automations/{name}", {"a", 200, R"({"prompt": "Look."})"}},
        {"DELETE /automations/{name}", {"a", 200}},
        {"GET /automations/{name}/runs", {"voa", 200}},
        {"GET /reports", {"voa", 200}},
        {"DELETE /reports/{id}", {"oa", 200}},
    });
    return others;
}

Expectations withHeistRoutes(Expectations others)
{
    others.insert({
        {"POST /api/heist/start",
         {"oa", 200, R"({"session_id": "SERIAL", "agents": ["ann"], "config": {"external": true}})"}},
        {"POST /api/heist/{id}/pause", {"oa", 200}},
        {"POST /api/heist/{id}/resume", {"oa", 200}},
        {"POST /api/heist/{id}/stop", {"oa", 200}},
        {"POST /api/heist/{id}/command", {"oa", 200, R"({"agent": "ann", "command": "Wait."})"}},
        {"GET /api/heist/{id}/commands", {"voa", 200}},
        {"POST /api/heist/{id}/turn", {"oa", 200, R"({"agent": "ann", "turn": 1})"}},
        {"GET /api/heist/{id}/status", {"voa", 200}},
        {"GET /api/heist/active", {"voa", 200}},
        {"POST /api/heist/{id}/detect-mole", {"oa", 200, R"({"agent": "ann"})"}},
        {"GET /api/heist/{id}/mole-status", {"voa", 200}},
        {"POST /api/heist/{id}/evaluate-detection", {"oa", 200}},
        {"POST /api/heist/{id}/reveal-mole", {"oa", 200}},
        {"GET /api/sessions", {"voa", 200}},
        {"GET /api/session/{id}", {"voa", 200}},
        {"GET /api/agent-activity/{id}", {"voa", 200}},
        {"GET /api/tool-stats", {"voa", 200}},
        {"GET /api/stats/summary", {"voa", 200}},
    });
    return others;
}

/// Stated here a second time on purpose: a route that is missing from this list fails the test.
const Expectations& expectations()
{
    static const Expectations all = withAutomationRoutes(withPageRoutes(withHeistRoutes({
        {"GET /health", {"open", 200}},
        {"GET /metrics", {"voa", 200}},
        {"GET /docs", {"open", 200}},
        {"GET /openapi.json", {"open", 200}},
        {"GET /", {"vgmoa", 200}},
        {"GET /workspace", {"vgmoa", 200}},
        {"GET /attach", {"vgmoa", 101}},
        {"POST /sessions", {"moa", 201}},
        {"GET /sessions", {"vmoa", 200}},
        {"GET /sessions/{id}", {"vmoa", 200}},
        {"GET /sessions/{id}/messages", {"vmoa", 200}},
        {"POST /sessions/{id}/messages", {"moa", 200, R"({"text": "And?"})"}},
        {"GET /messages/{seq}/text", {"vmoa", 200}},
        {"POST /sessions/{id}/pause", {"moa", 200}},
        {"POST /sessions/{id}/resume", {"moa", 200}},
        {"POST /sessions/{id}/stop", {"moa", 200}},
        {"POST /workspace/pause", {"oa", 200}},
        {"POST /workspace/resume", {"oa", 200}},
        {"POST /workspace/stop", {"oa", 200}},
        {"POST /sessions/{id}/steer", {"moa", 200, R"({"agent": "ops", "command": "Wait."})"}},
        {"GET /sessions/{id}/commands", {"vmoa", 200}},
        {"PUT /sessions/{id}/budget", {"oa", 200, R"({"model_calls": 9})"}},
        {"POST /sessions/{id}/answer", {"moa", 200, R"({"question": QUESTION, "text": "North."})"}},
        {"POST /sessions/{id}/suspect", {"oa", 200, R"({"agent": "ann"})"}},
        {"POST /sessions/{id}/evaluate", {"oa", 200}},
        {"POST /sessions/{id}/reveal", {"oa", 200}},
        {"GET /agents", {"vmoa", 200}},
        {"GET /agents/{agent}", {"voa", 200}},
        {"PUT /agents/{agent}", {"a", 200, R"({"persona": "guide"})"}},
        {"DELETE /agents/{agent}", {"a", 200}},
        {"GET /agents/{agent}/memory", {"voa", 200}},
        {"DELETE /agents/{agent}/memory", {"oa", 200}},
        {"GET /tool-servers", {"voa", 200}},
        {"POST /dashboards", {"goa", 201, tableSpec}},
        {"GET /dashboards", {"vmoa", 200}},
        {"GET /dashboards/{id}", {"vmoa", 200}},
        {"GET /dashboards/{id}/widgets/{index}", {"vmoa", 200}},
        {"PUT /dashboards/{id}", {"goa", 200, tableSpec}},
        {"DELETE /dashboards/{id}", {"oa", 200}},
        {"GET /analytics", {"voa", 200}},
        {"POST /compare", {"moa", 200, R"({"prompt": "Hello.", "models": ["fake/model", "mock"]})"}},
        {"POST /actions", {"gmoa", 201, R"({"action": "take", "params": {"item": "screws", "amount": 1}})"}},
        {"GET /rules", {"voa", 200}},
        {"POST /rules", {"oa", 201, R"({"tool": "run_shell", "decision": "deny", "session_id": "SESSION"})"}},
        {"DELETE /rules/{name}", {"oa", 200}},
        {"POST /mcp", {"gmoa", 200, R"({"jsonrpc": "2.0", "id": 1, "method": "ping"})"}},
        {"GET /mcp", {"gmoa", 405}},
        {"DELETE /mcp", {"gmoa", 405}},
        {"GET /actions", {"vgmoa", 200}},
        {"GET /actions/{id}", {"vgmoa", 200}},
        {"GET /actions/{id}/changes", {"vgmoa", 200}},
        {"POST /actions/{id}/approve", {"oa", 200}},
        {"POST /actions/{id}/reject", {"oa", 200}},
        {"POST /actions/{id}/edit", {"oa", 201, R"({"params": {"amount": 2}})"}},
        {"POST /actions/{id}/undo", {"oa", 409}},
        {"POST /actions/{id}/erase", {"a", 409}},
        {"GET /actions/{id}/tally", {"vmoa", 200}},
        {"POST /rules/try", {"voa", 200, R"({"tool": "take", "decision": "ask", "approvals": 1})"}},
        {"POST /actions/{id}/comments", {"gmoa", 201, R"({"text": "Noted."})"}},
        {"GET /actions/{id}/trace", {"vmoa", 200}},
        {"GET /search/actions", {"vmoa", 400}},
        {"GET /actions/{id}/export", {"vgmoa", 200}},
        {"POST /imports", {"moa", 422, R"({"table": "stock", "content": ""})"}},
        {"POST /imports/plan", {"moa", 404, R"({"table": "none", "content": ""})"}},
        {"GET /overlaps", {"voa", 200}},
        {"POST /ontology/describe", {"vgmoa", 200}},
        {"POST /ontology/query", {"vgmoa", 200, R"({"type": "stock"})"}},
        {"POST /sources/{source}/ontology/describe", {"vgmoa", 200}},
        {"POST /sources/{source}/ontology/query", {"vgmoa", 200, R"({"type": "stock"})"}},
        {"POST /actions/{id}/resolve", {"oa", 409, R"({"outcome": "failed"})"}},
        {"GET /tower", {"vmoa", 200}},
        {"POST /slack/links", {"oa", 201}},
        {"GET /slack/links", {"oa", 200}},
        {"DELETE /slack/links/{person}", {"oa", 404}},
        {"GET /audit", {"voa", 200}},
        {"GET /audit/writes", {"voa", 200}},
        {"GET /search", {"vmoa", 400}},
        {"GET /sessions/{id}/export", {"vmoa", 200}},
        {"DELETE /sessions/{id}", {"oa", 200}},
        {"GET /audit/verify", {"voa", 200}},
        {"GET /ws", {"voa", 101}},
        {"POST /tokens", {"a", 201, R"({"name": "new", "role": "admin"})"}},
        {"GET /tokens", {"a", 200}},
        {"DELETE /tokens/{name}", {"a", 200}},
    })));
    return all;
}

/// Why `value` does not fit the schema, or nothing. Objects may hold no key that the schema lacks.
QString misfit(const Json& value, const Json& schema, const Json& document)
{
    if (schema.contains("$ref"))
        return misfit(value, document.at(Json::json_pointer(schema["$ref"].get<std::string>().substr(1))), document);
    const bool isInteger = value.is_number_integer() && std::ranges::count(schema["type"], Json("integer")) > 0;
    const Json type = isInteger ? "integer" : value.type_name();
    if (std::ranges::count(schema["type"], type) == 0
        || (schema.contains("enum") && std::ranges::count(schema["enum"], value) == 0))
        return toText(value) + " is no " + toText(schema);
    if (!value.is_structured())
        return {};
    QString found;
    for (const Json& key : member(schema, "required"))
        found += value.contains(key.get<std::string>()) ? QString() : toText(key) + " is missing. ";
    for (const auto& item : value.items()) {
        if (value.is_array())
            found += misfit(item.value(), schema["items"], document);
        else if (schema.contains("properties") && !schema["properties"].contains(item.key()))
            found += QString::fromStdString(item.key()) + " is not described. ";
        else if (schema.contains("properties"))
            found += misfit(item.value(), schema["properties"][item.key()], document);
    }
    return found;
}

} // namespace

class RolesTest : public QObject
{
    Q_OBJECT

    ServedRig m_rig;
    std::map<char, QString> m_tokens;
    Json m_openApi;
    SessionId m_idle;
    int m_made = 0;
    int m_proposed = 0;
    qint64 m_question = 0;

    /// The member's, so that every role that may use the route finds it.
    Session sessionOfMember(const QString& prompt = "Go on.")
    {
        const Json started = m_rig.call("POST /sessions", {{"prompt", prompt}}, m_tokens['m']).json();
        return m_rig.rest({stringIn(started["id"])});
    }

    Session sessionFor(const QString& path)
    {
        if (path.contains(QRegularExpression("^/api/|/(suspect|evaluate|reveal)$")))
            return must(m_rig.send(StartSession{.agents = {"ann", "bob"}, .drill = true, .external = true}));
        if (!path.endsWith("/answer"))
            return sessionOfMember();
        m_rig.model().script({Turn::calls("call_tower", {{"message", "Which depot?"}, {"why", "blocked"}})});
        Session session = sessionOfMember();
        m_question = session.questions.at(0).number;
        return session;
    }

    Json bodyFor(const Expectation& expected)
    {
        QByteArray body = expected.body;
        body.replace("SESSION", m_idle.text.toUtf8());
        return json(
            body.replace("SERIAL", QByteArray::number(++m_made)).replace("QUESTION", QByteArray::number(m_question)));
    }

    QString automationPathFor(QString path, const QByteArray& method)
    {
        // Either is refused if the automation is in that state already.
        std::ignore =
            path.endsWith("/resume") ? m_rig.send(PauseAutomation{"ticket"}) : m_rig.send(ResumeAutomation{"ticket"});
        if (path.startsWith("/reports/"))
            return path.replace("{id}", must(m_rig.send(RunAutomation{"ticket"})).id.text);
        if (method != "PUT" && method != "DELETE")
            return path.replace("{name}", "ticket");
        must(m_rig.send(SaveAutomation{"spare", {{"prompt", "Wait."}}}));
        return path.replace("{name}", "spare");
    }

    /// The route's path, naming a new record on which it can succeed. Actions are the proposer's own.
    QString pathFor(const Route& route, char proposer)
    {
        QString path = route.path;
        if (path.startsWith("/automations/") || path.startsWith("/reports/"))
            return automationPathFor(path, route.method);
        if (path.startsWith("/pair/"))
            return path.replace("{code}", "absent");
        if (path.startsWith("/actions/") || path.startsWith("/inbox/")) {
            // The same proposal again would get the card that is already open.
            const Json action =
                m_rig.call("POST /actions", taking("nuts", ++m_proposed % 90 + 2), m_tokens[proposer]).json();
            return path.replace("{id}", stringIn(action["id"]));
        }
        if (path.startsWith("/tokens/")) {
            const QString name = QString("spare%1").arg(++m_made);
            m_rig.addToken(name, Role::Viewer);
            return path.replace("{name}", name);
        }
        if (path.startsWith("/sources/"))
            return path.replace("{source}", "shop");
        if (path.startsWith("/rules/"))
            return path.replace("{name}", must(m_rig.send(AddRule{{.tool = "run_shell", .sessionId = m_idle}})).name);
        if (path.startsWith("/dashboards/"))
            return path.replace("{id}", must(m_rig.send(SaveDashboard{.spec = json(tableSpec)})).id.text)
                .replace("{index}", "0");
        if (path.startsWith("/agents/"))
            return path.replace("{agent}", must(m_rig.send(SaveAgent{"clerk", "{}"})).name);
        if (!path.contains('{'))
            return path;
        const Session session = route.method == "DELETE" ? must(m_rig.send(StartSession{})) : sessionFor(path);
        if (path.endsWith("/resume"))
            must(sendTo(*m_rig.host().connect({"mel", session.crew ? Role::Admin : Role::Member}),
                        PauseSession{session.id}));
        if (path.contains("{seq}"))
            return path.replace("{seq}", QString::number(m_rig.transcript(session.id).front().seq));
        return path.replace("{id}", session.id.text);
    }

private slots:
    void initTestCase()
    {
        m_rig.model().respondWith([](const SeenRequest&) { return Turn::calls("propose_action", taking("bolts", 1)); });
        m_rig.configure({{"automations", {{"ticket", {{"hook", true}, {"prompt", "Look."}}}}}});
        m_rig.serve();
        const QString hook = "the-hooks-secret";
        must(m_rig.send(AddToken{
            .tokenName = "hook", .role = Role::Hook, .digest = digestOf(hook.toUtf8()), .automation = "ticket"}));
        m_tokens = {{'v', m_rig.addToken("vic", Role::Viewer)},
                    {'g', m_rig.addToken("bot", Role::Agent)},
                    {'m', m_rig.addToken("mel", Role::Member)},
                    {'o', m_rig.addToken("olga", Role::Operator)},
                    {'a', m_rig.addToken("adam", Role::Admin)},
                    {'h', hook},
                    {'-', ""},
                    {'x', "belay_wrong"},
                    {'r', m_rig.addToken("revoked", Role::Admin)}};
        must(m_rig.send(RevokeToken{"revoked"}));
        m_idle = must(m_rig.send(StartSession{})).id;
        m_openApi = m_rig.call("GET /openapi.json").json();
        // Three of them are no role's.
        QCOMPARE(std::ssize(m_tokens) - 3, allNames<Role>().size());
    }

    void everyExpectationHasItsRoute() { QCOMPARE(routes().size(), expectations().size()); }

    void everyRouteMeetsEveryRole_data()
    {
        QTest::addColumn<int>("index");
        for (int i = 0; i < std::ssize(routes()); ++i)
            QTest::newRow(qPrintable(routes()[i].method + ' ' + routes()[i].path)) << i;
    }
    void everyRouteMeetsEveryRole()
    {
        QFETCH(int, index);
        const Route& route = routes()[index];
        QVERIFY(expectations().contains(QTest::currentDataTag()));
        const Expectation& expected = expectations().at(QTest::currentDataTag());
        const bool isOpenToAll = expected.roles == QByteArray("open");

        QString line;
        for (const auto& [initial, token] : m_tokens) {
            const bool isValid = QByteArray("vgmoah").contains(initial);
            const bool isAllowed = isOpenToAll || (isValid && QByteArray(expected.roles).contains(initial));
            if (line.isEmpty() || initial == 'm')
                line = route.method + ' ' + pathFor(route, initial == 'm' ? 'm' : 'g');
            const Json lastEvent = encode(m_rig.get(ListEvents{.order = Order::NewestFirst, .limit = 1}));
            HttpReply reply = m_rig.call(line, bodyFor(expected), token,
                                         expected.status == 101 ? upgradeHeaders() : QByteArrayList());

            const int status = isAllowed ? expected.status : isValid ? 403 : 401;
            QVERIFY2(
                reply.status == status,
                qPrintable(QString("%1 got %2: %3").arg(QString(initial), QString::number(reply.status), reply.body)));
            QVERIFY(token.isEmpty() || !reply.body.contains(token.toUtf8()));
            // The Heist API refuses with the status 200.
            if (isAllowed && route.path.startsWith("/api/"))
                QCOMPARE(member(reply.json(), "error"), Json());
            if (!isAllowed)
                QCOMPARE(encode(m_rig.get(ListEvents{.order = Order::NewestFirst, .limit = 1})), lastEvent);

            const Json& described =
                m_openApi["paths"][route.path.toStdString()][route.method.toLower().toStdString()]["responses"].at(
                    std::to_string(status));
            if (reply.headers["content-type"] == "application/json")
                QCOMPARE(misfit(reply.json(), described.at("content").at("application/json").at("schema"), m_openApi),
                         "");
            if (!isAllowed || route.method == "GET")
                continue;
            line.clear();
            for (const Session& session : m_rig.get(ListSessions{.limit = 1}).items)
                m_rig.rest(session.id);
        }
    }

    void theDocsNameEveryRouteAndLoadNothing()
    {
        HttpReply reply = m_rig.call("GET /docs", {}, {});
        const QString page = reply.body;
        for (const auto& [line, expected] : expectations())
            VERIFY_CONTAINS(page,
                            QString("%1</code> <code>%2</code>").arg(line.section(' ', 0, 0), line.section(' ', 1)));
        for (const auto& link : QRegularExpression("(?:href|src)=\"([^\"]*)").globalMatch(page))
            QVERIFY2(link.captured(1) == "openapi.json" || page.contains("id=\"" + link.captured(1).mid(1) + '"'),
                     qPrintable(link.captured()));
        VERIFY_CONTAINS(reply.headers["content-security-policy"], "default-src 'none'");
    }
};

BELAY_TEST(RolesTest)
#include "roles_test.moc"
