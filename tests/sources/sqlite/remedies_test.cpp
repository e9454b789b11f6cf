#include "tests/sources/sqlite/fixture.h"

using namespace belay;
using namespace belay::test;

/// What stands in the way of a write is named, with what to do about it.
class RemediesTest : public QObject
{
    Q_OBJECT

    /// With syntax that no SQLite knows in the place of each 777.
    static Fixture fromTheFuture(const QString& object)
    {
        return Fixture("CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, 1);"
                       "CREATE TABLE other (id INTEGER PRIMARY KEY);"
                       + object
                       + "; CREATE TABLE log (id); CREATE TRIGGER last AFTER INSERT ON other BEGIN "
                         "INSERT INTO log VALUES (NEW.id); END;"
                         "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '777', '7 OF 9')");
    }

private slots:
    void newerSyntaxSpoilsOnlyWhatItTouches_data()
    {
        QTest::addColumn<QString>("object");
        QTest::addColumn<bool>("isWritable");
        QTest::newRow("view") << "CREATE VIEW x AS SELECT 777 FROM t" << true;
        QTest::newRow("trigger") << "CREATE TRIGGER x AFTER UPDATE ON t BEGIN SELECT 777; END" << false;
        QTest::newRow("index") << "CREATE INDEX x ON t (v) WHERE v < 777" << false;
        QTest::newRow("table") << "CREATE TABLE x (t UNIQUE REFERENCES t ON DELETE CASCADE CHECK (t < 777))" << false;
    }

    void newerSyntaxSpoilsOnlyWhatItTouches()
    {
        QFETCH(QString, object);
        QFETCH(bool, isWritable);
        Fixture shop = fromTheFuture(object);
        const QString reason = QString("cannot parse the %1 x").arg(QTest::currentDataTag());
        QCOMPARE(shop.rows("SELECT * FROM t"), json("[[1, 1]]"));
        VERIFY_CONTAINS(shop.advice(), reason);
        QCOMPARE(shop.advice().contains("Writes to t are refused"), !isWritable);
        if (isWritable)
            VERIFY_OK(shop.preview("UPDATE t SET v = 2"));
        else
            VERIFY_ERROR(shop.preview("UPDATE t SET v = 2"), ErrorCode::Refused, reason);
        const Result<Rows> rows = shop.read("SELECT count(*) FROM x");
        QVERIFY(!rows);
        VERIFY_CONTAINS(rows.error().message, object.contains("TRIGGER") ? "no such table" : reason);

        const Plan undo = shop.carryOut(Fixture::edit({"INSERT INTO other DEFAULT VALUES"}));
        QCOMPARE(outline(undo.undoes), "insert other: id *; ~insert log: id *");
        shop.carryOut(undo);
        QCOMPARE(shop.rows("SELECT count(*) FROM other"), json("[[0]]"));
        VERIFY_ERROR(shop.preview("DELETE FROM sqlite_schema"), ErrorCode::Invalid, "may not be modified");
    }

    void aTriggerCannotWriteToSuchATableEither()
    {
        const Fixture shop = fromTheFuture("CREATE INDEX x ON t (v) WHERE v < 777;"
                                           "CREATE TRIGGER g AFTER INSERT ON other BEGIN UPDATE t SET v = 5; END");
        VERIFY_ERROR(shop.preview("INSERT INTO other VALUES (1)"), ErrorCode::Refused, "cannot parse the index x");
    }

