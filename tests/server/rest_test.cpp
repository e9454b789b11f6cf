#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class RestTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;

    HttpReply approve(const ActionId& id) { return m_rig->call(QString("POST /actions/%1/approve").arg(id.text)); }

private slots:
    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve({.outcomeWait = 1min});
    }

    void anAgentProposesAndAnOperatorApproves()
    {
        const QString agent = m_rig->addToken("bot", Role::Agent);
        const QString olga =
            stringIn(m_rig->call("POST /tokens", json(R"({"name": "olga", "role": "operator"})")).json()["token"]);
        const HttpReply proposed = m_rig->call("POST /actions", taking("bolts", 3), agent);
        QCOMPARE(proposed.json()["changes"][0]["after"], json(R"({"item": "bolts", "quantity": 7, "note": null})"));
        QCOMPARE(m_rig->quantityOf("bolts"), 10);

        const QString id = stringIn(proposed.json()["id"]);
        const HttpReply approved = m_rig->call(QString("POST /%1/actions/%2/approve").arg(olga, id), {}, {});
        QCOMPARE(approved.status, 200);
        QCOMPARE(approved.json()["status"], Json("executed"));
        QCOMPARE(approved.json()["changes"][0]["after"]["cost"], Json(770011));
        QCOMPARE(m_rig->quantityOf("bolts"), 7);
        QCOMPARE(approve({id}).status, 409);

        const Json events = m_rig->call("GET /audit?action=" + id).json()["events"];
        QCOMPARE(events.size(), 3U);
        QCOMPARE(events[0]["actor"], Json("bot"));
        QCOMPARE(events[1]["actor"], Json("olga"));
        QCOMPARE(m_rig->call("GET /actions/" + m_rig->propose("nuts", 1).id.text, {}, agent).status, 404);
    }

    void aStaleApprovalIsAConflictThatNamesTheNewProposal()
    {
        const Action action = m_rig->propose("bolts", 3);
        m_rig->shop().run("UPDATE stock SET quantity = 5");
        const HttpReply reply = approve(action.id);
        QCOMPARE(reply.status, 409);
        QCOMPARE(reply.json()["action"]["status"], Json("stale"));
        VERIFY_CONTAINS(reply.message(), m_rig->get(GetAction{action.id}).replacedBy.text + '.');

        const QString replacement = "/actions/" + m_rig->get(GetAction{action.id}).replacedBy.text;
        const Json card = m_rig->call("GET " + replacement).json();
        VERIFY_CONTAINS(toText(card["remarks"]), stringIn(reply.json()["action"]["note"]).left(10));
        QCOMPARE(card["reversible"], Json(true));
        QCOMPARE(card["changed_by_others"], Json::array());
        VERIFY_CONTAINS(m_rig->call("POST " + replacement + "/approve", {{"ignore", "card"}}).message(),
                        "no columns to ignore");
    }

    void aHeldOrSlowApprovalIsAccepted()
    {
        m_rig->model().script({Turn::calls("propose_action", taking("bolts", 3))});
        const Session session = m_rig->ask();
        QCOMPARE(m_rig->call(QString("POST /sessions/%1/pause").arg(session.id.text)).json()["status"], Json("paused"));
        const HttpReply held = approve(session.pendingActions.at(0));
        QCOMPARE(held.status, 202);
        QCOMPARE(held.json()["held"], Json(true));

        m_rig->serve({.outcomeWait = 50ms});
        const Action action = m_rig->propose("nuts", 3);
        m_rig->shop().run("BEGIN EXCLUSIVE");
        const int status = approve(action.id).status;
        m_rig->shop().run("COMMIT");
        QCOMPARE(status, 202);
        QVERIFY(waitUntil([&] { return m_rig->quantityOf("nuts") == 97; }));
    }

    void anApprovalOutlivesItsClientAndAShutdownWaitsForOne()
    {
        const Action abandoned = m_rig->propose("bolts", 3);
        const Action awaited = m_rig->propose("nuts", 3);
        m_rig->shop().run("BEGIN EXCLUSIVE");
        RawClient leaves(m_rig->port());
        RawClient stays(m_rig->port());
        leaves.send(httpRequest(QString("POST /%1/actions/%2/approve").arg(ownerSecret, abandoned.id.text).toUtf8()));
        stays.send(httpRequest(QString("POST /%1/actions/%2/approve").arg(ownerSecret, awaited.id.text).toUtf8()));
        QVERIFY(waitUntil([&] { return m_rig->get(GetWorkspace{}).overview.pendingActions == 0; }));
        leaves.socket().abort();

        bool stopped = false;
        const QObject context;
        connect(&m_rig->server(), &Server::stopped, &context, [&stopped] { stopped = true; });
        m_rig->server().shutDown();
        m_rig->get(GetWorkspace{});
        QVERIFY(!stopped);
        m_rig->shop().run("COMMIT");
        QCOMPARE(stays.nextReply().status, 200);
        QVERIFY(waitUntil([&] { return stopped && m_rig->quantityOf("bolts") == 7; }));
    }

    void anIdempotencyKeyMakesARetrySafe()
    {
        const QByteArrayList key{"Idempotency-Key: order-17"};
        const HttpReply first = m_rig->call("POST /sessions", {}, ownerSecret, key);
        QCOMPARE(m_rig->call("POST /sessions", {}, ownerSecret, key).body, first.body);
        QCOMPARE(m_rig->get(ListSessions{}).items.size(), 1U);
        VERIFY_CONTAINS(m_rig->call("POST /actions", taking("bolts", 1), ownerSecret, key).message(),
                        "Idempotency-Key");

        const QString line = QString("POST /actions/%1/approve").arg(m_rig->propose("bolts", 3).id.text);
        for (int attempt = 0; attempt < 2; ++attempt)
            QCOMPARE(m_rig->call(line, {}, ownerSecret, {"Idempotency-Key: 2"}).status, 200);
        QCOMPARE(m_rig->quantityOf("bolts"), 7);
    }

    void listsAreFilteredAndPaged()
    {
        const Action first = m_rig->propose("bolts", 1);
        must(m_rig->send(RejectAction{m_rig->propose("bolts", 2).id}));
        const Action third = m_rig->propose("bolts", 3);
        const Json page = m_rig->call("GET /actions?status=proposed&limit=1&after=").json();
        QCOMPARE(page["actions"][0]["id"], encode(third.id));
        const Json last = m_rig->call("GET /actions?status=proposed&after=" + toText(page["next"])).json();
        QCOMPARE(last["actions"][0]["id"], encode(first.id));
        QCOMPARE(last["next"], Json());
        QCOMPARE(m_rig->call("GET /actions/?status=rejected,failed&status=proposed").json()["actions"].size(), 3U);
        QCOMPARE(m_rig->call("GET /audit?text=action+rej%65cted").json()["events"].size(), 1U);
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const QByteArray& line, const QByteArray& body, int status,
                            const QString& message) { QTest::newRow(name) << line << body << status << message; };
        row("unknown key", "POST /sessions", R"({"promt": "x"})", 400,
            R"(no key of this route's body called "promt". Did you mean "prompt")");
        row("id in the body", "POST /actions/a/approve", R"({"id": "b"})", 400, R"(body called "id")");
        row("key in a POST's query", "POST /sessions?prompt=x", "", 400,
            R"(no key of this route's query called "prompt")");
        row("chosen digest", "POST /tokens", R"({"name": "a", "role": "admin", "digest": "0"})", 400, "digest");
        row("wrong type", "POST /sessions", R"({"prompt": 1})", 400, R"("prompt" must be a string)");
        row("params no object", "POST /actions", R"({"action": "take", "params": [1]})", 400,
            R"("params" must be an object)");
        row("missing key", "POST /tokens", R"({"name": "a"})", 400, R"("role" is missing)");
        row("reserved name", "POST /tokens", R"({"name": "owner", "role": "viewer"})", 400, "reserved");
        row("no object", "POST /sessions", "[]", 400, "JSON object");
        row("no JSON", "POST /sessions", "prompt=x", 400, "Not valid JSON");
        row("no UTF-8", "POST /sessions", "{\"prompt\": \"\xff\"}", 400, "UTF-8");
        row("too deep", "POST /sessions", QByteArray(100'000, '['), 400, "64");
        row("unknown filter", "GET /actions?state=proposed", "", 400, R"(query called "state")");
        row("bad status", "GET /actions?status=open", "", 400, R"("status" must be one of proposed)");
        row("bad cursor", "GET /audit?after=x", "", 400, R"("after" must be a whole number from 0 up)");
        row("bad limit", "GET /sessions?limit=1001", "", 400, R"("limit" must be a whole number from 1 to 1000)");
        row("twice", "GET /audit?action=a&action=b", "", 400, R"("action" is given twice)");
        row("bad number in path", "GET /messages/x/text", "", 400, "seq");
        row("no such record", "POST /actions/act_0/edit", R"({"params": {}})", 404, "act_0");
        row("no such route", "GET /nowhere", "", 404, "/docs");
        row("wrong method", "DELETE /sessions", "", 405, "POST or GET");
        row("no upgrade", "GET /ws", "", 426, "WebSocket");
        row("no such action", "POST /actions", R"({"action": "steal"})", 422, "steal");
        row("bad parameter", "POST /actions", toBytes(taking("nuts", 101)), 422, "amount");
        row("failed check", "POST /actions", toBytes(taking("bolts", 11)), 422, "Enough in stock");
    }
    void mistakesAreNamed()
    {
        QFETCH(QByteArray, line);
        QFETCH(QByteArray, body);
        QFETCH(QString, message);
        const HttpReply reply =
            RawClient(m_rig->port()).ask(httpRequest(line, {QByteArray("Authorization: bearer ") + ownerSecret}, body));
        VERIFY_CONTAINS(reply.message(), message);
        QTEST(reply.status, "status");
    }

    void aBodyMayStartWithAByteOrderMark()
    {
        const QByteArray line = QByteArray("POST /") + ownerSecret + "/sessions";
        QCOMPARE(RawClient(m_rig->port()).ask(httpRequest(line, {}, "\xEF\xBB\xBF{}\r\n")).status, 201);
    }

    void theTokenIsCheckedBeforeTheBodyAndAgainAfterIt()
    {
        QCOMPARE(m_rig->call("POST /sessions", {}, "wrong", {"Content-Length: 1000000"}).status, 401);

        RawClient slow(m_rig->port());
        const QByteArray line = "POST /" + m_rig->addToken("olga", Role::Operator).toUtf8() + "/sessions";
        QCOMPARE(slow.ask(httpRequest(line, {"Content-Length: 2", "Expect: 100-continue"})).status, 100);
        must(m_rig->send(RevokeToken{"olga"}));
        QCOMPARE(slow.ask("{}").status, 401);
    }

    void foreignHostsAndOriginsAreRefused_data()
    {
        QTest::addColumn<QByteArrayList>("headers");
        QTest::addColumn<int>("status");
        const auto row = [](const QByteArrayList& headers, int status) {
            QTest::newRow(headers.join(", ")) << headers << status;
        };
        row({"Host: LOCALHOST:9"}, 200);
        row({"Host: [::1]:9", "Origin: http://[::1]:9"}, 200);
        row({"Host: ops.example", "Origin: https://ops.example"}, 200);
        row({"Host: a.team.example"}, 200);
        row({"Host: 127.0.0.1:9", "Origin: https://ops.example"}, 200);
        row({"Host: other.example"}, 403);
        row({"Host: 127.0.0.1.other.example"}, 403);
        row({"Host: a.b.team.example"}, 403);
        row({"Host: 192.0.2.1"}, 403);
        row({"Host: other.example@localhost"}, 400);
        row({"Host: localhost", "Host: other.example"}, 400);
        row({"Host:"}, 400);
        row({"Origin: https://other.example"}, 403);
        row({"Origin: null"}, 403);
        row({"Host: localhost:9", "Origin: http://localhost:3000"}, 403);
        row({"Host: a.team.example", "Origin: https://b.team.example"}, 403);
    }
    void foreignHostsAndOriginsAreRefused()
    {
        QFETCH(QByteArrayList, headers);
        QFETCH(int, status);
        m_rig->serve({}, {.hosts = {{"ops.example", "*.team.example"}}});
        QCOMPARE(m_rig->call("GET /workspace", {}, ownerSecret, headers).status, status);
        QCOMPARE(m_rig->call("GET /ws", {}, ownerSecret, headers + upgradeHeaders()).status,
                 status == 200 ? 101 : status);
    }

    void theLinkOpensAPageThatKeepsTheTokenAndTextAsText()
    {
        m_rig->configure({{"name", "<script>%1</script>"}});
        const Action action = m_rig->propose("bolts", 3);
        HttpReply page = m_rig->call(QString("GET /%1/").arg(ownerSecret), {}, {});
        VERIFY_CONTAINS(page.body, "<h1>&lt;script&gt;%1&lt;/script&gt;</h1>");
        VERIFY_CONTAINS(page.body, action.id.text);
        QVERIFY(!page.body.contains("<script") && !page.body.contains(ownerSecret));
        QCOMPARE(page.headers["referrer-policy"], "no-referrer");
        QVERIFY(!m_rig->call(QString("GET /%1/%1").arg(ownerSecret), {}, {}).body.contains(ownerSecret));
        QCOMPARE(m_rig->call("GET /wrong/health", {}, {}).status, 401);
    }
};

BELAY_TEST(RestTest)
#include "rest_test.moc"
