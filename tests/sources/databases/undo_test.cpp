#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

/// What an undo promises on either database.
class UndoTest : public QObject
{
    Q_OBJECT

    static constexpr auto orders = R"(
        CREATE TABLE customers (id INT PRIMARY KEY, name TEXT UNIQUE, phone TEXT, friend INT REFERENCES customers ON DELETE SET NULL);
        CREATE TABLE orders (id INT PRIMARY KEY, customer INT REFERENCES customers ON DELETE CASCADE ON UPDATE CASCADE, units INT);
        CREATE TABLE log (what TEXT);
        INSERT INTO customers VALUES (1, 'Ada', '555-1', NULL), (2, 'Bo', '555-2', 1);
        INSERT INTO orders VALUES (10, 1, 5), (11, 1, 6), (12, 2, 7); INSERT INTO log VALUES ('a'), ('a'), (NULL);)";

    PostgresServer m_server;

    static Json dump(Backend& shop)
    {
        return Json::array({shop.rows("SELECT * FROM customers ORDER BY 1"),
                            shop.rows("SELECT * FROM orders ORDER BY 1"), shop.rows("SELECT * FROM log ORDER BY 1")});
    }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void everyDirectAndCascadedRowComesBack_data()
    {
        QTest::addColumn<QString>("effects");
        QTest::newRow("a cascade") << "DELETE FROM customers WHERE id = 1";
        QTest::newRow("a new key") << "UPDATE customers SET id = 3 WHERE id = 2";
        QTest::newRow("a parent and its children") << "INSERT INTO customers (id) VALUES (3)|INSERT INTO orders VALUES "
                                                      "(13, 3, 1)|UPDATE orders SET customer = 3";
        QTest::newRow("swapped names")
            << "UPDATE customers SET name = NULL|UPDATE customers SET name = CASE id WHEN 1 THEN 'Bo' ELSE 'Ada' END";
        QTest::newRow("a name that moves")
            << "DELETE FROM customers WHERE id = 2|INSERT INTO customers (id, name) VALUES (3, 'Bo')";
        QTest::newRow("rows that refer to each other") << "INSERT INTO customers (id, friend) VALUES (3, 4), (4, 3)";
        QTest::newRow("rows without a key") << "UPDATE log SET what = 'b' WHERE what = 'a'|DELETE FROM log WHERE what "
                                               "IS NULL|INSERT INTO log VALUES ('b')";
    }

    void everyDirectAndCascadedRowComesBack()
    {
        QFETCH(QString, effects);
        Backend shop(m_server, orders);
        const Json before = dump(shop);
        const Plan undo = shop.carryOut(Fixture::edit(effects.split('|')));
        const Json after = dump(shop);
        VERIFY_OK(shop.source->preview(undo));
        QCOMPARE(dump(shop), after);
        const Plan redo = shop.carryOut(undo);
        QCOMPARE(dump(shop), before);
        shop.carryOut(redo);
        QCOMPARE(dump(shop), after);
    }

    void triggersFireAgainAndThePreviewShowsWhatTheyDo()
    {
        Backend shop(
            m_server,
            orders + QString("CREATE TABLE audit (id AUTO PRIMARY KEY, what TEXT);")
                + Backend::trigger("AFTER DELETE ON orders", "INSERT INTO audit (what) VALUES ('gone ' || OLD.id)")
                + Backend::trigger("AFTER INSERT ON orders", "INSERT INTO audit (what) VALUES ('new ' || NEW.id)"));
        const Plan undo = shop.carryOut(Fixture::edit({"DELETE FROM orders WHERE id = 12"}));
        QCOMPARE(outline(must(shop.source->preview(undo)).changes),
                 "insert orders: id 12, customer 2, units 7; ~insert audit: id *, what new 12");
        shop.carryOut(undo);
        QCOMPARE(shop.rows("SELECT count(*) FROM audit")[0][0], Json(2));
    }

    void laterWorkElsewhereIsKeptAndItRunsOnce()
    {
        Backend shop(m_server, orders);
        const Plan undo = shop.carryOut(
            Fixture::edit({"UPDATE orders SET units = 50 WHERE id = 10", "INSERT INTO customers (id) VALUES (3)"}));
        shop.run("UPDATE orders SET customer = 2 WHERE id = 10; UPDATE orders SET units = 60 WHERE id = 11;"
                 "ALTER TABLE customers ADD vip INT DEFAULT 0");
        const RowChanges approved = must(shop.source->preview(undo)).changes;
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, approved)), "written");
        shop.run("INSERT INTO customers (id) VALUES (3)");
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, approved)), "written");
        QCOMPARE(shop.rows("SELECT * FROM orders WHERE id < 12 ORDER BY 1"), json("[[10, 2, 5], [11, 1, 60]]"));
        QCOMPARE(shop.rows("SELECT count(*) FROM customers"), json("[[3]]"));
    }

    void laterWorkIsNeverLost_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("later");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* action, const char* later, const char* reason) {
            QTest::newRow(later) << action << later << reason;
        };
        const char* insert = "INSERT INTO customers (id, name) VALUES (3, 'Cy')";
        const char* update = "UPDATE orders SET units = 50 WHERE id = 10";
        const char* remove = "DELETE FROM customers WHERE id = 2";
        row(update, "UPDATE orders SET units = 51", "row 10 of orders has changed since, and units is now 51, not 50");
        row(update, "DELETE FROM orders", "row 10 of orders has been deleted");
        row(update, "ALTER TABLE orders DROP COLUMN units", "dropped or renamed");
        row(update, "ALTER TABLE orders RENAME TO sales; CREATE VIEW orders AS SELECT 1",
            "table that no longer exists");
        row(insert, "UPDATE customers SET phone = '555-3'",
            "row 3 of customers has changed since, in a hidden column.");
        row(insert, "INSERT INTO orders VALUES (13, 3, 1)", "row 3 of customers is now needed by row 13 of orders");
        row(insert, "UPDATE customers SET friend = 3 WHERE id = 1",
            "row 3 of customers is now needed by row 1 of customers");
        row(insert, "ALTER TABLE customers ADD vip INT DEFAULT 0; UPDATE customers SET vip = 1",
            "a column that has been added");
        row(remove, "INSERT INTO customers (id) VALUES (2)", "row 2 of customers had a key or a unique value");
        row(remove, "UPDATE customers SET name = 'Bo'", "row 2 of customers had a key");
        row("DELETE FROM orders WHERE id = 12", remove, "row 12 of orders referred to a row");
    }

    void laterWorkIsNeverLost()
    {
        QFETCH(QString, action);
        QFETCH(QString, later);
        QFETCH(QString, reason);
        Backend shop(m_server, orders, {"customers.phone"});
        const Plan undo = shop.carryOut({.effects = {action}});
        const RowChanges approved = must(shop.source->preview(undo)).changes;
        shop.run(later);
        const Json before = dump(shop);

        VERIFY_ERROR(shop.source->preview(undo), ErrorCode::Conflict, reason);
        VERIFY_CONTAINS(outline(shop.source->execute({"undo"}, undo, approved)), "stale: This cannot be undone");
        QCOMPARE(dump(shop), before);
    }

    void aRowsOwnHistoryDoesNotKeepItFromGoing()
    {
        for (const char* rule : {"ON DELETE CASCADE", ""}) {
            Backend shop(m_server,
                         QString("CREATE TABLE a (id INT PRIMARY KEY, s TEXT);"
                                 "CREATE TABLE past (id AUTO PRIMARY KEY, a INT REFERENCES a %1, s TEXT);")
                                 .arg(rule)
                             + Backend::trigger("AFTER UPDATE ON a", "INSERT INTO past (a, s) VALUES (OLD.id, OLD.s)"));
            const Plan undoInsert = shop.carryOut(Fixture::edit({"INSERT INTO a VALUES (1, 'x')"}));
            shop.carryOut(shop.carryOut(Fixture::edit({"UPDATE a SET s = 'y'"})));
            shop.run("INSERT INTO past (a, s) VALUES (1, 'a remark')");
            VERIFY_ERROR(shop.source->preview(undoInsert), ErrorCode::Conflict, "is now needed by");
            shop.run("DELETE FROM past WHERE s = 'a remark'");
            shop.carryOut(undoInsert);
            QCOMPARE(shop.rows("SELECT id FROM a UNION ALL SELECT id FROM past"), Json::array());
        }
    }

    void aLargeCardKnowsWhetherItsLastRowCanComeBack_data()
    {
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<QString>("effects");
        QTest::addColumn<bool>("canBeUndone");
        QTest::newRow("plain") << ""
                               << "UPDATE t SET v = 7" << true;
        QTest::newRow("unique values that cross the slices") << "CREATE UNIQUE INDEX by_v ON t (v)"
                                                             << "UPDATE t SET v = -v|UPDATE t SET v = 1101 + v" << true;
        QTest::newRow("a check that its old value breaks") << "check"
                                                           << "UPDATE t SET v = -1" << false;
        QTest::newRow("a trigger that refuses its old value") << "trigger"
                                                              << "UPDATE t SET v = -1" << false;
    }

    void aLargeCardKnowsWhetherItsLastRowCanComeBack()
    {
        QFETCH(QString, setUp);
        QFETCH(QString, effects);
        const bool onPostgres = Backend::isPostgres();
        const QString check = " CHECK (v <> 1100)";
        QString schema = "CREATE TABLE t (id INT PRIMARY KEY, v INT"
            + QString(setUp == "check" && !onPostgres ? check : "") + "); "
            + (onPostgres ? "" : "PRAGMA ignore_check_constraints = ON;")
            + "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1100) "
              "INSERT INTO t SELECT i, i FROM n;";
        if (setUp == "trigger") {
            schema += Backend::trigger("AFTER UPDATE ON t",
                                       onPostgres ? "IF NEW.v = 1100 THEN RAISE 'No.'; END IF"
                                                  : "SELECT RAISE(ABORT, 'No.') WHERE NEW.v = 1100");
        } else if (setUp != "check") {
            schema += setUp;
        } else if (onPostgres) {
            schema += "ALTER TABLE t ADD" + check + " NOT VALID";
        }
        Backend shop(m_server, schema);
        const Plan plan = Fixture::edit(effects.split('|'));
        const bool saysItCan = must(shop.source->preview(plan)).whyIrreversible.isEmpty();
        QTEST(saysItCan, "canBeUndone");
        QTEST(shop.source->preview(shop.carryOut(plan)).ok(), "canBeUndone");
    }

    void aLargeCardKnowsThatItsUndoWouldPassTheRowLimit()
    {
        Backend shop(m_server,
                     "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE log (id INT PRIMARY KEY); WITH RECURSIVE n (i) "
                     "AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1100) INSERT INTO t SELECT i FROM n;"
                         + Backend::trigger("AFTER INSERT ON t", "INSERT INTO log VALUES (NEW.id), (-NEW.id)"),
                     {},
                     {.queryTime = patientLimits.queryTime, .proposalRows = 1100, .lockTime = patientLimits.lockTime});
        const Plan plan = Fixture::edit({"DELETE FROM t"});
        VERIFY_CONTAINS(must(shop.source->preview(plan)).whyIrreversible, "limit");
        VERIFY_ERROR(shop.source->preview(shop.carryOut(plan)), ErrorCode::LimitExceeded, "limit");
    }

    void aReceiptHoldsALongUnchangedTextOnceAndGivesWholeRows()
    {
        // Long enough for the rows to be let go of while the receipt is written.
        const QString text(2'200'000, 'x');
        Backend shop(m_server,
                     "CREATE TABLE belay_receipts (action_id TEXT PRIMARY KEY, executed_at timestamptz, changes TEXT);"
                     "CREATE TABLE t (id INT PRIMARY KEY, v INT, body TEXT); INSERT INTO t VALUES (1, 1, '"
                         + text + "')");
        const Plan undo = shop.carryOut(Fixture::edit({"UPDATE t SET v = 2"}));
        const Json receipt = shop.rows("SELECT action_id, changes FROM belay_receipts")[0];
        QCOMPARE(stringIn(receipt[1]).size() / text.size(), 1);
        QVERIFY(undo.undoes.at(0).after["body"] == Json(text));
        QCOMPARE(contentDigest(must(shop.source->receipt({stringIn(receipt[0])})).value()), contentDigest(undo.undoes));
    }

    void asManyRowsAsTheLimitAllowsComeBack()
    {
        Backend shop(m_server,
                     "CREATE TABLE stock (id INT PRIMARY KEY, units INT); WITH RECURSIVE n (i) AS "
                     "(SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) INSERT INTO stock SELECT i, 2 FROM n",
                     {},
                     {.queryTime = patientLimits.queryTime, .proposalRows = 2000, .lockTime = patientLimits.lockTime});
        shop.carryOut(
            shop.carryOut(Fixture::edit({"DELETE FROM stock WHERE id > 1000", "UPDATE stock SET units = 3"})));
        QCOMPARE(shop.rows("SELECT sum(units) FROM stock"), json("[[4000]]"));
    }
};

BELAY_TEST(UndoTest)
#include "undo_test.moc"
