#include "tests/support/rig/rig.h"

#include <QDir>
#include <QTcpServer>
#include <QTcpSocket>

using namespace belay;
using namespace belay::test;

namespace {

/// A service that describes itself, and answers nothing else.
class StuckService : public QTcpServer
{
public:
    StuckService()
    {
        if (!listen(QHostAddress::LocalHost))
            abortTest("Cannot listen.");
        connect(this, &QTcpServer::newConnection, this, [this] {
            while (QTcpSocket* socket = nextPendingConnection())
                connect(socket, &QTcpSocket::readyRead, this, [this, socket] { serve(socket); });
        });
    }

    ~StuckService() override
    {
        for (QTcpSocket* socket : findChildren<QTcpSocket*>())
            socket->disconnect(this);
    }

    [[nodiscard]] QString url() const { return QString("http://127.0.0.1:%1/").arg(serverPort()); }

    bool describes = true;
    int begun = 0;
    int waiting = 0;

private:
    void serve(QTcpSocket* socket)
    {
        const QByteArray request = socket->readAll();
        if (!request.startsWith("POST"))
            return;
        if (describes && request.startsWith("POST /ontology/describe")) {
            const QByteArray body = toBytes(json(R"({"version": 1, "links": [], "actions": [{"name": "ship"}],
                "types": [{"name": "crates", "key": ["id"], "fields": [{"name": "id", "type": "integer"}]}]})"));
            socket->write("HTTP/1.1 200 OK\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
            return;
        }
        ++begun;
        ++waiting;
        connect(socket, &QTcpSocket::disconnected, this, [this] { --waiting; });
    }
};

} // namespace

class StopTest : public QObject
{
    Q_OBJECT

    static constexpr int many = 12;

    std::unique_ptr<Rig> rig;
    std::unique_ptr<StuckService> service;

    static Json deleting(int id)
    {
        return {{"sql", QString("DELETE FROM crates WHERE id = %1").arg(id)}, {"source", "shop"}};
    }

    static Turn repeating(const QString& tool, const std::function<Json(int)>& arguments)
    {
        Turn turn;
        for (int i = 1; i <= many; ++i)
            turn = turn.andCalls(tool, arguments(i));
        return turn;
    }

    int deleted() { return many - rig->shop().value("SELECT count(*) FROM crates").get<int>(); }

    int countOf(ActionStatus status)
    {
        return static_cast<int>(rig->get(ListActions{.statuses = {status}}).items.size());
    }

    SessionId startWith(const Turn& turn)
    {
        rig->model().script({turn});
        const int asked = rig->model().requestCount();
        SessionId id = must(rig->send(StartSession{.prompt = "Go."})).id;
        if (!waitUntil([&] { return rig->model().requestCount() > asked; }))
            abortTest("The model was not called.");
        return id;
    }

    /// Leaves `many` approved deletes in front of a locked database.
    void queueDeletes(const QString& proposers)
    {
        const auto call = [](int id) { return Json{{"action", "edit_rows"}, {"params", deleting(id)}}; };
        if (proposers == "one session")
            startWith(repeating("propose_action", call));
        for (int id = 1; id <= many; ++id) {
            if (proposers == "many sessions")
                startWith(Turn::calls("propose_action", call(id)));
            else if (proposers == "no session")
                must(rig->send(ProposeAction{"edit_rows", deleting(id)}));
        }
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Proposed) == many; }));
        rig->shop().run("BEGIN IMMEDIATE");
        for (const Action& action : rig->get(ListActions{}).items)
            VERIFY_OK(rig->send(ApproveAction{action.id}));
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Executing) == many; }));
    }

    static void addProposers()
    {
        QTest::addColumn<QString>("proposers");
        for (const char* proposers : {"one session", "many sessions", "no session"})
            QTest::newRow(proposers) << proposers;
    }

    static void addStuckCalls()
    {
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QByteArray>("arguments");
        QTest::addColumn<int>("atOnce");
        QTest::newRow("reads") << "query_objects" << toBytes({{"type", "crates"}, {"source", "far"}}) << 4;
        QTest::newRow("previews") << "propose_action" << toBytes({{"action", "far.ship"}}) << 1;
    }

    SessionId startStuckCalls()
    {
        QFETCH(QString, tool);
        QFETCH(QByteArray, arguments);
        QFETCH(int, atOnce);
        SessionId id = startWith(repeating(tool, [&](int) { return json(arguments.constData()); }));
        if (!waitUntil([&] { return service->waiting == atOnce; }))
            abortTest("The service was not called.");
        return id;
    }

