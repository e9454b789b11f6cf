#include "tests/sources/sqlite/fixture.h"

using namespace belay;
using namespace belay::test;

class UndoTest : public QObject
{
    Q_OBJECT

    static constexpr auto orders =
        "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT UNIQUE ON CONFLICT REPLACE, phone);"
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer REFERENCES customers ON DELETE CASCADE, units);"
        "CREATE TABLE log (what);"
        "INSERT INTO customers VALUES (1, 'Ada', '555-1'), (2, 'Bo', '555-2');"
        "INSERT INTO orders VALUES (10, 1, 5), (11, 1, 6), (12, 2, 7);"
        "CREATE TRIGGER logged AFTER DELETE ON orders BEGIN INSERT INTO log VALUES (OLD.id); END;"
        "CREATE TRIGGER opened AFTER INSERT ON orders BEGIN INSERT INTO log VALUES (-NEW.id); END;"
        "CREATE TRIGGER kept BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'kept'); END;";

    static Json dump(Fixture& shop)
    {
        return Json::array({shop.other.rows("SELECT * FROM customers"), shop.other.rows("SELECT * FROM orders")});
    }

private slots:
    // As the sqlite3 shell's .import once made of a spreadsheet's CSV.
    void aByteOrderMarkThatBeginsANameOrAValueIsKept()
    {
        const QString mark(QChar::ByteOrderMark);
        Fixture shop(QString("CREATE TABLE \"%1t\" (id INTEGER PRIMARY KEY, \"%1name\");"
                             "INSERT INTO \"%1t\" VALUES (1, '%1Ada')")
                         .arg(mark));
        const QString all = QString("SELECT * FROM \"%1t\"").arg(mark);
        QCOMPARE(must(shop.read(all)).columns, QStringList({"id", mark + "name"}));
        const Plan edit = Fixture::edit({QString("UPDATE \"%1t\" SET \"%1name\" = 'Ada'").arg(mark)});
        QCOMPARE(outline(must(shop.source->preview(edit)).changes),
                 QString("update %1t 1: %1name %1Ada>Ada").arg(mark));
        shop.carryOut(shop.carryOut(edit));
        QCOMPARE(stringIn(shop.other.rows(all).at(0).at(1)), mark + "Ada");
    }

    void triggersAndCascadesWorkAgainRightAfterAnUndo()
    {
        Fixture shop(orders + QString("PRAGMA journal_mode = WAL"));
        const QString removal = "DELETE FROM customers WHERE id = 1";
        const QString first = outline(shop.changes(removal));
        shop.carryOut(shop.carryOut(Fixture::edit({removal})));
        QCOMPARE(outline(shop.changes(removal)), first);
    }

    void whatCascadesAndTriggersDidIsUndoneToo()
    {
        Fixture shop(orders);
        const Json before = dump(shop);
        const Plan undo = shop.carryOut(Fixture::edit({"DELETE FROM customers WHERE id = 1"}));
        const Json after = dump(shop);
        QCOMPARE(outline(must(shop.source->preview(undo)).changes),
                 "insert customers: id 1, name Ada, phone 555-1; "
                 "insert orders: id 10, customer 1, units 5; insert orders: id 11, customer 1, units 6; "
                 "~insert log: what -10; ~insert log: what -11");
        QCOMPARE(dump(shop), after);

        const Plan redo = shop.carryOut(undo);
        QCOMPARE(dump(shop), before);
        shop.carryOut(redo);
        QCOMPARE(dump(shop), after);
        QCOMPARE(shop.other.value("SELECT group_concat(what) FROM log"), Json("10,11,-10,-11,10,11"));
    }

    void itGivesBackTheStart_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("action");
        const auto row = [](const char* name, const char* schema, const char* action) {
            QTest::newRow(name) << schema << action;
        };
        row("rowids that are no column",
            "CREATE TABLE t (v); INSERT INTO t (rowid, v) VALUES (3, 'a'), (7, 'a'), (9, 'b')",
            "DELETE FROM t WHERE rowid < 9");
        row("keys that become NULL", "CREATE TABLE t (k TEXT PRIMARY KEY, v); INSERT INTO t VALUES (NULL, 1), ('a', 2)",
            "UPDATE t SET k = NULL WHERE v = 2");
        row("rows that refer to each other",
            "CREATE TABLE t (id INTEGER PRIMARY KEY, next NOT NULL REFERENCES t);"
            "INSERT INTO t VALUES (1, 2), (2, 1)",
            "DELETE FROM t; INSERT INTO t VALUES (3, 4), (4, 3)");
        row("keys and references that move together",
            "CREATE TABLE t (id INTEGER PRIMARY KEY, up REFERENCES t);"
            "INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2)",
            "UPDATE t SET id = id + 10, up = up + 10");
        row("tables that refer to each other",
            "CREATE TABLE t (id INTEGER PRIMARY KEY, u NOT NULL REFERENCES u DEFERRABLE INITIALLY DEFERRED);"
            "CREATE TABLE u (id INTEGER PRIMARY KEY, t NOT NULL REFERENCES t DEFERRABLE INITIALLY DEFERRED);"
            "INSERT INTO t VALUES (1, 1); INSERT INTO u VALUES (1, 1)",
            "DELETE FROM t; DELETE FROM u");
        row("a trigger with a conflict clause of its own",
            "CREATE TABLE t (tag); CREATE TABLE tags (tag PRIMARY KEY); CREATE TRIGGER g AFTER INSERT ON t BEGIN "
            "INSERT OR IGNORE INTO tags VALUES (NEW.tag); END; INSERT INTO t VALUES ('a')",
            "DELETE FROM t");
        row("a balance that a trigger keeps",
            "CREATE TABLE m (n); CREATE TABLE t (total); INSERT INTO t VALUES (100);"
            "CREATE TRIGGER g AFTER INSERT ON m BEGIN UPDATE t SET total = total + NEW.n; END",
            "INSERT INTO m VALUES (-40)");
        row("through a view",
            "CREATE TABLE t (v); CREATE VIEW w AS SELECT v FROM t; CREATE TRIGGER g INSTEAD OF INSERT ON w BEGIN "
            "INSERT INTO t VALUES (NEW.v); END",
            "INSERT INTO w VALUES (1), (1)");
        row("a collated key",
            "CREATE TABLE t (a, b, v, PRIMARY KEY (b, a COLLATE NOCASE)) WITHOUT ROWID;"
            "INSERT INTO t VALUES ('x', 1, 1), ('y', 1, 2)",
            "UPDATE t SET a = 'X' WHERE v = 1; DELETE FROM t WHERE v = 2; INSERT INTO t VALUES ('z', 1.5, 3)");
    }

    void itGivesBackTheStart()
    {
        QFETCH(QString, schema);
        QFETCH(QString, action);
        Fixture shop(schema);
        const QString all = schema.contains("WITHOUT ROWID") ? "SELECT * FROM t" : "SELECT rowid, * FROM t";
        const Json before = shop.other.rows(all);
        QCOMPARE(must(shop.preview(action)).whyIrreversible, "");
        const Plan undo = shop.carryOut(Fixture::edit({action}));
        QVERIFY(shop.other.rows(all) != before);
        shop.carryOut(undo);
        QCOMPARE(shop.other.rows(all), before);
    }

    void aTriggerCanForbidItAndTheCardSaysSo()
    {
        for (const QString how : {"ABORT", "FAIL", "ROLLBACK"}) {
            Fixture shop("CREATE TABLE t (v); CREATE TRIGGER g BEFORE DELETE ON t BEGIN SELECT RAISE(" + how
                         + ", 'Rows are kept'); END");
            VERIFY_CONTAINS(must(shop.preview("INSERT INTO t VALUES (1)")).whyIrreversible, "Rows are kept");
            const Plan undo = shop.carryOut(Fixture::edit({"INSERT INTO t VALUES (1)"}));
            VERIFY_ERROR(shop.source->preview(undo), ErrorCode::Conflict, "Rows are kept");
            QCOMPARE(shop.other.value("SELECT count(*) FROM t"), Json(1));
            VERIFY_CONTAINS(shop.advice(), "inserts into t cannot be undone");
        }
    }

    void aTriggerThatAlwaysMakesAnotherRowIsGivenUpOn()
    {
        const Fixture shop("CREATE TABLE t (v); INSERT INTO t VALUES (1);"
                           "CREATE TRIGGER g AFTER DELETE ON t BEGIN INSERT INTO t VALUES (0); END");
        VERIFY_CONTAINS(must(shop.preview("DELETE FROM t")).whyIrreversible, "made again by a trigger");
    }

    void anIndexKeepsWhatOthersHaveChangedSince()
    {
        Fixture shop("CREATE TABLE notes (id INTEGER PRIMARY KEY, head, body);"
                     "CREATE VIRTUAL TABLE copy USING fts5 (head, body);"
                     "INSERT INTO notes VALUES (1, 'a', 'b'); INSERT INTO copy VALUES ('a', 'b');"
                     "CREATE TRIGGER g AFTER UPDATE ON notes BEGIN"
                     "  UPDATE copy SET head = NEW.head, body = NEW.body WHERE rowid = NEW.id; END");
        const Plan undo = shop.carryOut(Fixture::edit({"UPDATE notes SET head = 'c'"}));
        QCOMPARE(outline(undo.undoes), "update notes 1: head a>c; ~update copy 1: head a>c");
        shop.other.run("UPDATE notes SET body = 'd'");
        shop.carryOut(undo);
        QCOMPARE(shop.other.rows("SELECT rowid, * FROM copy('a d')"), json(R"([[1, "a", "d"]])"));
    }

    void laterWorkIsNeverLost_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("later");
        QTest::addColumn<QString>("reason");
        const char* insert = "INSERT INTO customers (id, name) VALUES (3, 'Cy')";
        QTest::newRow("needed under another type") << insert << "INSERT INTO orders VALUES (13, '3', 1)"
                                                   << "row 3 of customers is now needed by row 13 of orders";
        QTest::newRow("a value that would REPLACE") << "DELETE FROM customers WHERE id = 2"
                                                    << "UPDATE customers SET name = 'Bo'"
                                                    << "row 2 of customers had a key";
    }

    void laterWorkIsNeverLost()
    {
        QFETCH(QString, action);
        QFETCH(QString, later);
        QFETCH(QString, reason);
        Fixture shop(orders, {"customers.phone"});
        const Plan undo = shop.carryOut(Fixture::edit({action}));
        const RowChanges approved = must(shop.source->preview(undo)).changes;
        shop.other.run(later);
        const Json before = dump(shop);

        VERIFY_ERROR(shop.source->preview(undo), ErrorCode::Conflict, reason);
        VERIFY_CONTAINS(outline(shop.source->execute({"undo"}, undo, approved)), "stale: This cannot be undone");
        QCOMPARE(dump(shop), before);
    }

    void anUndoRunsOnce()
    {
        Fixture shop(orders);
        const Plan undo = shop.carryOut(Fixture::edit({"INSERT INTO customers (name) VALUES ('Cy')"}));
        shop.other.run("ALTER TABLE customers ADD vip REAL DEFAULT 0");
        const RowChanges approved = must(shop.source->preview(undo)).changes;
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, approved)), "written");
        shop.other.run("INSERT INTO customers (name) VALUES ('Cy')");
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, approved)), "written");
        QCOMPARE(shop.other.value("SELECT count(*) FROM customers"), Json(3));
    }

    void swappedUniqueValuesSwapBack()
    {
        Fixture shop(orders);
        const Json before = dump(shop);
        const QString rename = "UPDATE customers SET name = %1 WHERE id = %2";
        shop.carryOut(
            shop.carryOut(Fixture::edit({rename.arg("NULL", "1"), rename.arg("'Ada'", "2"), rename.arg("'Bo'", "1")})));
        QCOMPARE(dump(shop), before);
    }

    void aRowWithoutAKeyComesBackThoughItsRowidIsTaken()
    {
        Fixture shop("CREATE TABLE notes (text); INSERT INTO notes VALUES ('old')");
        const Plan undo = shop.carryOut(Fixture::edit({"DELETE FROM notes"}));
        shop.other.run("INSERT INTO notes VALUES ('new')");
        shop.carryOut(undo);
        QCOMPARE(shop.other.rows("SELECT text FROM notes ORDER BY 1"), json(R"([["new"], ["old"]])"));
    }

    void aCopyOfAHiddenValueStaysHidden()
    {
        Fixture shop(
            QString(orders)
                + "CREATE TRIGGER copied AFTER DELETE ON customers BEGIN INSERT INTO log VALUES (OLD.phone); END",
            {"customers.phone"});
        const Plan undo = shop.carryOut(Fixture::edit({"DELETE FROM customers WHERE id = 2"}));
        const RowChanges changes = must(shop.source->preview(undo)).changes;
        VERIFY_CONTAINS(toText(encode(changes)), "555-2");
        for (const RowChange& change : changes)
            QVERIFY(!toText(encode(withoutHiddenColumns(change))).contains("555"));
    }

    void anIndexThatTriggersDeleteFromStaysTrue()
    {
        Fixture shop("CREATE TABLE notes (id INTEGER PRIMARY KEY, text);"
                     "CREATE VIRTUAL TABLE mirror USING fts4 (content=notes, text);"
                     "CREATE TRIGGER leaving BEFORE UPDATE ON notes BEGIN"
                     "  DELETE FROM mirror WHERE docid = OLD.id; END;"
                     "CREATE TRIGGER arrived AFTER UPDATE ON notes BEGIN"
                     "  INSERT INTO mirror (docid, text) VALUES (NEW.id, NEW.text); END;"
                     "INSERT INTO notes VALUES (1, 'water'); INSERT INTO mirror (mirror) VALUES ('rebuild')");
        shop.carryOut(shop.carryOut(Fixture::edit({"UPDATE notes SET text = 'fuel'"})));
        QCOMPARE(shop.other.value("SELECT count(*) FROM mirror WHERE mirror MATCH 'water'"), Json(1));
        QCOMPARE(shop.other.value("SELECT count(*) FROM mirror WHERE mirror MATCH 'fuel'"), Json(0));
    }

    void fullTextIndexesStayTrue()
    {
        Fixture shop("CREATE TABLE notes (id INTEGER PRIMARY KEY, text); CREATE TABLE log (what);"
                     "CREATE VIRTUAL TABLE mirror USING fts5 (text, content = notes, content_rowid = id);"
                     "CREATE VIRTUAL TABLE copy USING fts5 (text);"
                     "CREATE TRIGGER added AFTER INSERT ON notes BEGIN INSERT INTO log VALUES (1);"
                     "  INSERT INTO mirror (rowid, text) VALUES (NEW.id, NEW.text);"
                     "  INSERT INTO copy (rowid, text) VALUES (NEW.id, NEW.text); END;"
                     "CREATE TRIGGER removed AFTER DELETE ON notes BEGIN DELETE FROM copy WHERE rowid = OLD.id;"
                     "  INSERT INTO mirror (mirror, rowid, text) VALUES ('delete', OLD.id, OLD.text); END;"
                     "INSERT INTO notes VALUES (1, 'water')");
        shop.carryOut(shop.carryOut(Fixture::edit({"DELETE FROM notes", "INSERT INTO notes VALUES (2, 'fuel')"})));
        for (const QString index : {"mirror", "copy"})
            QCOMPARE(shop.other.rows(QString("SELECT rowid FROM %1('water OR fuel')").arg(index)), json("[[1]]"));
        QCOMPARE(shop.other.value("SELECT count(*) FROM log"), Json(3));
    }
};

BELAY_TEST(UndoTest)
#include "undo_test.moc"
