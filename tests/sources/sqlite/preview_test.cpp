#include "tests/sources/sqlite/fixture.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

class PreviewTest : public QObject
{
    Q_OBJECT

    static constexpr auto pairs =
        "CREATE TABLE t (k TEXT PRIMARY KEY, v UNIQUE); INSERT INTO t VALUES ('a', 1), ('b', 2);";

private slots:
    void itShowsEveryChangedRow_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effects");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QString& schema, const char* effects, const char* expected) {
            QTest::newRow(name) << schema << effects << expected;
        };
        const QString t = pairs;
        row("a cascade and a trigger",
            t
                + "CREATE TABLE c (k REFERENCES t ON DELETE CASCADE); CREATE TABLE n (k REFERENCES t ON DELETE SET "
                  "NULL);"
                  "CREATE TABLE log (what); INSERT INTO c VALUES ('a'), ('b'); INSERT INTO n VALUES ('a');"
                  "CREATE TRIGGER g AFTER DELETE ON c BEGIN INSERT INTO log VALUES (OLD.k); END",
            "DELETE FROM t WHERE k = 'a'",
            "delete t a: k a, v 1; ~delete c 1: k a; ~insert log: what a; ~update n 1: k a>NULL");
        row("a whole table", t, "DELETE FROM t", "delete t a: k a, v 1; delete t b: k b, v 2");
        row("a new key", t, "UPDATE t SET k = 'z' WHERE k = 'a'", "update t a: k a>z");
        row("what REPLACE deletes", t, "REPLACE INTO t VALUES ('a', 2)", "delete t b: k b, v 2; update t a: v 1>2");
        row("an upsert", t, "INSERT INTO t VALUES ('a', 7), ('c', 8) ON CONFLICT (k) DO UPDATE SET v = excluded.v",
            "update t a: v 1>7; insert t: k c, v 8");
        row("the net change", t,
            "UPDATE t SET v = v + 10|UPDATE t SET v = 2 WHERE k = 'b'|INSERT INTO t VALUES ('c', 3)|"
            "DELETE FROM t WHERE k = 'c'",
            "update t a: v 1>11");
        row("only the type", t, "UPDATE t SET v = 1.0 WHERE k = 'a'", "update t a: v 1>1.0");
        row("equal rows without a key", "CREATE TABLE t (v); INSERT INTO t VALUES (1), (1)", "UPDATE t SET v = 2",
            "update t 1: v 1>2; update t 2: v 1>2");
        row("NULL keys", "CREATE TABLE t (k TEXT PRIMARY KEY); INSERT INTO t VALUES (NULL), (NULL)", "DELETE FROM t",
            "delete t k=NULL, rowid=1: k NULL; delete t k=NULL, rowid=2: k NULL");
        row("a column called rowid", "CREATE TABLE t (rowid); INSERT INTO t VALUES (7)", "DELETE FROM t",
            "delete t 1: rowid 7");
        row("whole reals", "CREATE TABLE t (v REAL)", "INSERT INTO t VALUES (2)", "insert t: v 2.0");
        row("an added column", t + "ALTER TABLE t ADD COLUMN w REAL DEFAULT 5", "DELETE FROM t WHERE v = 1",
            "delete t a: k a, v 1, w 5.0");
        row("generated columns",
            "CREATE TABLE t (a AS (v * 2), id INTEGER PRIMARY KEY, v, b AS (v * 3) STORED); INSERT INTO t VALUES (9, "
            "1)",
            "UPDATE t SET v = 2", "update t 9: a 2>4, v 1>2, b 3>6");
        row("without rowid",
            "CREATE TABLE t (r REAL, a, b INT, PRIMARY KEY (b, a COLLATE NOCASE)) WITHOUT ROWID;"
            "INSERT INTO t VALUES (1, 'x', 5)",
            "UPDATE t SET r = 2|UPDATE t SET a = 'X'|INSERT INTO t VALUES (3, 'y', 6)",
            "update t a=x, b=5: r 1.0>2.0, a x>X; insert t: r 3.0, a y, b 6");
        row("through a view",
            t
                + "CREATE VIEW w AS SELECT * FROM t; CREATE TRIGGER g INSTEAD OF UPDATE ON w BEGIN "
                  "UPDATE t SET v = NEW.v WHERE k = OLD.k; END",
            "UPDATE w SET v = 9 WHERE k = 'a'", "update t a: v 1>9");
        row("through a view, with a log",
            t
                + "CREATE VIEW w AS SELECT * FROM t; CREATE TABLE log (k);"
                  "CREATE TRIGGER g INSTEAD OF DELETE ON w BEGIN DELETE FROM t WHERE k = OLD.k; END;"
                  "CREATE TRIGGER h AFTER DELETE ON t BEGIN INSERT INTO log VALUES (OLD.k); END",
            "DELETE FROM w WHERE k = 'a'", "delete t a: k a, v 1; ~insert log: k a");
        row("several statements in one string", t, "BEGIN; DELETE FROM t WHERE v = 1; UPDATE t SET v = 1; COMMIT;",
            "delete t a: k a, v 1; update t b: v 2>1");
        row("with RETURNING", t, "UPDATE t SET v = 9 WHERE k = 'a' RETURNING *", "update t a: v 1>9");
        row("a deferred key that is mended", t + "CREATE TABLE c (k REFERENCES t DEFERRABLE INITIALLY DEFERRED)",
            "INSERT INTO c VALUES ('c')|INSERT INTO t VALUES ('c', 3)", "insert c: k c; insert t: k c, v 3");
    }

    void itShowsEveryChangedRow()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effects);
        const Fixture shop(schema);
        const Plan plan = Fixture::edit(effects.split('|'));
        const Result<Preview> preview = shop.source->preview(plan);
        VERIFY_OK(preview);
        QTEST(outline(preview->changes), "expected");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, preview->changes)), "written");
    }

    void triggersMayKeepAFullTextIndex_data()
    {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("expected");
        const QString own = "insert docs: id *, body water";
        QTest::newRow("external content") << "fts5(body, content = docs, content_rowid = id)" << own;
        QTest::newRow("no content") << "fts5(body, content = '')" << own;
        QTest::newRow("its own content") << "fts5(body)" << own + "; ~insert f: body water";
        QTest::newRow("fts4") << "fts4(body)" << own + "; ~insert f: body water";
    }

    void triggersMayKeepAFullTextIndex()
    {
        QFETCH(QString, module);
        Fixture shop("CREATE TABLE docs (id INTEGER PRIMARY KEY, body); CREATE VIRTUAL TABLE f USING " + module
                     + "; CREATE TRIGGER g AFTER INSERT ON docs BEGIN "
                       "INSERT INTO f (rowid, body) VALUES (NEW.id, NEW.body); END");
        const Plan plan = Fixture::edit({"INSERT INTO docs (body) VALUES ('water')"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        QTEST(outline(approved), "expected");
        shop.other.run("INSERT INTO docs (body) VALUES ('fuel')");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
        QCOMPARE(shop.rows("SELECT rowid FROM f WHERE f MATCH 'water'"), json("[[2]]"));
    }

    void whatCannotBeShownIsRefused_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* sql, const char* reason, const QString& schema = {}) {
            QTest::newRow(qPrintable(sql + schema)) << schema << sql << reason;
        };
        for (const char* sql : {"SELECT 1", "VACUUM", "EXPLAIN DELETE FROM t", "ATTACH ':memory:' AS other"})
            row(sql, "an INSERT, UPDATE or DELETE");
        for (const char* sql : {"DROP TABLE t", "ALTER TABLE t ADD COLUMN w", "CREATE TABLE u AS SELECT 1"})
            row(sql, "migrations");
        row("PRAGMA foreign_keys = OFF", "Leave it out");
        row("DELETE FROM t; ROLLBACK", "Leave it out");
        row("UPDATE t SET v = fts3_tokenizer('simple')", "fts3_tokenizer()");
        row("UPDATE t SET rowid = rowid + 10", "captured in full");
        row("INSERT INTO f VALUES ('x')", "captured in full", "CREATE VIRTUAL TABLE f USING fts5(a)");
        row("DELETE FROM t", "captured in full",
            "CREATE VIRTUAL TABLE r USING rtree(i, a, b); CREATE TRIGGER g AFTER DELETE ON t BEGIN DELETE FROM r; END");
        row("INSERT INTO w VALUES (1)", "captured in full", "CREATE TABLE w (a AS (1), k PRIMARY KEY) WITHOUT ROWID");
        row("INSERT INTO w VALUES (1, 2, 3)", "captured in full", "CREATE TABLE w (rowid, oid, _rowid_)");
        const QString counter = "CREATE TABLE n (id INTEGER PRIMARY KEY AUTOINCREMENT)";
        row("DELETE FROM sqlite_sequence", "outside the ontology", counter);
        row("INSERT INTO n SELECT seq FROM sqlite_sequence", "outside the ontology", counter);
        row("DELETE FROM belay_receipts", "outside the ontology", "CREATE TABLE belay_receipts (a)");
        row("DELETE FROM t", "outside the ontology",
            "CREATE TABLE belay_receipts (a); CREATE TRIGGER g AFTER DELETE ON t BEGIN DELETE FROM belay_receipts; "
            "END");
        row("DELETE FROM t", "outside the ontology",
            "CREATE TRIGGER g AFTER DELETE ON t BEGIN INSERT INTO t (k) SELECT sql FROM sqlite_master; END");
    }

    void whatCannotBeShownIsRefused()
    {
        QFETCH(QString, schema);
        QFETCH(QString, sql);
        QFETCH(QString, reason);
        const Fixture shop(pairs + schema);
        VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, reason);
        VERIFY_ERROR(shop.source->preview({.effects = {sql}}), ErrorCode::Refused, reason);
    }

    void theDatabasesOwnRulesHold()
    {
        const Fixture shop(pairs + QString(R"(
            CREATE TABLE now (k REFERENCES t); CREATE TABLE later (k REFERENCES t DEFERRABLE INITIALLY DEFERRED);
            CREATE TRIGGER g BEFORE DELETE ON t BEGIN SELECT RAISE(ROLLBACK, 'Rows are kept'); END)"));
        VERIFY_ERROR(shop.preview("INSERT INTO now VALUES ('z')"), ErrorCode::Invalid, "FOREIGN KEY");
        VERIFY_ERROR(shop.preview("INSERT INTO later VALUES ('z')"), ErrorCode::Invalid, "deferred FOREIGN KEY");
        VERIFY_ERROR(shop.preview("DELETE FROM t"), ErrorCode::Invalid, "Rows are kept");
        VERIFY_ERROR(shop.preview("UPDATE OR FAIL t SET v = 5"), ErrorCode::Invalid, "UNIQUE");
        VERIFY_ERROR(shop.preview("UPDATE t SET v = v"), ErrorCode::Invalid, "change nothing");
        VERIFY_ERROR(shop.preview("REPLACE INTO t VALUES ('a', 1)"), ErrorCode::Invalid, "change nothing");
    }

    void aCheckNeedsATrueFirstValue()
    {
        const Fixture shop(pairs);
        const auto preview = [&](const char* sql) {
            return shop.source->preview({{{"Open", sql}}, {"DELETE FROM t"}});
        };
        for (const char* sql : {"SELECT 0, 1", "SELECT NULL", "SELECT 1 WHERE 0", "SELECT 'no'"})
            VERIFY_ERROR(preview(sql), ErrorCode::CheckFailed, "\"Open\"");
        VERIFY_OK(preview("SELECT 0.5"));
        VERIFY_ERROR(preview("DELETE FROM t RETURNING 1"), ErrorCode::Refused, "Check \"Open\"");
    }

    void validationNamesTheStatementAndRunsNothing()
    {
        const Fixture shop(pairs);
        VERIFY_OK(shop.source->validate({{{"Never", "SELECT 0"}}, {"UPDATE t SET v = :v"}, {{"v", nullptr}}}));
        VERIFY_ERROR(shop.source->validate({{{"Open", "SELECT x FROM t"}}, {}}), ErrorCode::Invalid, "Check \"Open\"");
        VERIFY_ERROR(shop.source->validate({.effects = {"DELETE FROM t", "UPDATE t SET v = :typo"}}),
                     ErrorCode::Invalid, "Effect 2: The statement uses :typo");
    }

    void tooLargeAChangeIsRefusedBeforeItEnds()
    {
        const Fixture shop("CREATE TABLE t (v)", {},
                           {.queryTime = patience, .proposalRows = 100, .lockTime = patience});
        const QString rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %1) "
                             "INSERT INTO t SELECT %2 FROM n";
        QCOMPARE(shop.changes(rows.arg("100", "i")).size(), 100U);
        VERIFY_ERROR(shop.preview(rows.arg("101", "i")), ErrorCode::LimitExceeded, "100 rows");
        VERIFY_ERROR(shop.preview(rows.arg("-1", "i")), ErrorCode::LimitExceeded, "100 rows");
        VERIFY_ERROR(shop.preview(rows.arg("-1", "zeroblob(9000000)")), ErrorCode::LimitExceeded, "64 MiB");
    }

    void theFileIsUntouched()
    {
        // Free pages are not journalled, so a change that spilled into them would leave its bytes behind.
        const Fixture shop(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t (v) VALUES (zeroblob(4000000)); DELETE FROM t");
        const QByteArray file = readFile(shop.path);
        QCOMPARE(shop.changes("INSERT INTO t (v) VALUES (printf('%3000000d', 1))").size(), 1U);
        QVERIFY(readFile(shop.path) == file);
        QCOMPARE(QDir(shop.folder.path()).entryList(QDir::Files), QStringList{"shop.db"});
    }

    void aOneRowChangeDoesNotReadTheRestOfItsTable()
    {
        const Fixture shop(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, v); WITH RECURSIVE n(i) AS "
            "(SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 100) INSERT INTO t SELECT i, zeroblob(900) FROM n");
        writeFile(shop.path, readFile(shop.path).chopped(4096) + QByteArray(4096, 'x'));
        VERIFY_ERROR(shop.read("SELECT sum(id) FROM t"), ErrorCode::Unavailable, "corrupt");
        QCOMPARE(shop.changes("UPDATE t SET v = randomblob(900) WHERE id = 1").size(), 1U);
    }
};

BELAY_TEST(PreviewTest)
#include "preview_test.moc"
