#include "tests/sources/fixture.h"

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
               "UPDATE orders SET (price, at) = (random(), CURRENT_TIMESTAMP) WHERE id = 1|"
               "INSERT INTO lines SELECT lower(hex(randomblob(8))) AS a, strftime('%f', 'now', '+1 day')",
               "update orders 1: price *, at *; insert lines: parent *, units *");
        addRow("a fixed date", "", "UPDATE orders SET price = date('2020-01-01') WHERE id = 1",
               "update orders 1: price 10>2020-01-01");
        addRow("an upsert", "", "INSERT INTO orders VALUES (1, 5, 0) ON CONFLICT DO UPDATE SET at = julianday()",
               "update orders 1: at *");
        addRow("a touching trigger", after("UPDATE", "UPDATE orders SET at = CURRENT_TIMESTAMP WHERE id = NEW.id"),
               "UPDATE orders SET price = 11 WHERE id = 1", "update orders 1: price 10>11, at *");
        addRow("a trigger's arithmetic", after("UPDATE", "INSERT INTO lines VALUES (OLD.id, random() / 2)"),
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

    void nothingElseIsExempt_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql : {"UPDATE orders SET price = price + random()", "UPDATE orders SET price = random() / 2",
                                "UPDATE orders SET at = random(), price = (SELECT random())",
                                "INSERT INTO lines VALUES (1, random()), (2, 1 + random())",
                                "INSERT INTO orders (id) SELECT max(id) + 1 FROM orders"})
            QTest::newRow(sql) << sql;
        QTest::newRow("random rows") << "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200) "
                                        "INSERT INTO lines SELECT i, 1 FROM n WHERE random() > i";
    }

    void nothingElseIsExempt()
    {
        QFETCH(QString, sql);
        Fixture shop(orders);
        const RowChanges approved = shop.changes(sql);
        if (sql.contains("max(id)"))
            shop.other.run("INSERT INTO orders DEFAULT VALUES");
        VERIFY_CONTAINS(outline(shop.source->execute({"a"}, Fixture::edit({sql}), approved)), "stale: ");
    }
};

BELAY_TEST(SetWhenRunTest)
#include "set_when_run_test.moc"