private slots:
    void init()
    {
        service = std::make_unique<StuckService>();
        rig = std::make_unique<Rig>();
        rig->shop().run(QString("CREATE TABLE crates (id INTEGER PRIMARY KEY); WITH RECURSIVE n(i) AS (SELECT 1 UNION "
                                "SELECT i + 1 FROM n WHERE i < %1) INSERT INTO crates SELECT i FROM n")
                            .arg(many));
        // Longer than any test waits, so that nothing here passes by timing out.
        rig->configure({{"limits", {{"query_seconds", 600}}},
                        {"sources", {{"far", {{"url", service->url()}}}}},
                        {"actions", {{"take", {{"source", "shop"}}}}}});
        rig->model().respondWith([](const SeenRequest&) { return Turn::says("Done."); });
        rig->start();
    }

    void cleanup()
    {
        service.reset();
        rig.reset();
    }

    void afterAStopNoQueuedChangeRuns_data() { addProposers(); }
    void afterAStopNoQueuedChangeRuns()
    {
        QFETCH(QString, proposers);
        queueDeletes(proposers);
        VERIFY_OK(rig->send(ControlAll{Control::Stop}));
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Withdrawn) >= many - 1; }));
        rig->shop().run("COMMIT");
        rig->start();
        QCOMPARE(countOf(ActionStatus::Withdrawn) + countOf(ActionStatus::Executed), many);
        QCOMPARE(deleted(), countOf(ActionStatus::Executed));
    }

    void aPauseHoldsQueuedChangesUntilResume_data() { addProposers(); }
    void aPauseHoldsQueuedChangesUntilResume()
    {
        QFETCH(QString, proposers);
        queueDeletes(proposers);
        VERIFY_OK(rig->send(ControlAll{Control::Pause}));
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Approved) >= many - 1; }));
        rig->shop().run("COMMIT");
        rig->start();
        for (const Action& action : rig->get(ListActions{.statuses = {ActionStatus::Approved}}).items)
            QCOMPARE(action.phase, Phase::Held);
        QVERIFY(deleted() <= 1);

        VERIFY_OK(rig->send(ControlAll{Control::Resume}));
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Executed) == many; }));
        QCOMPARE(deleted(), many);
    }

    void aStopHangsUpOnCallsAndBeginsNoMore_data() { addStuckCalls(); }
    void aStopHangsUpOnCallsAndBeginsNoMore()
    {
        const SessionId id = startStuckCalls();
        const int begun = service->begun;
        VERIFY_OK(rig->send(StopSession{id}));
        QVERIFY(waitUntil([this] { return service->waiting == 0; }));
        rig->start();
        rig->get(GetWorkspace{});
        QCOMPARE(service->begun, begun);
    }

    void aPauseHangsUpOnCallsAndResumeMakesThemAgain_data() { addStuckCalls(); }
    void aPauseHangsUpOnCallsAndResumeMakesThemAgain()
    {
        QFETCH(int, atOnce);
        const SessionId id = startStuckCalls();
        VERIFY_OK(rig->send(PauseSession{id, "ops"}));
        QVERIFY(waitUntil([this] { return service->waiting == 0; }));
        VERIFY_OK(rig->send(ResumeSession{id, "ops"}));
        QVERIFY(waitUntil([&] { return service->waiting == atOnce; }));
        QCOMPARE(service->begun, 2 * atOnce);
        for (const Message& message : rig->transcript(id))
            QVERIFY2(message.role != MessageRole::Tool, qPrintable(message.text));
    }

    void aStopEndsQueriesThatWouldNeverEnd()
    {
        const auto endless = [](int) {
            return Json{
                {"source", "shop"},
                {"sql", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"}};
        };
        const SessionId id = startWith(repeating("run_sql", endless));
        QVERIFY(waitUntil([&] { return rig->transcript(id).size() == 2; }));
        QCOMPARE(rig->get(BrowseObjects{.source = "shop", .type = "stock"}).rows.size(), 3U);
        VERIFY_OK(rig->send(StopSession{id}));

        // They would otherwise fill the session's share for the whole of their time limit.
        rig->model().script({Turn::calls("run_sql", {{"source", "shop"}, {"sql", "SELECT 1"}})});
        VERIFY_OK(rig->send(SendMessage{id, "Something shorter."}));
        QCOMPARE(rig->rest(id).answer, "Done.");
    }

    void stoppingEverythingEndsThePreviewsOfAnAgentsToken()
    {
        const auto client = rig->host().connect({"script", Role::Agent});
        int refused = 0;
        for (int i = 0; i < many; ++i) {
            client->send(ProposeAction{"far.ship", Json::object()}, client.get(), [&](const Result<Action>& reply) {
                refused += !reply && reply.error().code == ErrorCode::Conflict ? 1 : 0;
            });
        }
        QVERIFY(waitUntil([this] { return service->waiting == 1; }));
        VERIFY_OK(rig->send(ControlAll{Control::Stop}));
        QVERIFY(waitUntil([&] { return refused == many; }));
        QCOMPARE(service->begun, 1);
    }

    void aChangeInDoubtIsNotSentAgainAfterAStop()
    {
        rig->model().script({Turn::calls("propose_action", taking("bolts", 1))});
        const Session session = rig->ask();
        const ActionId id = session.pendingActions.at(0);
        rig->shop().run("BEGIN IMMEDIATE");
        VERIFY_OK(rig->send(ApproveAction{id}));
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Executing) == 1; }));
        VERIFY_OK(rig->send(StopSession{session.id}));

        // The store as a crash would leave it now.
        Rig after;
        QVERIFY(QDir().mkpath(after.folder() + "/.belay"));
        Database(rig->storePath()).run("VACUUM INTO '" + after.storePath() + "'");
        rig->shop().run("COMMIT");
        after.start();
        QVERIFY(waitUntil([&] { return !isOpen(after.get(GetAction{id}).status); }));
        QCOMPARE(after.get(GetAction{id}).status, ActionStatus::Unknown);
        QCOMPARE(after.quantityOf("bolts"), 10);
    }

    void slowReadsHoldUpNeitherAnotherAgentNorAnOperator()
    {
        const Json query{{"type", "crates"}, {"source", "far"}};
        for (int sessions = 1; sessions <= 3; ++sessions) {
            startWith(repeating("query_objects", [&](int) { return Json(query); }));
            QVERIFY(waitUntil([&] { return service->waiting == std::min(4 * sessions, 8); }));
        }
        VERIFY_OK(queryOf(rig->connection(), DescribeSource{"far"}));

        rig->model().script({Turn::calls("propose_action", taking("bolts", 1))
                                 .andCalls("run_sql", {{"sql", "SELECT 1"}, {"source", "shop"}})});
        const SessionId id = must(rig->send(StartSession{.prompt = "Go."})).id;
        QVERIFY(waitUntil([this] { return countOf(ActionStatus::Proposed) == 1; }));
        rig->approve(rig->get(ListActions{}).items.at(0).id);
        QCOMPARE(rig->rest(id).answer, "Done.");
        VERIFY_OK(rig->send(ControlAll{Control::Stop}));
    }

    void aHungSourceKeepsNoOtherFromBeingListedOrUsed()
    {
        service->describes = false;
        for (int i = 0; i < 3 * many; ++i)
            rig->connection().fetch(DescribeSource{"far"}, [](const Result<Json>&) {});
        QVERIFY(waitUntil([this] { return service->waiting == 4; }));

        CatalogOutline outline;
        QVERIFY(waitUntil([&] {
            outline = rig->get(OutlineCatalog{});
            return std::ranges::any_of(outline.sources, [](const auto& source) { return source.problem.isEmpty(); });
        }));
        for (const SourceOutline& source : outline.sources)
            QCOMPARE(source.problem.contains("has not answered yet"), source.name == "far");
        QCOMPARE(rig->approve(rig->propose("bolts", 1).id).status, ActionStatus::Executed);
    }
};

BELAY_TEST(StopTest)
#include "stop_test.moc"
