#include "app/sources/relational/pieces.h"
#include "tests/sources/sqlite/fixture.h"

using namespace belay;
using namespace belay::test;

class SetWhenRunTest : public QObject
{
    Q_OBJECT

    static constexpr auto orders = R"(
        CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT, price, at);
        CREATE TABLE lines (parent, units);
        INSERT INTO orders VALUES (1, 10, datetime('now'));)";

    static void addRow(const char* name, const QString& schema, const char* effects, const char* expected)
    {
        QTest::newRow(name) << schema << effects << expected;
    }

    static void addColumns()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effects");
        QTest::addColumn<QString>("expected");
    }

private slots:
    void generatedValuesDoNotGoStale_data()
    {
        addColumns();
        const auto after = [](const char* event, const char* step) {
            return QString("CREATE TRIGGER g AFTER %1 ON orders WHEN NEW.price > 0 BEGIN %2; END").arg(event, step);
        };
        addRow("a key left out", "", "INSERT INTO orders (price) VALUES (2)", "insert orders: id *, price 2, at NULL");
        addRow("NULL and given keys", "", "INSERT INTO orders VALUES (:none, 2, 2), (50, 3, 3), (NULL, 4, 4)",
               "insert orders: id *, price 2, at 2; insert orders: id 50, price 3, at 3; "
               "insert orders: id *, price 4, at 4");
        addRow(
            "a later effect's copy", "",
            "INSERT INTO orders (price) VALUES (5)|INSERT INTO lines VALUES (last_insert_rowid(), 2)|"
            "INSERT INTO lines SELECT max(id), 1 + 1 FROM orders",
            "insert orders: id *, price 5, at NULL; insert lines: parent *, units 2; insert lines: parent *, units 2");
        addRow("a given key's copy", "",
               "INSERT INTO orders (id) VALUES (7)|INSERT INTO lines VALUES (last_insert_rowid(), 2)",
               "insert orders: id 7, price NULL, at NULL; insert lines: parent 7, units 2");
        addRow("a trigger's copy", after("INSERT", "INSERT INTO lines VALUES ('Order ' || NEW.id, NEW.price)"),
               "INSERT INTO orders (price) VALUES (2)",
               "insert orders: id *, price 2, at NULL; ~insert lines: parent *, units 2");
        addRow("the clock in the same second", "", "UPDATE orders SET at = datetime('now') WHERE id = 1",
               "update orders 1: at *");
        addRow("bare calls", "",
               "UPDATE orders SET (price, at) = (randomblob(16), CURRENT_TIMESTAMP) WHERE id = 1|"
               "INSERT INTO lines SELECT lower(hex(randomblob(16))) AS a, datetime('now', '+1 day')",
               "update orders 1: price *, at *; insert lines: parent *, units *");
        addRow("a fixed date", "", "UPDATE orders SET price = date('2020-01-01') WHERE id = 1",
               "update orders 1: price 10>2020-01-01");
        addRow("an upsert", "", "INSERT INTO orders VALUES (1, 5, 0) ON CONFLICT DO UPDATE SET at = julianday()",
               "update orders 1: at *");
        addRow("a touching trigger", after("UPDATE", "UPDATE orders SET at = CURRENT_TIMESTAMP WHERE id = NEW.id"),
               "UPDATE orders SET price = 11 WHERE id = 1", "update orders 1: price 10>11, at *");
        addRow("a trigger's arithmetic", after("UPDATE", "INSERT INTO lines VALUES (OLD.id, unixepoch() * 1000)"),
               "UPDATE orders SET price = 11 WHERE id = 1",
               "update orders 1: price 10>11; ~insert lines: parent 1, units *");
        addRow("a trigger that only filters by the clock",
               after("UPDATE",
                     "INSERT INTO lines VALUES (1, (SELECT max(price) FROM orders WHERE at > date('now', "
                     "'-9 days')))"),
               "UPDATE orders SET price = 11 WHERE id = 1",
               "update orders 1: price 10>11; ~insert lines: parent 1, units 11");
        addRow("defaults",
               "CREATE TABLE d (k PRIMARY KEY DEFAULT (hex(randomblob(9))), at DEFAULT CURRENT_TIMESTAMP, "
               "n DEFAULT 1, short AS (substr(k, 2))) WITHOUT ROWID",
               "INSERT INTO d DEFAULT VALUES|INSERT INTO d (k, at) VALUES ('ab', 'then')",
               "insert d: k *, at *, n 1, short *; insert d: k ab, at then, n 1, short b");
        addRow("the clock inside an expression", "",
               "UPDATE orders SET price = json_object('n', 1, 'at', coalesce(NULL, datetime('now', 'localtime'))) "
               "WHERE id = 1",
               "update orders 1: price *");
        addRow("a date", "", "INSERT INTO lines VALUES (date(), date('now', '+7 days'))",
               "insert lines: parent *, units *");
        addRow("a later constant", "",
               "UPDATE orders SET price = random() WHERE id = 1|UPDATE orders SET price = 3 WHERE id = 1",
               "update orders 1: price 10>3");
    }

    void generatedValuesDoNotGoStale()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effects);
        Fixture shop(orders + schema);
        const Plan plan{.effects = effects.split('|'), .values = {{"none", nullptr}}};
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        QTEST(outline(approved), "expected");
        shop.other.run("INSERT INTO orders (price) VALUES (0); INSERT INTO lines VALUES (0, 0)");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
    }

    void theReceiptHasWhatWasReallyWritten()
    {
        Fixture shop(orders);
        const Plan plan = Fixture::edit({"INSERT INTO orders (at) VALUES (CURRENT_TIMESTAMP)"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        shop.other.run("INSERT INTO orders DEFAULT VALUES");
        QVERIFY(waitUntil([&] { return shop.other.value("SELECT datetime()") != approved.at(0).after["at"]; }));
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
        const RowChange written = must(shop.source->receipt({"a"})).value().at(0);
        QCOMPARE(written.key, json(R"({"id": 3})"));
        QCOMPARE(written.after["at"], shop.other.value("SELECT at FROM orders WHERE id = 3"));
    }

    void newIdsAreRecognisedInAnyTable_data()
    {
        QTest::addColumn<QString>("definition");
        for (const char* definition :
             {"id INTEGER PRIMARY KEY, v", "v, \"id\" integer not null primary key asc on conflict abort",
              "id INTEGER, v, CONSTRAINT k PRIMARY KEY (id DESC)",
              "id INTEGER PRIMARY KEY CHECK (id > 0), v CHECK (v <> id)",
              "id INTEGER, v, PRIMARY KEY (id AUTOINCREMENT)"})
            QTest::newRow(definition) << definition;
    }

    void newIdsAreRecognisedInAnyTable()
    {
        QFETCH(QString, definition);
        Fixture shop("PRAGMA auto_vacuum = FULL; CREATE TABLE t (" + definition
                     + "); CREATE TABLE c (t REFERENCES t, label);"
                       "INSERT INTO t (v) VALUES ('old')");
        const QString catalogue = "SELECT * FROM sqlite_schema WHERE tbl_name <> 'belay_receipts'";
        const Json schema = shop.other.rows(catalogue);
        const QByteArray file = readFile(shop.path);
        const Plan plan = Fixture::edit({"INSERT INTO t (v) VALUES ('new') RETURNING id AS new; INSERT INTO c VALUES "
                                         "(:new, printf('T-%04d', :new))"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        QCOMPARE(approved.at(0).generated, QStringList{"id"});
        QCOMPARE(approved.at(1).refersToNew, json(R"({"t": "t"})"));
        QCOMPARE(approved.at(1).after["label"], Json("T-0002"));
        QVERIFY(readFile(shop.path) == file);

        shop.other.run("INSERT INTO t (v) VALUES ('other')");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
        QCOMPARE(shop.other.rows("SELECT id, v, label FROM c JOIN t ON id = c.t"), json(R"([[3, "new", "T-0003"]])"));
        QCOMPARE(shop.other.rows(catalogue), schema);
        QCOMPARE(shop.other.value("PRAGMA integrity_check"), Json("ok"));
    }

    void aTableOfOneRowKeepsItsId()
    {
        Fixture shop("CREATE TABLE t (id INTEGER PRIMARY KEY CHECK (id = 1), v)");
        QCOMPARE(outline(shop.carryOut(Fixture::edit({"INSERT INTO t (v) VALUES (5)"})).undoes), "insert t: id 1, v 5");
    }

    void aGuessAtANewIdIsRefused()
    {
        const Fixture shop("CREATE TABLE t (id INTEGER PRIMARY KEY); CREATE TABLE c (t REFERENCES t)");
        VERIFY_ERROR(shop.preview("INSERT INTO t DEFAULT VALUES; INSERT INTO c VALUES (1)"), ErrorCode::Refused,
                     "RETURNING id AS name");
    }

    void whatNoCardCouldShowIsRefused_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"UPDATE orders SET price = price + random() % 1000000", "UPDATE orders SET price = random()",
              "UPDATE orders SET price = strftime('%S', 'now') * 10",
              "INSERT INTO lines VALUES (1, 1), (2, 1 + random())",
              "INSERT INTO orders (price) VALUES (1); INSERT INTO lines VALUES (1, last_insert_rowid() * 100)"})
            QTest::newRow(sql) << sql;
        QTest::newRow("random rows") << "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200) "
                                        "INSERT INTO lines SELECT i, 1 FROM n WHERE random() > i";
    }

    void whatNoCardCouldShowIsRefused()
    {
        QFETCH(QString, sql);
        VERIFY_ERROR(Fixture(orders).preview(sql), ErrorCode::Refused, "no card could show");
    }

    void noNumberPassesForARandomToken()
    {
        QVERIFY(!relational::areRandomTokens("-812345678901234567", "4098765432109876543"));
        QVERIFY(!relational::areRandomTokens("1.2345678e+18", "9.8765432e-17"));
        QVERIFY(relational::areRandomTokens("12345e78", "9f3b0c11"));
    }

    void aKeyThatTheStatementWorksOutIsNotExempt()
    {
        Fixture shop(orders);
        const QString sql = "INSERT INTO orders (id) SELECT max(id) + 1 FROM orders";
        const RowChanges approved = shop.changes(sql);
        shop.other.run("INSERT INTO orders DEFAULT VALUES");
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, Fixture::edit({sql}), approved)), "stale: ");
    }
};

BELAY_TEST(SetWhenRunTest)
#include "set_when_run_test.moc"
