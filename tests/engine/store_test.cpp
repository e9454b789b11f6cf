#include "app/engine/store/sqlite/sqlite_store.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

using namespace belay;
using namespace belay::test;

class StoreTest : public QObject
{
    Q_OBJECT

private slots:
    void aCommitThatWouldLeaveAGapInTheAuditWritesNothing()
    {
        const QTemporaryDir folder;
        const std::unique_ptr<Store> opened = must(SqliteStore::open(folder.path()));
        const std::vector<StoredReply> none;
        Change change{.events = {Event{.type = EventType::MemoryCleared, .details = Json::object()}}};
        VERIFY_OK(opened->commit(change, none, 1, currentTime()));
        QCOMPARE(change.events.front().seq, 1);

        change.events.front().seq = 3;
        VERIFY_ERROR(opened->write({change, none, 2}), ErrorCode::Storage, "event 3 would leave a gap");
        QCOMPARE(must(opened->lastNumber()), 1);

        VERIFY_OK(opened->commit(change, none, 2, currentTime()));
        const AuditReport report = must(opened->openHistory()->verify({}));
        QVERIFY2(report.ok, qPrintable(report.problem));
        QCOMPARE(report.events, 2);
    }
};

BELAY_TEST(StoreTest)
#include "store_test.moc"
