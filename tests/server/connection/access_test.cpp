#include "app/server/access/access.h"
#include "models/client/replies.h"
#include "tests/support/serving/served_rig.h"

#include <QProcess>

#include <sys/fsuid.h>
#include <unistd.h>

using namespace belay;
using namespace belay::test;

class AccessTest : public QObject
{
    Q_OBJECT

    static Result<std::unique_ptr<Access>> open(const Rig& rig, const QString& user, Scope scope = Scope::Everything)
    {
        QProcessEnvironment environment;
        environment.insert("USER", user);
        return Access::toWorkspace({.workspace = rig.folder(), .scope = scope, .environment = environment});
    }

    static std::unique_ptr<Access> connected(const Rig& rig, const QString& user, Scope scope = Scope::Everything)
    {
        std::unique_ptr<Access> access = must(open(rig, user, scope));
        must(queryOf(access->connection(), GetWorkspace{}));
        return access;
    }

    static QString account()
    {
        QProcess id;
        id.start("id", {"-un"});
        id.waitForFinished();
        return id.readAllStandardOutput().trimmed();
    }

private slots:
    void aLocalProgramIsItsAccountWhateverItsEnvironmentSays()
    {
        const Rig rig;
        const auto first = connected(rig, "ada");
        const auto second = connected(rig, QString::fromUtf8("zoë"));
        QVERIFY(first->ownsEngine());
        QVERIFY(!second->ownsEngine());
        const Action action = must(sendTo(second->connection(), ProposeAction{"take", taking("bolts", 1)["params"]}));
        QCOMPARE(must(queryOf(first->connection(), GetAction{action.id})).proposedBy, account());
        QCOMPARE(must(sendTo(first->connection(), RejectAction{action.id})).decidedBy(), account());
    }

