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
        rig.stop();
        for (const char* suffix : {"", "-wal", "-shm"})
            QFile::remove(rig.storePath() + suffix);
        QVERIFY(QFile::copy(copy, rig.storePath()));
        rig.start();
        QCOMPARE(rig.approve(card.id).status, ActionStatus::Executed);
        QCOMPARE(rig.quantityOf("nuts"), 95);
    }
};

BELAY_TEST(BackupTest)
#include "backup_test.moc"
