#include "tests/crash/workload.h"

#include <QRandomGenerator>

#include <filesystem>

using namespace belay;
using namespace belay::test;

class AnywhereTest : public QObject
{
    Q_OBJECT

    /// Such as "executing, 1 mark". It reads a copy, since opening the files would mend them for the server.
    static QString wreckOf(const Rig& rig)
    {
        const QTemporaryDir copy;
        std::filesystem::copy(rig.folder().toStdString(), copy.path().toStdString(),
                              std::filesystem::copy_options::recursive);
        if (!QFile::exists(copy.filePath(".belay/store.db")))
            return "no store";
        Database store(copy.filePath(".belay/store.db"));
        if (store.value("PRAGMA user_version") == Json(0))
            return "no store";
        const Json statuses = store.value(
            "SELECT ifnull(group_concat(status, ' '), 'no card') FROM (SELECT status FROM actions ORDER BY number)");
        const Json marks = Database(copy.filePath("shop.db")).value("SELECT count(*) FROM marks");
        return QString("%1, %2 mark").arg(stringIn(statuses), toText(marks));
    }

    static void journalModes()
    {
        QTest::addColumn<QString>("journalMode");
        for (const char* mode : {"DELETE", "WAL"})
            QTest::newRow(mode) << mode;
    }

private slots:
    void aKillAtAnyBoundaryLosesAndRepeatsNothing_data() { journalModes(); }

    /// From making the store, through a proposal, its approval and its run, to the same for its undo.
    void aKillAtAnyBoundaryLosesAndRepeatsNothing()
    {
        QFETCH(QString, journalMode);
        // A sanitized server starts several times as slowly, and neighbouring boundaries run much the same code.
        constexpr int stride = BELAY_SANITIZED ? 5 : 1;
        int boundary = 1;
        for (;; boundary += stride) {
            Workload work(journalMode, 1, 1);
            if (work.serve({.environment = {{"LD_PRELOAD", BELAY_TRIPWIRE}, {"TRIPWIRE", QString::number(boundary)}}}))
                break;
            QVERIFY(work.serve());
            work.verify();
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("Killed at boundary %1.").arg(boundary)));
        }
        qInfo("Killed at %d boundaries.", (boundary - 1) / stride);
        QVERIFY(boundary > 20);
    }

    void aKillInEachStateLosesAndRepeatsNothing_data() { journalModes(); }

    /// The number of a boundary differs from run to run, so counting them can step over a state.
    void aKillInEachStateLosesAndRepeatsNothing()
    {
        QFETCH(QString, journalMode);
        for (const char* wreck :
             {"no store", "no card, 0 mark", "proposed, 0 mark", "approved, 0 mark", "executing, 0 mark",
              "executing, 1 mark", "executed, 1 mark", "executed executing, 1 mark", "executed executing, 0 mark",
              "executed executed, 0 mark"}) {
            Workload work(journalMode, 1, 1);
            work.killWhen([&] { return wreckOf(work.rig()) == wreck; });
            QVERIFY2(!work.serve({.environment = {{"LD_PRELOAD", BELAY_TRIPWIRE}, {"TRIPWIRE", "each"}}}), wreck);
            QCOMPARE(wreckOf(work.rig()), wreck);
            QVERIFY(work.serve());
            work.verify();
            QVERIFY2(!QTest::currentTestFailed(), wreck);
        }
    }

    void killsAtRandomUnderLoadLoseAndRepeatNothing_data() { journalModes(); }

    void killsAtRandomUnderLoadLoseAndRepeatNothing()
    {
        QFETCH(QString, journalMode);
        Workload work(journalMode, 20, std::numeric_limits<int>::max());
        QRandomGenerator random(1);
        const int kills = seedCount(25);
        for (int kill = 0; kill < kills; ++kill)
            QVERIFY(!work.serve({}, Milliseconds(random.bounded(100))));
        work.windDown();
        QVERIFY(work.serve());
        qInfo("Killed %d times in the work of %d agents.", kills, work.started());
        work.verify();
    }
};

BELAY_TEST(AnywhereTest)
#include "anywhere_test.moc"
