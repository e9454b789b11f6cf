#include "models/domain/digest.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;

class AuditTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
        rig->approve(rig->propose("bolts", 5).id);
        must(rig->send(RejectAction{rig->propose("nuts", 5).id, "Not \"today\", Zoë.\n"}));
    }

    void theChainCanBeRecomputedFromTheEventsAlone()
    {
        QString head;
        for (const Event& event : rig->get(ListEvents{}).items) {
            Json body = encode(event);
            body.erase("hash");
            head = digestOf(head.toLatin1() + toBytes(body));
            QCOMPARE(event.hash, head);
        }
        QCOMPARE(encode(rig->get(VerifyAudit{})), encode(AuditReport{true, 5, head}));
    }

    void tamperingIsFound_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("finding");
        QTest::newRow("actor") << "UPDATE events SET actor = 'bo' WHERE seq = 2"
                               << "Event 2 was altered";
        QTest::newRow("link") << "UPDATE events SET action = '' WHERE seq = 3"
                              << "Event 3 was altered";
        QTest::newRow("details") << "UPDATE events SET details = '{' WHERE seq = 4"
                                 << "Event 4";
        QTest::newRow("removal") << "DELETE FROM events WHERE seq = 2"
                                 << "Event 2 is missing";
        QTest::newRow("rows")
            << "UPDATE changes SET record = json_set(record, '$.after.quantity', 9) WHERE change_set = 'written'"
            << "rows that event 3 records";
    }

    void tamperingIsFound()
    {
        QFETCH(QString, sql);
        QFETCH(QString, finding);
        Database(rig->storePath()).run(sql);
        const AuditReport report = rig->get(VerifyAudit{});
        QVERIFY(!report.ok);
        VERIFY_CONTAINS(report.problem, finding);
    }

    void aNotedHeadExposesACutChain()
    {
        const QString noted = rig->get(VerifyAudit{}).head;
        rig->propose("screws", 1);
        QVERIFY(rig->get(VerifyAudit{noted}).ok);
        Database(rig->storePath()).run("DELETE FROM events WHERE seq >= 5");
        QVERIFY(rig->get(VerifyAudit{}).ok);
        QVERIFY(!rig->get(VerifyAudit{noted}).ok);
    }

    void pagesAndFiltersCoverEveryEventOnce()
    {
        QList<qint64> seen;
        ListEvents query{.order = Order::NewestFirst, .limit = 2};
        do {
            const Page<Event> page = rig->get(query);
            for (const Event& event : page.items)
                seen << event.seq;
            query.after = page.next;
        } while (query.after);
        QCOMPARE(seen, QList<qint64>({5, 4, 3, 2, 1}));
        QCOMPARE(rig->get(ListEvents{.minSeverity = Severity::Attention}).items.size(), 2U);
        QCOMPARE(rig->get(ListEvents{.text = "ACTION REJECTED"}).items.size(), 1U);
        QCOMPARE(rig->get(ListEvents{.text = "%"}).items.size(), 0U);
    }

    void transcriptTextStaysOutOfTheAudit()
    {
        rig->model().script(
            {Turn::calls("run_sql", {{"sql", "SELECT private FROM stock"}}), Turn::says("A private answer.")});
        rig->ask("A private question.");
        QVERIFY(!toText(encode(rig->get(ListEvents{}))).contains("private"));
    }
};

BELAY_TEST(AuditTest)
#include "audit_test.moc"
