#include "app/server/towers/herdr.h"
#include "app/server/towers/herdr_rows.h"
#include "tests/support/rig/rig.h"
#include "tests/support/towers/fake_herdr.h"
#include "tests/support/towers/outline.h"

#include <QProcess>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto idleHerdr = "Herdr:idle(shop:idle(code:idle(claude:idle) shop-fix:idle(work:idle(fixer:idle))))";

/// Nothing but its regular reading is due.
bool isAtRest(const QObject& owner)
{
    return runningTimers(owner, "burst").isEmpty() && runningTimers(owner, "deadline").isEmpty()
        && !runningTimers(owner, "period").isEmpty();
}

/// So that only an event can explain a change.
void stopRegularReadings(const QObject& owner)
{
    for (QTimer* timer : owner.findChildren<QTimer*>("period"))
        timer->setInterval(std::chrono::hours(1));
}

} // namespace

class HerdrTest : public QObject
{
    Q_OBJECT

private slots:
    void oneReadingShowsTheTreeAndLeavesNothingBehind()
    {
        FakeHerdr herdr;
        Rig rig;
        rig.start();
        QCOMPARE(outline(rig.get(GetTower{.local = true}).others), "");
        QCOMPARE(herdr.traffic().size(), 0U);

        const Tower tower = rig.get(GetTower{});
        QCOMPARE(outline(tower.others), idleHerdr);
        const TowerRow& shop = tower.others[0].children[0];
        QCOMPARE(shop.children[0].children[0].detail, "lead");
        QCOMPARE(shop.children[1].role, RowRole::ChildWorkspace);
        QCOMPARE(herdr.count("events.subscribe"), 0);
        QVERIFY(rig.connection().findChildren<QTimer*>().isEmpty());

        herdr.stop();
        QCOMPARE(outline(rig.get(GetTower{}).others), "");
    }

    void aViewerSeesNothingOfIt()
    {
        FakeHerdr herdr;
        Rig rig;
        rig.start();
        QCOMPARE(outline(must(queryOf(*rig.host().connect({"vera", Role::Viewer}), GetTower{})).others), "");
        QCOMPARE(herdr.traffic().size(), 0U);
    }

    void eventsDriveAWatchUntilItCloses()
    {
        FakeHerdr herdr;
        Rig rig;
        rig.start();
        auto watch = std::make_unique<TowerWatch>(rig.connection());
        VERIFY_OUTLINE(*watch, others, idleHerdr);
        stopRegularReadings(rig.connection());
        stopRegularReadings(*watch);
        // The replayed event costs one more reading, and no new subscription.
        QVERIFY(waitUntil([&] { return herdr.count("session.snapshot") >= 2 && isAtRest(rig.connection()); }));
        QCOMPARE(herdr.count("events.subscribe"), 1);

        herdr.setStatus("p3", "blocked");
        VERIFY_OUTLINE(
            *watch, others,
            "Herdr:waiting(shop:directing(code:idle(claude:idle) shop-fix:waiting(work:waiting(fixer:waiting))))");
        QCOMPARE(watch->tower()->state, WorkState::Waiting);

        herdr.setStatus("p3", "done");
        herdr.addAgent("p4", "pi");
        QVERIFY(waitUntil([&] { return herdr.isWatched("p4") && isAtRest(rig.connection()); }));
        herdr.setStatus("p4", "working");
        VERIFY_OUTLINE(
            *watch, others,
            "Herdr:running(shop:running(code:running(claude:idle pi:running) shop-fix:done(work:done(fixer:done))))");

        const int readings = herdr.count("session.snapshot");
        QCOMPARE(expire(rig.connection(), "period"), 1);
        QVERIFY(waitUntil([&] { return herdr.count("session.snapshot") > readings; }));

        watch.reset();
        QVERIFY(waitUntil([&] { return herdr.openConnections() == 0 && rig.connection().children().isEmpty(); }));
    }

    void aHerdrThatComesBackIsReadAgain()
    {
        FakeHerdr herdr;
        Rig rig;
        rig.start();
        const TowerWatch watch(rig.connection());
        VERIFY_OUTLINE(watch, others, idleHerdr);
        stopRegularReadings(rig.connection());
        QVERIFY(waitUntil([&] { return herdr.isWatched("p2"); }));
        herdr.stop();
        VERIFY_OUTLINE(watch, others, "");
        herdr.start();
        VERIFY_OUTLINE(watch, others, idleHerdr);
        QVERIFY(waitUntil([&] { return herdr.isWatched("p2"); }));
    }

    void aRefusedSubscriptionIsTriedOnceMoreAndThenLeftToTheRegularReading()
    {
        FakeHerdr fake;
        fake.refusesSubscriptions = true;
        Herdr herdr(fake.path(), nullptr);
        herdr.follow();
        QVERIFY(waitUntil([&] {
            return fake.count("events.subscribe") >= 2 && herdr.findChildren<HerdrRequest*>().isEmpty()
                && isAtRest(herdr);
        }));
        QCOMPARE(outline({*herdr.row()}), idleHerdr);
        fake.refusesSubscriptions = false;
        expire(herdr, "period");
        QVERIFY(waitUntil([&] { return fake.isWatched("p2"); }));
    }