    void aTimeThatWouldBeNullIsRefused_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("owner");
        QTest::newRow("default") << "CREATE TABLE t (v, at DEFAULT (datetime('now', 'someday')))"
                                 << "default of t.at";
        QTest::newRow("trigger") << "CREATE TABLE t (v, at); CREATE TRIGGER g AFTER INSERT ON t BEGIN "
                                    "UPDATE t SET at = unixepoch('now', '+1 day', 'someday'); END"
                                 << "trigger g";
        QTest::newRow("format") << "CREATE TABLE t (v, at AS (strftime('%Q someday', v)) STORED)"
                                << "table t";
    }

    void aTimeThatWouldBeNullIsRefused()
    {
        QFETCH(QString, schema);
        QFETCH(QString, owner);
        const Fixture shop(schema);
        VERIFY_ERROR(shop.preview("INSERT INTO t (v) VALUES ('2020-01-01')"), ErrorCode::Refused, owner);
        VERIFY_CONTAINS(shop.advice(), "someday', which Belay's SQLite");
    }

    void soIsOneInAStatementOrInAnUndo()
    {
        const Fixture shop(
            "CREATE TABLE t (at DEFAULT (date('now', 'someday'))); CREATE TABLE log (at);"
            "CREATE TRIGGER g AFTER DELETE ON t BEGIN INSERT INTO log VALUES (time('now', 'someday')); END");
        VERIFY_ERROR(shop.preview("INSERT INTO t VALUES (date('now', '+1 dya'))"), ErrorCode::Invalid, "'+1 dya'");
        VERIFY_ERROR(shop.source->read({"SELECT date('now', :m)", {{"m", "soon"}}}), ErrorCode::Invalid, "'soon'");
        VERIFY_OK(shop.read("SELECT datetime(0, 'unixepoch', 'localtime', 'start of month', 'weekday 0'), date('no')"));
        VERIFY_CONTAINS(must(shop.preview("INSERT INTO t VALUES (1)")).whyIrreversible, "trigger g calls time()");
    }

    void aKeyToATableThatIsGoneHasARemedy()
    {
        const Fixture shop("CREATE TABLE c (p REFERENCES gone, v); INSERT INTO c VALUES (1, 1)");
        VERIFY_ERROR(shop.preview("DELETE FROM c"), ErrorCode::Invalid, "A foreign key of c names that table");
        VERIFY_OK(shop.preview("UPDATE c SET v = 2"));
        VERIFY_CONTAINS(shop.advice(), "Writes to c are refused. SQLite says: no such table: main.gone. A foreign key");
    }

    void anOldOrphanHasARemedy()
    {
        Fixture shop(
            "CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE c (id INTEGER PRIMARY KEY, p REFERENCES p, v);"
            "PRAGMA foreign_keys = OFF; INSERT INTO c VALUES (4, 9, 1)");
        VERIFY_CONTAINS(shop.advice(), "In c, the row of p that is referred to does not exist for 1 row.");
        shop.carryOut(shop.carryOut(Fixture::edit({"UPDATE c SET v = 2"})));
        VERIFY_ERROR(shop.preview("UPDATE c SET p = 9, v = 2"), ErrorCode::Invalid,
                     "row 4 of c refers to a row of p that does not exist (p is 9). It did so before");
        VERIFY_CONTAINS(must(shop.preview("DELETE FROM c")).whyIrreversible, "Put that row back first");

        const Plan undo = shop.carryOut(Fixture::edit({"DELETE FROM c"}));
        shop.carryOut(Fixture::edit({"INSERT INTO p VALUES (9)"}));
        shop.carryOut(undo);
        QCOMPARE(shop.advice(), "");
    }

    void whatOnlyTheApplicationHasIsNamed()
    {
        const Fixture shop("CREATE TABLE t (v); CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT mine(NEW.v); END");
        VERIFY_ERROR(shop.preview("INSERT INTO t VALUES (1)"), ErrorCode::Invalid, "only its application has it");
        VERIFY_CONTAINS(shop.advice(), "Belay refuses inserts into t, so deletes from t cannot be undone.");
        QCOMPARE(must(shop.source->advice(false)), QStringList());
    }

    void aFailedConstraintNamesItsRow_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("place");
        const auto row = [](const char* sql, const char* place) { QTest::newRow(sql) << sql << place; };
        row("UPDATE p SET n = n - 2", "It fails at row 2 of p.");
        row("UPDATE p SET n = 3", "It fails at row 2 of p.");
        row("UPDATE p SET n = 100 WHERE id = 3", "too many. It fails at row 3 of p.");
        row("INSERT INTO p (n) VALUES (7), (NULL)", "It fails at new row number 2 of p.");
        row("INSERT INTO p VALUES (8, 8), (1, 9)", "It fails at the new row 1 of p.");
        row("INSERT INTO sale VALUES (1, 1), (2, 6)", "It fails at row 2 of p.");
        row("INSERT OR ROLLBACK INTO p VALUES (1, 9)", "It fails in a write to p.");
        row("INSERT INTO c VALUES ('y', 1), ('z', 9)",
            "a new row of c refers to a row of p that does not exist (p is 9)");
        row("UPDATE c SET p = 9", "row x of c refers to a row of p that does not exist");
        row("DELETE FROM p WHERE id < 3", "row 2 of p is still needed by row x of c");
        row("DELETE FROM p WHERE id = 3", "row 3 of p is still needed by row 1 of strict");
        row("DELETE FROM p WHERE id = 4", "row 4 of p is still needed by row 1 of later");
    }

    void aFailedConstraintNamesItsRow()
    {
        QFETCH(QString, sql);
        QFETCH(QString, place);
        Fixture shop(R"(
            CREATE TABLE p (id INTEGER PRIMARY KEY, n NOT NULL UNIQUE CHECK (n >= 0));
            CREATE TABLE c (k PRIMARY KEY, p REFERENCES p) WITHOUT ROWID;
            CREATE TABLE strict (p REFERENCES p ON DELETE RESTRICT);
            CREATE TABLE later (p REFERENCES p DEFERRABLE INITIALLY DEFERRED);
            CREATE TABLE sale (p, n);
            CREATE TRIGGER sold AFTER INSERT ON sale BEGIN UPDATE p SET n = n - NEW.n WHERE id = NEW.p; END;
            CREATE TRIGGER capped AFTER UPDATE ON p WHEN NEW.n > 99 BEGIN SELECT RAISE(ABORT, 'too many'); END;
            INSERT INTO p VALUES (1, 10), (2, 1), (3, 20), (4, 30);
            INSERT INTO c VALUES ('x', 2); INSERT INTO strict VALUES (3); INSERT INTO later VALUES (4))");
        VERIFY_ERROR(shop.preview(sql), ErrorCode::Invalid, place);
        // Nothing of the search for the row stays on the connection.
        VERIFY_ERROR(shop.preview("UPDATE c SET p = 9; UPDATE c SET p = 1"), ErrorCode::Invalid, "FOREIGN KEY");
        shop.carryOut(Fixture::edit({"UPDATE p SET n = 11 WHERE id = 1"}));
    }

    void butNotByAHiddenKey()
    {
        const Fixture shop(
            "CREATE TABLE p (ssn PRIMARY KEY, n CHECK (n > 0)); CREATE TABLE c (ssn PRIMARY KEY REFERENCES p);"
            "INSERT INTO p VALUES ('078-05', 1); INSERT INTO c VALUES ('078-05')");
        VERIFY_ERROR(shop.preview("UPDATE p SET n = 0"), ErrorCode::Invalid, "It fails at a row of p.");
        VERIFY_ERROR(shop.preview("DELETE FROM p"), ErrorCode::Invalid, "a row of p is still needed by a row of c.");
    }
};

BELAY_TEST(RemediesTest)
#include "remedies_test.moc"