    void theLocalPortAsksTheSystemWhoHasConnected()
    {
        if (getuid() != 0)
            QSKIP("Only root can connect as another account.");
        const Rig rig;
        const auto access = connected(rig, "ada");
        const Announcement announced = readAnnouncement(rig.folder()).value();
        const auto nameOfUser = [&announced](uid_t user) {
            // A socket belongs to whoever the thread that makes it uses files as.
            setfsuid(user);
            RawClient client(announced.port);
            setfsuid(0);
            return client.ask(httpRequest("GET /" + announced.secret.toUtf8() + "/workspace")).json()["you"]["name"];
        };
        QCOMPARE(nameOfUser(1), Json("daemon"));
        QCOMPARE(nameOfUser(54'321), Json("uid:54321"));
    }

    void theAnnouncementIsPrivateAndGoesWithTheEngine()
    {
        const Rig rig;
        auto access = connected(rig, "ada");
        const QString path = rig.folder() + "/.belay/engine.json";
        QVERIFY(!(QFile::permissions(path) & (QFile::ReadGroup | QFile::ReadOther)));
        const Announcement announced = readAnnouncement(rig.folder()).value();
        const HttpReply reply = RawClient(announced.port)
                                    .ask("GET /" + announced.secret.toUtf8()
                                         + "/workspace HTTP/1.1\r\nHost: 127.0.0.1\r\nBelay-Actor: ada\r\n\r\n");
        QCOMPARE(reply.json()["you"]["name"], Json(account()));
        QCOMPARE(reply.json()["you"]["role"], Json("admin"));
        QCOMPARE(RawClient(announced.port).ask(httpRequest("GET /workspace")).status, 401);
        access.reset();
        QVERIFY(!QFile::exists(path));
    }

    void theLocalSecretAndANameWorkNowhereElse()
    {
        ServedRig rig;
        rig.serve();
        QCOMPARE(rig.call("GET /workspace", {}, readAnnouncement(rig.folder())->secret).status, 401);
        QCOMPARE(rig.call("GET /workspace", {}, ownerSecret, {"Belay-Actor: ada"}).json()["you"]["name"],
                 Json("owner"));
    }

    void whenTheOwnerLeavesOneClientTakesOverAndNoCommandIsLost()
    {
        Rig rig;
        auto owner = connected(rig, "ada");
        const auto second = connected(rig, "bea");
        const auto third = connected(rig, "cy");
        const Action action = must(sendTo(owner->connection(), ProposeAction{"take", taking("bolts", 3)["params"]}));
        QList<ConnectionState> states;
        connect(&second->connection(), &Connection::stateChanged, this,
                [&states](ConnectionState state) { states << state; });

        owner.reset();
        // It may have connected again before the next look.
        QVERIFY(waitUntil([&] { return states.contains(ConnectionState::Connecting); }));
        PendingReply approval(second->connection(), ApproveAction{action.id});
        VERIFY_OK(approval.wait());
        QVERIFY(waitUntil([&] { return rig.quantityOf("bolts") == 7; }));
        VERIFY_OK(queryOf(third->connection(), GetWorkspace{}));
        QVERIFY(second->ownsEngine() != third->ownsEngine());
        QCOMPARE(states, QList({ConnectionState::Connecting, ConnectionState::Connected}));
        QCOMPARE((second->ownsEngine() ? second : third)->connection().location(), "embedded");
    }

    void aCommandThatTakesOverCarriesOnItsOwnSessionOnly()
    {
        Rig rig;
        rig.model().script({Turn::says("Theirs").held(), Turn::says("Mine").held(), Turn::says("Mine, again.")});
        auto desktop = connected(rig, "ada");
        const Session theirs = must(sendTo(desktop->connection(), StartSession{"Wait."}));
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 1; }));
        const auto command = connected(rig, "bea", Scope::Requested);
        const Session mine = must(sendTo(command->connection(), StartSession{"Answer."}));
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 2; }));
        std::optional<Session> rested;
        awaitRest(command->connection(), mine.id, &command->connection(),
                  [&rested](const Result<Session>& session) { rested = must(session); });

        desktop.reset();
        QVERIFY(waitUntil([&] { return rested.has_value(); }));
        QCOMPARE(rested->answer, "Mine, again.");
        QCOMPARE(must(queryOf(command->connection(), GetSession{theirs.id})).status, SessionStatus::Running);
        QCOMPARE(rig.model().requestCount(), 3);
    }

    void aKilledEngineIsReplaced()
    {
        ServedRig rig;
        rig.serve();
        const Announcement leftBehind = readAnnouncement(rig.folder()).value();
        const auto client = connected(rig, "bea");
        rig.stopServing();
        VERIFY_OK(announce(rig.folder(), leftBehind));
        QVERIFY(waitUntil([&] { return client->ownsEngine(); }));
        QVERIFY(reaches(client->connection(), ConnectionState::Connected));
        VERIFY_OK(sendTo(client->connection(), StartSession{}));
    }

    void aClientWaitsForAnEngineThatIsStillStarting()
    {
        Rig rig;
        rig.start();
        int staleCalls = 0;
        http::Listener stranger(
            [&staleCalls](http::Exchange& exchange) {
                ++staleCalls;
                exchange.respond(http::errorResponse(401, {ErrorCode::Unauthorized, "Not mine."}));
            },
            {});
        QVERIFY(stranger.listen(QHostAddress::LocalHost));
        VERIFY_OK(announce(rig.folder(), {stranger.serverPort(), "stale"}));

        const auto client = must(open(rig, "bea"));
        PendingReply started(client->connection(), StartSession{});
        QVERIFY(waitUntil([&] { return staleCalls > 2; }));
        Server server(rig.host(), {.workspace = rig.folder()});
        VERIFY_OK(server.listenLocally());
        VERIFY_OK(started.wait());
        QVERIFY(!client->ownsEngine());
    }

    void aBrokenConfigurationOnlyStopsANewEngine()
    {
        ServedRig rig;
        rig.serve();
        const Announcement leftBehind = readAnnouncement(rig.folder()).value();
        rig.configure({{"sorces", 1}});
        VERIFY_CONTAINS(must(queryOf(must(open(rig, "bea"))->connection(), GetWorkspace{})).overview.problem, "sorces");

        rig.stopServing();
        VERIFY_ERROR(open(rig, "bea"), ErrorCode::Configuration, "sorces");
        VERIFY_OK(announce(rig.folder(), leftBehind));
        VERIFY_ERROR(queryOf(must(open(rig, "bea"))->connection(), GetWorkspace{}), ErrorCode::Configuration, "sorces");
    }
};

BELAY_TEST(AccessTest)
#include "access_test.moc"
