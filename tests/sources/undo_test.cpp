#include "tests/sources/fixture.h"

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
        "CREATE TRIGGER kept BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'kept'); END;";

    int m_actions = 0;

    /// Previews and executes the plan, and returns the plan that undoes it.
    Plan run(const Fixture& shop, const Plan& plan)
    {
        const Execution outcome =
            shop.source->execute({QString::number(++m_actions)}, plan, must(shop.source->preview(plan)).changes);
        if (!std::holds_alternative<execution::Written>(outcome))
            abortTest(outline(outcome));
        return {.undoes = std::get<execution::Written>(outcome).changes};
    }

    static Json dump(Fixture& shop)
    {
        return Json::array({shop.other.rows("SELECT * FROM customers"), shop.other.rows("SELECT * FROM orders"),
                            shop.other.rows("SELECT * FROM log")});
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
        run(shop, run(shop, edit));
        QCOMPARE(stringIn(shop.other.rows(all).at(0).at(1)), mark + "Ada");
    }

    void triggersAndCascadesWorkAgainRightAfterAnUndo()
    {
        Fixture shop(orders + QString("PRAGMA journal_mode = WAL"));
        const QString removal = "DELETE FROM customers WHERE id = 1";
        const QString first = outline(shop.changes(removal));
        run(shop, run(shop, Fixture::edit({removal})));
        QCOMPARE(outline(shop.changes(removal)), first);
    }

    void whatCascadesAndTriggersDidIsUndoneToo()
    {
        Fixture shop(orders);
        const Json before = dump(shop);
        const Plan undo = run(shop, Fixture::edit({"DELETE FROM customers WHERE id = 1"}));
        const Json after = dump(shop);
        QCOMPARE(outline(must(shop.source->preview(undo)).changes),
                 "insert customers: id 1, name Ada, phone 555-1; delete log 1: what 10; delete log 2: what 11; "
                 "insert orders: id 10, customer 1, units 5; insert orders: id 11, customer 1, units 6");
        QCOMPARE(dump(shop), after);

        const Plan redo = run(shop, undo);
        QCOMPARE(dump(shop), before);
        run(shop, redo);
        QCOMPARE(dump(shop), after);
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
        const Plan undo = run(shop, Fixture::edit({action}));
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
        const Plan undo = run(shop, Fixture::edit({"INSERT INTO customers (name) VALUES ('Cy')"}));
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
        run(shop,
            run(shop, Fixture::edit({rename.arg("NULL", "1"), rename.arg("'Ada'", "2"), rename.arg("'Bo'", "1")})));
        QCOMPARE(dump(shop), before);
    }

    void aRowWithoutAKeyComesBackThoughItsRowidIsTaken()
    {
        Fixture shop("CREATE TABLE notes (text); INSERT INTO notes VALUES ('old')");
        const Plan undo = run(shop, Fixture::edit({"DELETE FROM notes"}));
        shop.other.run("INSERT INTO notes VALUES ('new')");
        run(shop, undo);
        QCOMPARE(shop.other.rows("SELECT text FROM notes ORDER BY 1"), json(R"([["new"], ["old"]])"));
    }

    void aCopyOfAHiddenValueStaysHidden()
    {
        Fixture shop(
            QString(orders)
                + "CREATE TRIGGER copied AFTER DELETE ON customers BEGIN INSERT INTO log VALUES (OLD.phone); END",
            {"customers.phone"});
        const Plan undo = run(shop, Fixture::edit({"DELETE FROM customers WHERE id = 2"}));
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
        run(shop, run(shop, Fixture::edit({"UPDATE notes SET text = 'fuel'"})));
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
        run(shop, run(shop, Fixture::edit({"DELETE FROM notes", "INSERT INTO notes VALUES (2, 'fuel')"})));
        for (const QString index : {"mirror", "copy"})
            QCOMPARE(shop.other.rows(QString("SELECT rowid FROM %1('water OR fuel')").arg(index)), json("[[1]]"));
        QCOMPARE(shop.other.value("SELECT count(*) FROM log"), Json(1));
    }
};

BELAY_TEST(UndoTest)
#include "undo_test.moc"
