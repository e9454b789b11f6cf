#include "tests/support/program.h"
#include "tests/support/rig/rig.h"

#include <QFileInfo>

using namespace belay;
using namespace belay::test;

class BackupTest : public QObject
{
    Q_OBJECT

private slots:
    void aLiveStoreIsCopiedAndRestoredWithoutAChangeRunningTwice()
    {
        Rig rig;
        const QTemporaryDir elsewhere;
        const QString copy = elsewhere.filePath("it's a copy.db");
        const QStringList words{"backup", copy, "-w", rig.folder(), "--json"};
        VERIFY_CONTAINS(runBelay(words).out, "no store yet");

        rig.start();
        const Action card = rig.propose("nuts", 5);
        const Exit done = runBelay(words);
        VERIFY_EXIT(done, 0);
        QCOMPARE(stringIn(done.json()["audit"]["head"]), rig.get(VerifyAudit{}).head);
        QCOMPARE(QDir(elsewhere.path()).entryList(QDir::Files).size(), 1);
        QVERIFY(!QFileInfo(copy).permission(QFile::ReadGroup) && !QFileInfo(copy).permission(QFile::ReadOther));
        VERIFY_CONTAINS(runBelay(words).out, "already exists");

        rig.approve(card.id);
        const Action later = rig.approve(rig.propose("bolts", 2).id);
        const QStringList restore{"restore", copy, "-w", rig.folder()};
        VERIFY_CONTAINS(runBelay(restore).err, "stop Belay first");
        rig.stop();
        const Exit restored = runBelay(restore);
        VERIFY_EXIT(restored, 0);
        QCOMPARE(restored.err, "");
        VERIFY_CONTAINS(restored.out, card.id.text + "  take: 1 row updated in stock  approved by ada");
        VERIFY_CONTAINS(restored.out, later.id.text);

        const Json again = runBelay(restore + QStringList{"--json"}).json();
        QCOMPARE(again["ran"].size(), 2U);
        QCOMPARE(again["ran"][1]["id"], Json(later.id.text));
        QVERIFY(QFile::exists(stringIn(again["replaced"]) + "/store.db"));
        VERIFY_CONTAINS(runBelay({"actions", "approve", card.id.text, "-w", rig.folder()}).err, "already executed");
        VERIFY_EXIT(runBelay({"audit", "verify", "-w", rig.folder()}), 0);
        QCOMPARE(rig.quantityOf("nuts"), 95);
    }

    void neitherTakesThePerUserWorkspaceUnasked()
    {
        VERIFY_EXIT(runBelay({"audit", "list"}), 0);
        for (const char* verb : {"backup", "restore"}) {
            const Exit refused = runBelay({verb, "copy.db"});
            VERIFY_EXIT(refused, 2);
            VERIFY_CONTAINS(refused.err, "Name one with -w");
        }
    }

    void whatIsNoSoundBackupChangesNothing_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("refusal");
        const auto row = [](const char* name, const QString& file, const QString& sql, const QString& refusal) {
            QTest::newRow(name) << file << sql << refusal;
        };
        row("missing", "none.db", "", "There is no file");
        row("text", "belay.json", "", "is not a backup");
        row("another database", "shop.db", "", "is not a backup");
        row("altered", "copy.db", "UPDATE events SET actor = 'bo'", "audit is broken");
        row("newer", "copy.db", "PRAGMA user_version = 999", "Upgrade Belay");
    }

    void whatIsNoSoundBackupChangesNothing()
    {
        QFETCH(QString, file);
        QFETCH(QString, sql);
        QFETCH(QString, refusal);
        Rig rig;
        rig.start();
        rig.propose("nuts", 1);
        VERIFY_EXIT(runBelay({"backup", "copy.db"}, {.folder = rig.folder()}), 0);
        rig.propose("nuts", 2);
        rig.stop();
        Database(rig.folder() + "/copy.db").run(sql);
        const QDir state(rig.folder() + "/.belay");
        const QStringList files = state.entryList();
        const Exit refused = runBelay({"restore", file}, {.folder = rig.folder()});
        VERIFY_EXIT(refused, 1);
        VERIFY_CONTAINS(refused.err, refusal);
        QCOMPARE(state.entryList(), files);
        rig.start();
        QCOMPARE(rig.get(ListEvents{}).items.size(), 2U);
    }
};

BELAY_TEST(BackupTest)
#include "backup_test.moc"
