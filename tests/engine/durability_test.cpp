#include "tests/support/rig/rig.h"

#include <QScopeGuard>

#include <csignal>
#include <sys/resource.h>

using namespace belay;
using namespace belay::test;

class DurabilityTest : public QObject
{
    Q_OBJECT

    /// Until the guard goes, no file of this process can be written, as on a full disk.
    static auto fillDisk()
    {
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit none{0, before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &none);
        return qScopeGuard([before] { setrlimit(RLIMIT_FSIZE, &before); });
    }

private slots:
    void aFullDiskRefusesCommandsAndKeepsResults()
    {
        Rig rig;
        rig.start();
        const ActionId card = rig.propose("bolts", 5).id;
        rig.model().script({Turn::says("Kept.").held()});
        const SessionId session = must(rig.send(StartSession{.prompt = "Go."})).id;
        QVERIFY(waitUntil([&] { return rig.model().openStreams() == 1; }));
        {
            const auto room = fillDisk();
            rig.model().release();
            QVERIFY(waitUntil([&] { return rig.get(GetWorkspace{}).overview.problem.contains("disk is full"); }));
            VERIFY_ERROR(rig.send(ApproveAction{card}), ErrorCode::Storage, "free some space");
            QCOMPARE(rig.get(GetAction{card}).status, ActionStatus::Proposed);
        }
        QCOMPARE(rig.rest(session).answer, "Kept.");
        QCOMPARE(rig.model().requestCount(), 1);
        QCOMPARE(rig.quantityOf("bolts"), 10);
        QCOMPARE(rig.get(GetWorkspace{}).overview.problem, "");
        QCOMPARE(rig.approve(card).status, ActionStatus::Executed);
        QVERIFY(rig.get(VerifyAudit{}).ok);
    }

    void aResentCommandGetsItsFirstReplyEvenAfterARestart()
    {
        Rig rig;
        rig.start();
        const ProposeAction command{"take", taking("bolts", 5)["params"]};
        const Json first = must(submitAndWait(rig.connection(), command, {"once"}));
        rig.start();
        QCOMPARE(must(submitAndWait(rig.connection(), command, {"once"})), first);
        QCOMPARE(rig.get(ListActions{}).items.size(), 1U);
        VERIFY_ERROR(submitAndWait(rig.connection(), StartSession{}, {"once"}), ErrorCode::Conflict,
                     "different request");
    }

    void aClockThatJumpsRevivesNothingAndBreaksNoChain()
    {
        using std::chrono::days;
        Rig rig;
        rig.start();
        const ActionId early = rig.propose("bolts", 5).id;
        rig.advanceClock(days(2));
        VERIFY_ERROR(rig.send(ApproveAction{early}), ErrorCode::Conflict, "expired");
        const ActionId late = rig.propose("nuts", 5).id;

        rig.advanceClock(-days(3650));
        rig.start();
        VERIFY_ERROR(rig.send(ApproveAction{early}), ErrorCode::Conflict, "expired");
        QCOMPARE(rig.approve(late).status, ActionStatus::Executed);
        rig.model().script({Turn::says("Still here.")});
        QCOMPARE(rig.ask().answer, "Still here.");
        QCOMPARE(rig.trail(late), QStringList({"proposed", "approved", "executed"}));
        QCOMPARE(rig.shop().rows("SELECT quantity FROM stock ORDER BY item"), json("[[10], [95], [10]]"));
        QVERIFY(rig.get(VerifyAudit{}).ok);
    }

    void oneEngineHoldsAWorkspace()
    {
        Rig rig;
        rig.start();
        VERIFY_ERROR(Host::start({rig.folder()}), ErrorCode::Conflict, "Another Belay");
        rig.stop();
        VERIFY_OK(Host::start({rig.folder()}));
    }

    void aNewerOrDamagedStoreIsRefusedUntouched()
    {
        Rig rig;
        rig.start();
        rig.stop();
        Database(rig.storePath()).run("PRAGMA user_version = 999");
        const QByteArray newer = readFile(rig.storePath());
        VERIFY_ERROR(Host::start({rig.folder()}), ErrorCode::Incompatible, "Upgrade Belay");
        QCOMPARE(readFile(rig.storePath()), newer);

        writeFile(rig.storePath(), QByteArray(8192, 'x'));
        VERIFY_ERROR(Host::start({rig.folder()}), ErrorCode::Storage, "is damaged");
        QCOMPARE(readFile(rig.storePath()), QByteArray(8192, 'x'));
    }
};

BELAY_TEST(DurabilityTest)
#include "durability_test.moc"