    void aBadReplyShowsAsUnreachable_data()
    {
        QTest::addColumn<QByteArray>("reply");
        QTest::addColumn<QString>("reason");
        QTest::newRow("noise") << QByteArray("hello\n") << "not JSON";
        QTest::newRow("deep") << QByteArray(100'000, '[') + '\n' << "not JSON";
        QTest::newRow("error") << QByteArray(R"({"id": "belay", "error": {"code": "x", "message": "y"}})"
                                             "\n")
                               << "no snapshot";
        QTest::newRow("endless") << QByteArray(5 * mebibyte, ' ') << "4 MiB";
        QTest::newRow("silent") << QByteArray() << "no answer within 3 s";
    }

    void aBadReplyShowsAsUnreachable()
    {
        QFETCH(QByteArray, reply);
        QFETCH(QString, reason);
        FakeHerdr fake;
        fake.rawReply = reply;
        Herdr herdr(fake.path(), nullptr);
        herdr.findChild<QTimer*>("deadline")->setInterval(std::chrono::hours(1));
        QVERIFY(waitUntil([&] { return fake.count("session.snapshot") == 1; }));
        if (reply.isEmpty())
            expire(herdr, "deadline");
        QVERIFY(waitUntil([&] { return herdr.isSettled() && fake.openConnections() == 0; }));
        QVERIFY(!herdr.row()->reachable);
        VERIFY_CONTAINS(herdr.row()->detail, reason);

        fake.rawReply.reset();
        herdr.refresh();
        QVERIFY(waitUntil([&] { return herdr.row()->reachable; }));
    }

    void aSocketLeftBehindShowsAsUnreachable()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("herdr.sock"), {});
        const Herdr herdr(folder.filePath("herdr.sock"), nullptr);
        QVERIFY(waitUntil([&] { return herdr.isSettled(); }));
        QCOMPARE(herdr.row()->detail, "its socket does not answer");
    }

    void oddSnapshotsLoseOnlyWhatIsOdd()
    {
        const Json snapshot = json(R"({"tabs": 7, "panes": [null, {"pane_id": "p", "tab_id": "gone", "agent": "x"}],
            "workspaces": [3, {"label": "no id"}, {"workspace_id": "a", "label": 5, "agent_status": "new"},
                           {"workspace_id": "a", "label": "twice"},
                           {"workspace_id": "b", "label": "orphan", "worktree": {"is_linked_worktree": true}}]})");
        QCOMPARE(outline(herdrRows(snapshot)), "a:idle orphan:idle");
    }

    void theSocketIsFoundAsHerdrPlacesIt()
    {
        QProcessEnvironment environment;
        QCOMPARE(herdrSocketPath(environment), "");
        environment.insert("HOME", "/home/ada");
        QCOMPARE(herdrSocketPath(environment), "/home/ada/.config/herdr/herdr.sock");
        environment.insert("XDG_CONFIG_HOME", "/settings");
        QCOMPARE(herdrSocketPath(environment), "/settings/herdr/herdr.sock");
        environment.insert("HERDR_SOCKET_PATH", "/elsewhere/h.sock");
        QCOMPARE(herdrSocketPath(environment), "/elsewhere/h.sock");
    }

    void bothEndsKeepToHerdrsOwnSchema()
    {
        const QString schema =
            qEnvironmentVariable("BELAY_TEST_HERDR_SCHEMA", sourcePath("../shared/data/herdr/herdr-api.schema.json"));
        if (!QFile::exists(schema))
            QSKIP("Herdr's API schema is absent, since it is not ours to ship: docs/development.md says where it is.");
        FakeHerdr fake;
        fake.refusesSubscriptions = true;
        Herdr herdr(fake.path(), nullptr);
        herdr.follow();
        QVERIFY(waitUntil([&] { return fake.count("events.subscribe") > 0; }));
        fake.refusesSubscriptions = false;
        QVERIFY(waitUntil([&] { return fake.isWatched("p2"); }));
        fake.setStatus("p2", "working");
        fake.addAgent("p4", "pi");

        const auto validate = [&schema](const Json& traffic) {
            QProcess python;
            python.setProcessChannelMode(QProcess::MergedChannels);
            python.start("/usr/bin/python3", {sourcePath("tests/server/towers/fits_herdr.py"), schema});
            python.write(toBytes(traffic));
            python.closeWriteChannel();
            python.waitForFinished(120'000);
            return QString::fromUtf8(python.readAll()).trimmed();
        };
        QCOMPARE(validate(fake.traffic()), QString::number(fake.traffic().size()));
        Json spoilt = fake.traffic();
        spoilt[1][1]["result"]["snapshot"]["panes"][0]["agent_status"] = "asleep";
        VERIFY_CONTAINS(validate(spoilt), "ValidationError");
    }
};

BELAY_TEST(HerdrTest)
#include "herdr_test.moc"
