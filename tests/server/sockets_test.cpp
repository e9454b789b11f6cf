#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

/// The two WebSockets, as a client that does not behave sees them.
class SocketsTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;

    static QString owned(const QString& path) { return QString("/%1%2").arg(ownerSecret, path); }

    std::unique_ptr<SocketClient> welcomed()
    {
        auto client = std::make_unique<SocketClient>(m_rig->port(), owned("/attach"));
        client->sendPart(wire::pack(wire::Hello{wire::protocolVersion}));
        if (client->next()["type"] != "welcome")
            abortTest("No welcome came.");
        return client;
    }

    /// A frame from a client, with a mask that changes nothing.
    static QByteArray frameOf(const QByteArray& message)
    {
        const QByteArray part = '.' + message;
        const QByteArray length = part.size() < 126
            ? QByteArray(1, static_cast<char>(0x80 | part.size()))
            : '\xfe' + QByteArray::fromHex(QByteArray::number(part.size(), 16).rightJustified(4, '0'));
        return '\x82' + length + QByteArray(4, '\0') + part;
    }

private slots:
    void init()
    {
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve();
    }

    void theFeedStartsWithConnectedAndThenFollows()
    {
        m_rig->propose("nuts", 1);
        SocketClient feed(m_rig->port(), owned("/ws"));
        const Json greeting = feed.next();
        QCOMPARE(greeting["type"], Json("connected"));
        QVERIFY(fromIsoText(stringIn(greeting["timestamp"])));
        QCOMPARE(m_rig->socketCount(), 1);

        const Action action = m_rig->approve(m_rig->propose("bolts", 1).id);
        for (const char* type : {"action_proposed", "action_approved", "action_executed"}) {
            const Json frame = feed.next();
            QCOMPARE(frame["type"], Json(type));
            QCOMPARE(frame["action_id"], encode(action.id));
            QCOMPARE(frame["timestamp"], frame["time"]);
        }
    }

    void noTokenUsesUpTheServer_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QByteArrayList>("headers");
        QTest::addColumn<int>("accepted");
        QTest::newRow("feeds") << QByteArray("GET /ws") << upgradeHeaders() << 101;
        QTest::newRow("attached") << QByteArray("GET /attach") << upgradeHeaders() << 101;
        QTest::newRow("stalled bodies") << QByteArray("POST /ontology/query")
                                        << QByteArrayList{"Content-Length: 9", "Expect: 100-continue"} << 100;
    }

    void noTokenUsesUpTheServer()
    {
        QFETCH(QByteArray, line);
        QFETCH(QByteArrayList, headers);
        QFETCH(int, accepted);
        m_rig->serve({.limits = {.connections = 16, .headTime = 10min, .bodyPause = 10min, .heartbeat = 10min}});
        std::vector<std::unique_ptr<RawClient>> clients;
        const auto flood = [&](const QString& token) {
            int held = 0;
            for (int i = 0; i < 20; ++i) {
                RawClient& client = *clients.emplace_back(std::make_unique<RawClient>(m_rig->port()));
                client.send(httpRequest(line, headers + QByteArrayList{"Authorization: Bearer " + token.toUtf8()}));
                const int status = client.nextReply(false).status;
                held += status == accepted ? 1 : status == 429 ? 0 : 1000;
            }
            return held;
        };
        const QString first = m_rig->addToken("first", Role::Viewer);
        const QString second = m_rig->addToken("second", Role::Viewer);
        QCOMPARE(flood(first), 8);
        VERIFY_CONTAINS(m_rig->call("GET /workspace", {}, first).message(), "This token is at its limit");
        QCOMPARE(m_rig->call("GET /workspace", {}, second).status, 200);
        QVERIFY(flood(second) <= 4);
        QCOMPARE(m_rig->call("POST /workspace/stop").status, 200);

        clients.clear();
        QVERIFY(waitUntil([&] { return m_rig->call("GET /workspace", {}, first).status == 200; }));
    }

    void theFeedReplaysWithoutGapsOrRepeatsWhileMoreHappen()
    {
        const auto startSessions = [this](int count) {
            for (int i = 0; i < count; ++i)
                PendingReply(m_rig->connection(), StartSession{});
        };
        startSessions(1'200);
        m_rig->get(GetWorkspace{});
        SocketClient feed(m_rig->port(), owned("/ws?after=7"));
        QCOMPARE(feed.next()["after"], Json(7));
        for (int seq = 8; seq <= 1'500; ++seq) {
            startSessions(seq < 308 ? 1 : 0);
            QCOMPARE(feed.next()["seq"], Json(seq));
        }

        SocketClient ahead(m_rig->port(), owned("/ws?after=99999"));
        QCOMPARE(ahead.next()["after"], Json(1'500));
    }

    void revokingClosesOnlyThatTokensSockets()
    {
        const QString target = QString("/%1/ws").arg(m_rig->addToken("vic", Role::Viewer));
        SocketClient revoked(m_rig->port(), target);
        SocketClient other(m_rig->port(), owned("/ws"));
        QCOMPARE(other.next()["type"], Json("connected"));
        QCOMPARE(m_rig->call("DELETE /tokens/vic").status, 200);
        QVERIFY(revoked.waitForClose());
        QCOMPARE(revoked.socket().closeCode(), QWebSocketProtocol::CloseCodePolicyViolated);
        QCOMPARE(other.next()["type"], Json("token_revoked"));
    }

    void aSocketThatNeverAnswersOrSaysHelloIsDropped()
    {
        m_rig->serve({.limits = {.heartbeat = 20ms}});
        RawClient mute(m_rig->port());
        QCOMPARE(mute.ask(httpRequest("GET " + owned("/ws").toUtf8(), upgradeHeaders())).status, 101);
        QVERIFY(mute.waitForClose());

        m_rig->serve({.limits = {.headTime = 1s}});
        QCOMPARE(SocketClient(m_rig->port(), owned("/attach")).next()["body"]["reason"]["code"], Json("timeout"));
    }

    void anAttachedClientThatStopsReadingIsDroppedAndSlowsNobody()
    {
        m_rig->serve({.limits = {.heartbeat = 10min, .backlogBytes = mebibyte}});
        const auto reader = connectTo(m_rig->link());
        QVERIFY(reaches(*reader, ConnectionState::Connected));
        RawClient stuck(m_rig->port());
        QCOMPARE(stuck.ask(httpRequest("GET " + owned("/attach").toUtf8(), upgradeHeaders())).status, 101);
        stuck.stopReading();
        stuck.send(frameOf(wire::pack(wire::Hello{wire::protocolVersion})));

        // Each update carries the padded SQL.
        const Json params{{"sql", "UPDATE stock SET note = 'n' WHERE item = 'nuts' -- " + QString(200'000, 'x')}};
        for (int sent = 0; m_rig->socketCount() == 2; ++sent) {
            QVERIFY(sent < 500);
            VERIFY_OK(sendTo(*reader, RejectAction{must(sendTo(*reader, ProposeAction{"edit_rows", params})).id}));
        }
        QCOMPARE(reader->state(), ConnectionState::Connected);
    }

    void requestsInFlightAreCapped()
    {
        const auto client = welcomed();
        m_rig->shop().run("BEGIN EXCLUSIVE");
        for (int number = 1; number <= wire::maxRequestsInFlight + 1; ++number) {
            wire::ClientRequest request =
                wire::requestFor(Connection::newCommandId(), ProposeAction{"take", taking("nuts", 1)["params"]});
            request.number = number;
            client->sendPart(wire::pack(request));
        }
        const Json reply = client->next()["body"];
        m_rig->shop().run("COMMIT");
        QCOMPARE(reply["number"], Json(wire::maxRequestsInFlight + 1));
        QCOMPARE(reply["error"]["code"], Json("limit_exceeded"));
    }

    void badMessagesAreRefused()
    {
        const auto unknown = welcomed();
        unknown->sendPart(wire::pack(wire::ClientRequest{1, {"id"}, "launch_rockets"}));
        VERIFY_CONTAINS(toText(unknown->next()), "launch_rockets");
        unknown->sendPart(wire::pack(wire::ClientRequest{2, {}, "list_events", {{"limit", "many"}}}));
        VERIFY_CONTAINS(toText(unknown->next()), "must be a whole number");

        for (const QByteArray& bytes : {QByteArray("{"), QByteArray("[]"), QByteArray(100'000, '[')}) {
            const auto client = welcomed();
            client->sendPart(bytes);
            QCOMPARE(client->next()["type"], Json("goodbye"));
        }

        const auto endless = welcomed();
        for (int part = 0; part < 5; ++part)
            endless->sendPart(QByteArray(mebibyte, ' '), false);
        QVERIFY(endless->waitForClose());
    }
};

BELAY_TEST(SocketsTest)
#include "sockets_test.moc"
