#include "app/agents/steps/source_work.h"
#include "models/items/events_model.h"
#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <QRegularExpression>
#include <QThread>

#include <stdexcept>

using namespace belay;
using namespace belay::test;

class SurprisesTest : public QObject
{
    Q_OBJECT

private slots:
    void aStepThatThrowsFailsOnceAndForAll()
    {
        const Rig rig;
        std::atomic<int> calls = 0;
        const auto throwing = [&calls](const ModelRequest& request) {
            if (++calls == 1)
                throw std::logic_error("private");
            return offlineReply(request);
        };
        QTest::ignoreMessage(QtCriticalMsg, QRegularExpression("in a model call, with the exception std::logic_error"));
        SessionId first;
        for (int start = 0; start < 2; ++start) {
            const auto host = must(Host::start({.workspace = rig.folder(), .offlineReplier = throwing}));
            const auto connection = host->connect({"ada", Role::Admin});
            const auto sessionOf = [&](const SessionId& id) { return must(queryOf(*connection, GetSession{id})); };
            const SessionId id = must(sendTo(*connection, StartSession{.prompt = "Hello.", .model = offlineModel})).id;
            first = start == 0 ? id : first;
            QVERIFY(waitUntil([&] { return !sessionOf(id).working; }));
            QCOMPARE(sessionOf(id).status, start == 0 ? SessionStatus::Failed : SessionStatus::Completed);
            QCOMPARE(sessionOf(first).status, SessionStatus::Failed);
            VERIFY_CONTAINS(sessionOf(first).statusReason, "a fault in Belay");
        }
    }

    void workThatThrowsOnASourceFreesItsPlaceInLine()
    {
        const Rig rig;
        LiveConfiguration configuration(rig.folder(), {});
        QVERIFY(configuration.refresh());
        std::atomic<int> faults = 0;
        SourceWork sources(configuration);
        const auto throwing = [](const Catalog& /*catalog*/) -> Result<int> { throw std::length_error("private"); };
        // One asker's previews go one at a time.
        for (int preview = 0; preview < 2; ++preview) {
            QTest::ignoreMessage(QtCriticalMsg, QRegularExpression("with the exception std::length_error"));
            sources.run<int>({{"ada"}, Use::Preview}, throwing, [&faults](const Result<int>& result) {
                faults += !result && result.error().code == ErrorCode::Internal ? 1 : 0;
            });
        }
        QVERIFY(waitUntil([&faults] { return faults == 2; }));
    }

    void aRouteThatThrowsFailsOnlyItsRequest()
    {
        const Rig rig;
        bool isBroken = false;
        const auto clock = [&isBroken, serverThread = QThread::currentThread()] {
            if (QThread::currentThread() == serverThread && isBroken)
                throw std::runtime_error("private");
            return currentTime();
        };
        const auto host = must(Host::start({.workspace = rig.folder(), .clock = clock}));
        must(sendTo(*host->connect({"ada", Role::Admin}), ProposeAction{"take", taking("nuts", 1)["params"]}));
        Server server(*host, {.workspace = rig.folder(), .ownerToken = ownerSecret});
        RawClient client(must(server.listen({})));

        for (const char* route : {"/tower", "/metrics"}) {
            const QByteArray request = httpRequest(QByteArray("GET /") + ownerSecret + route);
            QTest::ignoreMessage(QtCriticalMsg, QRegularExpression("with the exception std::runtime_error"));
            isBroken = true;
            const HttpReply reply = client.ask(request);
            isBroken = false;
            QCOMPARE(reply.status, 500);
            QCOMPARE(reply.json()["error"]["code"], Json("internal"));
            QVERIFY(!reply.body.contains("private"));
            QCOMPARE(client.ask(request).status, 200);
        }
    }

    void everyClientShowsAnEventOfALaterVersion()
    {
        ServedRig rig;
        rig.serve();
        rig.addToken("vic", Role::Viewer);
        const auto connection = connectTo(rig.link(), {.patience = std::chrono::minutes(5)});
        QVERIFY(reaches(*connection, ConnectionState::Connected));
        QStringList heard;
        connect(connection.get(), &Connection::updated, this, [&heard](const Update& update) {
            for (const Event& event : update.events)
                heard << event.typeName();
        });

        rig.stopServing();
        Database(rig.storePath())
            .run("CREATE TEMP TABLE later AS SELECT * FROM events;"
                 "UPDATE later SET seq = seq + 1, type = 'moon_landed'; INSERT INTO events SELECT * FROM later");
        rig.serve();
        QVERIFY(waitUntil([&] { return !heard.isEmpty() || connection->state() == ConnectionState::Closed; }));
        QCOMPARE(heard, QStringList{"moon_landed"});
        QVERIFY(reaches(*connection, ConnectionState::Connected));

        EventsModel window(*connection);
        window.refresh();
        QVERIFY(waitUntil([&] { return window.rowCount() == 2; }));
        QCOMPARE(window.index(0, EventsModel::TypeColumn).data().toString(), "Moon landed");
        for (const QStringList& form : {QStringList(), QStringList{"--json"}})
            VERIFY_CONTAINS(runBelay(QStringList{"audit", "list", "--attach", rig.link()} + form).out, "moon_landed");
    }
};

BELAY_TEST(SurprisesTest)
#include "surprises_test.moc"
