#include "tests/support/stage/stage.h"
#include "tests/support/windows/window_driver.h"

#include <QComboBox>
#include <QFileDialog>
#include <QScrollBar>
#include <QTableView>

using namespace belay;
using namespace belay::test;

class ActivityTest : public QObject
{
    Q_OBJECT

private slots:
    void itStaysPutAwayFromTheTopAndPagesBackToTheFirstEvent()
    {
        const auto stage = Stage::shop();
        stage->restock(1);
        stage->addSessions(350);
        WindowDriver window(stage->connection());
        auto& log = window.find<QTableView>("activity");
        QVERIFY(waitUntil([&] {
            log.verticalScrollBar()->setValue(log.verticalScrollBar()->maximum());
            return log.model()->rowCount() == 351;
        }));
        VERIFY_CONTAINS(window.rows("activity").last(), "Action proposed");

        const QPersistentModelIndex atTop = log.indexAt({1, 1});
        stage->restock(2);
        QVERIFY(waitUntil([&] { return window.waiting() == 2; }));
        QCOMPARE(log.indexAt({1, 1}), QModelIndex(atTop));

        window.press("followActivity");
        QVERIFY(waitUntil([&] { return window.rows("activity").first().contains("Action proposed"); }));
        QCOMPARE(log.indexAt({1, 1}).row(), 0);
    }

    void filtersReachAllOfHistoryAndAnEventOpensItsCard()
    {
        const auto stage = Stage::shop();
        const Action action = stage->restock(1);
        VERIFY_OK(sendTo(stage->connection(), RejectAction{action.id}));
        stage->addSessions(150);
        WindowDriver window(stage->connection());
        window.fill("activityFilter", "no such thing");
        VERIFY_SHOWS(window, "activityEmptyText", "No event matches");
        window.fill("activityFilter", " Rejected ");
        QVERIFY(waitUntil([&] { return window.rows("activity").size() == 1; }));
        window.clickRow("activity", 0);
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "cardStatus", "Rejected");

        window.fill("activityFilter", {});
        window.find<QComboBox>("activityLevel").setCurrentText("Attention and above");
        QVERIFY(waitUntil([&] { return window.rows("activity").join('\n').contains("Action proposed"); }));
        QCOMPARE(window.rows("activity").filter("Session started"), QStringList());
    }

    void theAuditIsExportedInTheFormatOfItsName_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("written");
        QTest::addColumn<QString>("content");
        QTest::newRow("JSON Lines") << "log"
                                    << "log.jsonl"
                                    << R"("changes":[)";
        QTest::newRow("CSV") << "log.csv"
                             << "log.csv"
                             << ",action_proposed,";
    }

    void theAuditIsExportedInTheFormatOfItsName()
    {
        QFETCH(QString, typed);
        QFETCH(QString, written);
        QFETCH(QString, content);
        const auto stage = Stage::shop();
        stage->restock(1);
        WindowDriver window(stage->connection());
        window.press("exportAudit");
        window.fill("fileNameEdit", stage->folder() + '/' + typed);
        window.photograph("export-chooser");
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "exportProgress", "Wrote 1 event");
        VERIFY_CONTAINS(QString::fromUtf8(readFile(stage->folder() + '/' + written)), content);
        QVERIFY(!(QFile::permissions(stage->folder() + '/' + written) & (QFile::ReadGroup | QFile::ReadOther)));
    }
};

BELAY_TEST(ActivityTest)
#include "activity_test.moc"
