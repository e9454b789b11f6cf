#include "models/base/digest.h"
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
        const auto row = [](const char* name, const QString& sql, const QString& finding) {
            QTest::newRow(name) << sql << finding;
        };
        const auto card = [&row](const char* field, const QString& value, const QString& finding) {
            row(field, QString("UPDATE actions SET record = json_set(record, '$.action.%1', %2)").arg(field, value),
                finding);
        };
        for (const char* field : {"proposed_by", "requested_by", "edited_by[0]", "action", "source", "session_id",
                                  "params.item", "reason", "summary", "checks[0].name", "id"})
            card(field, "'bo'", "The proposal of action");
        card("decided_by", "'bo'", "The decision of action");
        card("decided_at", "'2020-01-01T00:00:00.000Z'", "The decision of action");
        card("undone_by", "'act_1'", "The outcome of action");
        row("a remark", "UPDATE actions SET record = json_set(record, '$.action.remarks', json_array('From 5 to 9'))",
            "The note of action");
        row("a note", "UPDATE actions SET record = json_set(record, '$.action.note', 'Fine')", "The note of action");
        row("hidden from the page", "UPDATE actions SET status = 'failed'", "The outcome of action");
        row("never rejected",
            "UPDATE actions SET status = 'proposed', record = json_set(record, '$.action.status', "
            "'proposed') WHERE status = 'rejected'",
            "The outcome of action");
        row("no card", "DELETE FROM actions WHERE status = 'executed'", "is missing");
        row("a card from nowhere",
            "INSERT INTO actions SELECT 99, 'act_1', status, client, record FROM actions LIMIT 1",
            "The proposal of action act_1");
        row("a column left out", "UPDATE changes SET record = json_remove(record, '$.columns[1]')",
            "rows that event 1");
        row("blamed on a trigger", "UPDATE changes SET record = json_set(record, '$.indirect', json('true'))",
            "rows that event 1");
        row("hidden from a filter", "UPDATE changes SET row_key = 'x'", "rows that event 1");
        row("rows from nowhere",
            "INSERT INTO changes SELECT action, 'written', 1, record, table_name, row_key "
            "FROM changes WHERE row_key = 'nuts'",
            "The list of rows of action");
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
        Database(rig->storePath()).run("DELETE FROM events WHERE seq >= 4");
        QVERIFY(!rig->get(VerifyAudit{}).ok);
        Database(rig->storePath()).run("DELETE FROM actions WHERE status <> 'executed'");
        QVERIFY(rig->get(VerifyAudit{}).ok);
        QVERIFY(!rig->get(VerifyAudit{noted}).ok);
    }

    void anEventAddedAfterTheNotedHeadCannotAmendTheApprover()
    {
        const AuditReport noted = rig->get(VerifyAudit{});
        Event forged = rig->get(ListEvents{}).items.at(1);
        forged.seq = noted.events + 1;
        forged.actor = "bo";
        Json body = encode(forged);
        body.erase("hash");
        Database(rig->storePath())
            .run(QString("INSERT INTO events SELECT %1, time, type, severity, 'bo', session, action, summary, details, "
                         "'%2' FROM events WHERE seq = 2; UPDATE actions SET record = "
                         "json_set(record, '$.action.decided_by', 'bo') WHERE status = 'executed'")
                     .arg(QString::number(forged.seq), digestOf(noted.head.toLatin1() + toBytes(body))));
        VERIFY_CONTAINS(rig->get(VerifyAudit{noted.head}).problem, "The decision of action");
    }

    void erasingASessionsReasonsLeavesTheAuditIntact()
    {
        rig->model().script({Turn::calls("propose_action", taking("screws", 1))});
        const SessionId id = rig->ask().id;
        must(rig->send(StopSession{id}));
        must(rig->send(DeleteSession{id}));
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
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
