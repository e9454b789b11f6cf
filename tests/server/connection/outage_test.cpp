#include "tests/support/serving/cutting_proxy.h"
#include "tests/support/serving/served_rig.h"

#include <QElapsedTimer>
#include <QWebSocketServer>

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

/// The promises of connection.h that only a remote connection can be put to.
class OutageTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ServedRig> m_rig;
    std::unique_ptr<CuttingProxy> m_proxy;
    std::unique_ptr<RemoteConnection> m_connection;
    std::vector<qint64> m_heard;
    Overview m_overview;

    void attach(RemoteOptions options = {.patience = 5min}, const QString& token = ownerSecret)
    {
        m_connection = connectTo(loopbackLink(m_proxy->port(), token), std::move(options));
        connect(m_connection.get(), &Connection::updated, this, [this](const Update& update) {
            m_overview = update.overview;
            for (const Event& event : update.events)
                m_heard.push_back(event.seq);
        });
        if (!reaches(*m_connection, ConnectionState::Connected))
            abortTest("It did not connect.");
    }

    bool cut()
    {
        m_proxy->cut();
        return reaches(*m_connection, ConnectionState::Reconnecting);
    }

    bool restore()
    {
        m_proxy->restore();
        return reaches(*m_connection, ConnectionState::Connected);
    }

    ActionStatus statusOf(const Action& action) { return m_rig->get(GetAction{action.id}).status; }

