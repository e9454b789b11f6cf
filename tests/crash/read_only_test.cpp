#include "tests/support/program.h"
#include "tests/support/rig/rig.h"

#include <QScopeGuard>

#include <linux/capability.h>
#include <sys/prctl.h>

using namespace belay;
using namespace belay::test;

class ReadOnlyTest : public QObject
{
    Q_OBJECT

    /// So that permissions bind it even when the tests run as root.
    static Exit runBound(const QStringList& arguments)
    {
        return runBelay(arguments, {.confine = [] { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); }});
    }

    static auto freeze(const QString& path)
    {
        const auto change = [path](const char* mode) { QProcess::execute("chmod", {"-R", mode, path}); };
        change("a-w");
        return qScopeGuard([change] { change("u+w"); });
    }

private slots:
    void aWorkspaceThatCannotBeWrittenIsRefusedAndLosesNothing()
    {
        Rig rig;
        {
            const auto thaw = freeze(rig.folder());
            const Exit fresh = runBound({"actions", "list", "-w", rig.folder()});
            VERIFY_EXIT(fresh, 1);
            VERIFY_CONTAINS(fresh.err, "Check that the workspace is writable");
        }
        rig.start();
        const QStringList approve{"actions", "approve", rig.propose("bolts", 2).id.text, "-w", rig.folder()};
        rig.stop();
        {
            const auto thaw = freeze(rig.folder());
            const Exit used = runBound(approve);
            VERIFY_EXIT(used, 1);
            VERIFY_CONTAINS(used.err, "permission");
            QCOMPARE(rig.quantityOf("bolts"), 10);
        }
        VERIFY_EXIT(runBound(approve), 0);
        QCOMPARE(rig.quantityOf("bolts"), 8);
    }

    void aDatabaseThatCannotBeWrittenHoldsTheApproval()
    {
        Rig rig;
        rig.start();
        const ActionId id = rig.propose("bolts", 2).id;
        rig.stop();
        {
            const auto thaw = freeze(rig.shopPath());
            const Exit held = runBound({"actions", "approve", id.text, "-w", rig.folder()});
            VERIFY_CONTAINS(held.out + held.err, "is read-only");
        }
        rig.advanceClock(std::chrono::minutes(1));
        rig.start();
        QVERIFY(waitUntil([&] { return rig.get(GetAction{id}).status == ActionStatus::Executed; }));
        QCOMPARE(rig.quantityOf("bolts"), 8);
    }
};

BELAY_TEST(ReadOnlyTest)
#include "read_only_test.moc"