private slots:
    void init()
    {
        m_heard.clear();
        m_rig = std::make_unique<ServedRig>();
        m_rig->serve();
        m_proxy = std::make_unique<CuttingProxy>(m_rig->port());
    }

    void cleanup()
    {
        m_connection.reset();
        m_proxy.reset();
        m_rig.reset();
    }

    void missedEventsArriveOnceEachWhileMoreHappen()
    {
        attach();
        m_rig->propose("nuts", 1);
        for (const int missed : {1, 1'200}) {
            QVERIFY(cut());
            VERIFY_CONTAINS(m_connection->failure()->message, m_connection->location());
            for (int i = 0; i < missed; ++i)
                PendingReply(m_rig->connection(), StartSession{});
            m_rig->propose("bolts", missed % 7);
            m_proxy->restore();
            while (m_connection->state() != ConnectionState::Connected)
                must(m_rig->send(StartSession{}));
        }
        VERIFY_OK(queryOf(*m_connection, GetWorkspace{}));
        std::vector<qint64> all(static_cast<std::size_t>(m_rig->get(VerifyAudit{}).events));
        std::iota(all.begin(), all.end(), 1);
        QCOMPARE(m_heard, all);
        QCOMPARE(m_overview.pendingActions, 3);
        QVERIFY(!m_connection->failure());
    }

    void aCommandWhoseReplyIsLostTakesEffectOnce()
    {
        attach();
        m_proxy->holdReplies();
        PendingReply started(*m_connection, StartSession{});
        QVERIFY(waitUntil([&] { return !m_rig->get(ListSessions{}).items.empty(); }));
        QVERIFY(cut());
        m_rig->serve();
        QVERIFY(!started.hasCome());
        QVERIFY(restore());
        VERIFY_OK(started.wait());
        const std::vector<Session> sessions = m_rig->get(ListSessions{}).items;
        QCOMPARE(sessions.size(), 1U);
        QCOMPARE(must(started.wait())["id"], encode(sessions.front().id));
    }

    void aCommandLostOnItsWayIsSentAgain()
    {
        attach();
        m_proxy->holdRequests();
        PendingReply started(*m_connection, StartSession{});
        QVERIFY(cut());
        QVERIFY(restore());
        VERIFY_OK(started.wait());
        QCOMPARE(m_rig->get(ListSessions{}).items.size(), 1U);
    }

    void anApprovalWhoseReplyIsLostIsFoundOut()
    {
        attach();
        const Action action = m_rig->propose("bolts", 3);
        m_proxy->holdReplies();
        PendingReply approval(*m_connection, ApproveAction{action.id});
        QVERIFY(waitUntil([&] { return statusOf(action) == ActionStatus::Executed; }));
        QVERIFY(cut());
        QVERIFY(restore());
        QCOMPARE(must(approval.wait())["decided_by"], Json("owner"));
        QCOMPARE(m_rig->trail(action.id), QStringList({"proposed", "approved", "executed"}));
        QCOMPARE(m_rig->quantityOf("bolts"), 7);
    }

    void anApprovalLostOnItsWayIsNeverDeliveredLate()
    {
        attach();
        const Action action = m_rig->propose("bolts", 3);
        m_proxy->holdRequests();
        PendingReply approval(*m_connection, ApproveAction{action.id});
        QVERIFY(waitUntil([&] { return m_proxy->heldRequestBytes() > 0; }));
        m_proxy->cutClients();
        VERIFY_ERROR(approval.wait(), ErrorCode::Disconnected, "before the approval arrived");

        // Not even if the network still has it, on the socket that the server had not given up.
        m_proxy->releaseRequests();
        VERIFY_OK(queryOf(*m_connection, GetWorkspace{}));
        QVERIFY(waitUntil([&] { return m_rig->socketCount() == 1; }));
        QCOMPARE(statusOf(action), ActionStatus::Proposed);
    }

    void aLostApprovalLearnsOfAnothersDecision()
    {
        attach();
        const Action action = m_rig->propose("bolts", 3);
        m_proxy->holdRequests();
        PendingReply approval(*m_connection, ApproveAction{action.id});
        QVERIFY(cut());
        must(m_rig->send(RejectAction{action.id}));
        QVERIFY(restore());
        VERIFY_ERROR(approval.wait(), ErrorCode::Conflict, "rejected");
    }

    void aLongOutageLeavesACommandsFateUnknown()
    {
        attach({.patience = 5s});
        const Action action = m_rig->propose("bolts", 3);
        m_proxy->holdRequests();
        PendingReply approval(*m_connection, ApproveAction{action.id});
        QVERIFY(cut());
        VERIFY_ERROR(approval.wait(), ErrorCode::Disconnected, "unknown whether");
        QVERIFY(restore());
        QCOMPARE(must(queryOf(*m_connection, GetAction{action.id})).status, ActionStatus::Proposed);
    }

    void newCommandsAreRefusedWhileOffline()
    {
        attach();
        const Action action = m_rig->propose("bolts", 3);
        QVERIFY(cut());
        PendingReply approval(*m_connection, ApproveAction{action.id});
        QVERIFY(!approval.hasCome());
        VERIFY_ERROR(approval.wait(), ErrorCode::Disconnected, "was not sent");
        VERIFY_ERROR(sendTo(*m_connection, StartSession{}), ErrorCode::Disconnected, "was not sent");
        QVERIFY(restore());
        QCOMPARE(must(queryOf(*m_connection, GetAction{action.id})).status, ActionStatus::Proposed);
    }

    void aReadIsTriedOnceMoreAfterAQuarterOfASecond()
    {
        attach();
        m_proxy->holdRequests();
        PendingReply read(*m_connection, GetWorkspace{});
        QElapsedTimer time;
        time.start();
        m_proxy->cut();
        m_proxy->restore();
        VERIFY_OK(read.wait());
        QVERIFY(time.elapsed() >= 250);

        QVERIFY(cut());
        VERIFY_ERROR(queryOf(*m_connection, GetWorkspace{}), ErrorCode::Disconnected, m_connection->location());
    }

    void heartbeatsNoticeADeadLine()
    {
        attach({.heartbeat = 100ms});
        const int before = m_proxy->connections();
        m_proxy->holdReplies();
        QVERIFY(waitUntil([&] { return m_proxy->connections() > before; }));
        QVERIFY(reaches(*m_connection, ConnectionState::Connected));
    }

    void aServerThatShutsDownSaysSoAndIsAwaited()
    {
        attach();
        m_rig->server().shutDown();
        QVERIFY(reaches(*m_connection, ConnectionState::Reconnecting));
        m_rig->serve();
        QVERIFY(reaches(*m_connection, ConnectionState::Connected));
    }

    void revokingClosesForGoodWhetherOnlineOrNot()
    {
        for (const bool online : {true, false}) {
            attach({}, m_rig->addToken("olga", Role::Operator));
            QVERIFY(online || cut());
            must(m_rig->send(RevokeToken{"olga"}));
            m_proxy->restore();
            QVERIFY(reaches(*m_connection, ConnectionState::Closed));
            VERIFY_ERROR(queryOf(*m_connection, GetWorkspace{}), ErrorCode::Unauthorized, "revoked");
        }
    }

    void anAdminWhoRevokesThemselvesGetsTheReply()
    {
        attach({}, m_rig->addToken("root", Role::Admin));
        VERIFY_OK(sendTo(*m_connection, RevokeToken{"root"}));
        QVERIFY(reaches(*m_connection, ConnectionState::Closed));
    }

    void aFirstConnectionThatFailsEndsWithTheCause()
    {
        const auto failureAt = [](const QString& link) {
            const auto connection = connectTo(link);
            Result<Json> reply = fetchAndWait(*connection, GetWorkspace{});
            if (connection->state() != ConnectionState::Closed || connection->failure()->message.contains("s3cret"))
                abortTest("It is not closed, or tells the token.");
            return reply;
        };
        VERIFY_ERROR(failureAt(m_rig->link("s3cret")), ErrorCode::Unauthorized, "token is wrong");
        m_proxy->cut();
        VERIFY_ERROR(failureAt(loopbackLink(m_proxy->port(), "s3cret")), ErrorCode::Disconnected,
                     "Cannot reach Belay at 127.0.0.1:");
        m_rig->stopServing();
        VERIFY_ERROR(failureAt(m_rig->link("s3cret")), ErrorCode::Disconnected, "refused");

        http::Listener stranger([](http::Exchange& exchange) { exchange.respond({404, "text/html", "<p>Hello"}); }, {});
        QVERIFY(stranger.listen(QHostAddress::LocalHost));
        VERIFY_ERROR(failureAt(loopbackLink(stranger.serverPort(), "s3cret")), ErrorCode::Disconnected,
                     "something else answered");
    }

    void aVersionMismatchIsExplained()
    {
        SocketClient newer(m_rig->port(), QString("/%1/attach").arg(ownerSecret));
        newer.sendPart(wire::pack(wire::Hello{wire::protocolVersion + 1, "9.0.0"}));
        const Json goodbye = newer.next();

        // A server of another version says the same to this client.
        QWebSocketServer older({}, QWebSocketServer::NonSecureMode);
        QVERIFY(older.listen(QHostAddress::LocalHost));
        std::unique_ptr<QWebSocket> accepted;
        connect(&older, &QWebSocketServer::newConnection, this, [&] {
            accepted.reset(older.nextPendingConnection());
            accepted->sendBinaryMessage('.' + toBytes(goodbye));
        });
        m_connection = connectTo(loopbackLink(older.serverPort()));
        VERIFY_ERROR(sendTo(*m_connection, StartSession{}), ErrorCode::Incompatible,
                     "is Belay 9.0.0 (protocol 2). Upgrade the server.");
        QCOMPARE(m_connection->state(), ConnectionState::Closed);
    }

    void linksAreReadAsPeoplePasteThem()
    {
        const EngineAddress address = must(parseLink(" https://Ops.Example/belay/a%2Fb%20c\n"));
        QCOMPARE(address.base, QUrl("https://ops.example/belay/"));
        QCOMPARE(address.token, "a/b c");
        QCOMPARE(address.location, "ops.example:443");
        QCOMPARE(linkTo(address.base, address.token), "https://ops.example/belay/a%2Fb%20c/");
        QCOMPARE(must(parseLink("http://[::1]:8008/t/")).location, "[::1]:8008");
        VERIFY_ERROR(parseLink("localhost:8008/t/"), ErrorCode::Configuration, "http://");
        VERIFY_ERROR(parseLink("http://localhost:8008/"), ErrorCode::Configuration, "no token");
        VERIFY_ERROR(parseLink("http://localhost/a%0D%0Ab/"), ErrorCode::Configuration, "control character");
    }
};

BELAY_TEST(OutageTest)
#include "outage_test.moc"
