#include "tests/sources/sqlite/fixture.h"

#include <QDir>

using namespace belay;
using namespace belay::test;

class ReadTest : public QObject
{
    Q_OBJECT

    static constexpr auto counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

private slots:
    void cellsAreExactBothWays()
    {
        const Fixture shop("");
        const Json cells = json(R"([null, 9223372036854775807, -9223372036854775808, 0.1, 1.0, "é\u0000x", "",
            {"blob": "00ff"}, {"blob": ""}, {"text_bytes": "ff41"}, {"real": "-Inf"}])");
        const Json literals = shop.rows("SELECT NULL, 9223372036854775807, -9223372036854775808, 0.1, 1.0, "
                                        "'é' || char(0) || 'x', '', x'00ff', x'', CAST(x'ff41' AS TEXT), -9e999");
        QCOMPARE(toText(literals.at(0)), toText(cells));
        for (const Json& cell : cells)
            QCOMPARE(toText(must(shop.source->read({"SELECT :v", {{"v", cell}}})).rows.at(0).at(0)), toText(cell));
    }

    void aFileInUtf16ReadsTheSame()
    {
        const Fixture shop("PRAGMA encoding = 'UTF-16be'; CREATE TABLE 表 (k PRIMARY KEY, v) WITHOUT ROWID;"
                           "INSERT INTO 表 VALUES ('é', 1)");
        QCOMPARE(shop.rows("SELECT * FROM 表"), json(R"([["é", 1]])"));
        QCOMPARE(outline(shop.changes("UPDATE 表 SET v = 'ü'")), "update 表 é: v 1>ü");
    }

    void parametersMustBeNamedAndGiven()
    {
        const Fixture shop("");
        VERIFY_ERROR(shop.read("SELECT :missing"), ErrorCode::Invalid, ":missing");
        VERIFY_ERROR(shop.read("SELECT ?"), ErrorCode::Invalid, ":name");
        VERIFY_ERROR(shop.source->read({"SELECT :v", json(R"({"v": [1]})")}), ErrorCode::Invalid, ":v");
        VERIFY_ERROR(shop.source->read({"SELECT :v", json(R"({"v": 9223372036854775808})")}), ErrorCode::Invalid,
                     "64 bits");
    }

    void aLongResultIsCutAndSaysSo()
    {
        const Fixture shop("");
        const auto firstThree = [&](int count) {
            return must(shop.source->read({counting + QString("SELECT i FROM n LIMIT %1").arg(count), {}, 3}));
        };
        QVERIFY(!firstThree(3).cut);
        QVERIFY(firstThree(-1).cut);
        QCOMPARE(Json(firstThree(4).rows), json("[[1], [2], [3]]"));

        const Rows large = must(shop.read(counting + QString("SELECT printf('%9000000d', i) FROM n")));
        QVERIFY(large.cut);
        QCOMPARE(large.rows.size(), 1U);
        VERIFY_ERROR(shop.read("SELECT randomblob(900000000)"), ErrorCode::LimitExceeded, "32 MiB");
    }

    void theDeadlineHoldsForWorkAndForLocks()
    {
        Fixture shop("CREATE TABLE t (a)", {}, {.queryTime = Milliseconds(100)});
        VERIFY_ERROR(shop.read(counting + QString("SELECT count(*) FROM n")), ErrorCode::Timeout, "0.1 s");
        VERIFY_ERROR(shop.preview(counting + QString("INSERT INTO t SELECT max(i) FROM n")), ErrorCode::Timeout, "0.1");
        shop.other.run("BEGIN EXCLUSIVE");
        VERIFY_ERROR(shop.read("SELECT * FROM t"), ErrorCode::Unavailable, "locked by another program");
    }

    void aMistypedQuotedNameIsNoString()
    {
        const Fixture shop(R"(CREATE TABLE t (a CHECK (a <> "bad")); INSERT INTO t VALUES ('x');
            CREATE VIEW old AS SELECT a FROM t WHERE a = "x";
            CREATE TRIGGER g AFTER DELETE ON t BEGIN INSERT INTO t VALUES ("gone"); END)");
        VERIFY_ERROR(shop.read(R"(SELECT "nmae" FROM t)"), ErrorCode::Invalid, "no such column: nmae");
        VERIFY_ERROR(shop.preview(R"(DELETE FROM t WHERE "nmae" <> 1)"), ErrorCode::Invalid, "no such column: nmae");
        QCOMPARE(shop.rows("SELECT \"a\", '\"b\"' /* \" */ FROM \"old\"").at(0), Json::array({"x", "\"b\""}));
        QCOMPARE(must(shop.read("SELECT max(\"a\") FROM t")).columns, QStringList{"max(\"a\")"});
        VERIFY_CONTAINS(outline(shop.changes("DELETE FROM t")), "a gone");
    }

    void ordinaryQueriesPass()
    {
        const Fixture shop("CREATE VIRTUAL TABLE f USING fts5(body); INSERT INTO f VALUES ('fresh water');"
                           "CREATE VIRTUAL TABLE r USING rtree(id, a, b); INSERT INTO r VALUES (1, 2, 3)");
        QCOMPARE(shop.rows("\uFEFF-- why\r\nSELECT 1; ; -- done"), json("[[1]]"));
        QCOMPARE(shop.rows("SELECT body FROM f WHERE f MATCH 'water' ORDER BY rank"), json(R"([["fresh water"]])"));
        QCOMPARE(shop.rows("SELECT id FROM r WHERE a < 5"), json("[[1]]"));
        QCOMPARE(shop.rows("SELECT sum(value) FROM json_each('[1, 2]')"), json("[[3]]"));
        QCOMPARE(shop.rows("WITH c AS (VALUES (1), (2)) SELECT count(*) FROM c"), json("[[2]]"));
    }

    void anythingButAReadIsRefused_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql : {"INSERT INTO t VALUES (NULL)",
                                "WITH c AS (SELECT 1) DELETE FROM t RETURNING id",
                                "SELECT 1; DELETE FROM t",
                                "ATTACH 'FOLDER/other.db' AS other",
                                "VACUUM INTO 'FOLDER/other.db'",
                                "PRAGMA user_version = 3",
                                "PRAGMA table_info(t)",
                                "CREATE TEMP TABLE x (a)",
                                "DROP TABLE t",
                                "COMMIT",
                                "SAVEPOINT s",
                                "REINDEX",
                                "ANALYZE",
                                "EXPLAIN SELECT 1",
                                "SELECT load_extension('FOLDER/none')",
                                "SELECT fts3_tokenizer('simple')",
                                "SELECT * FROM belay_receipts",
                                "SELECT count(*) FROM main.BELAY_RECEIPTS",
                                "SELECT 1 FROM belay_receipts NATURAL JOIN (SELECT 'x' AS changes)",
                                "SELECT * FROM receipts_view",
                                "SELECT * FROM receipts_index",
                                "SELECT sql FROM sqlite_master",
                                "SELECT * FROM sqlite_temp_master",
                                "SELECT * FROM sqlite_sequence",
                                "SELECT * FROM sqlite_stat1",
                                "SELECT * FROM f_data",
                                "SELECT * FROM pragma_table_info('t')",
                                "SELECT count(*) FROM pragma_database_list"})
            QTest::newRow(sql) << sql;
    }

    void anythingButAReadIsRefused()
    {
        QFETCH(QString, sql);
        const Fixture shop("CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO t VALUES (1);"
                           "CREATE TABLE belay_receipts (changes); CREATE VIRTUAL TABLE f USING fts5(a); ANALYZE;"
                           "CREATE VIEW receipts_view AS SELECT * FROM belay_receipts;"
                           "CREATE VIRTUAL TABLE receipts_index USING fts5(changes, content = belay_receipts)");
        const QByteArray file = readFile(shop.path);
        VERIFY_ERROR(shop.read(sql.replace("FOLDER", shop.folder.path())), ErrorCode::Refused, "");
        QCOMPARE(readFile(shop.path), file);
        QCOMPARE(QDir(shop.folder.path()).entryList(QDir::Files), QStringList{"shop.db"});
    }

    void theNextReadSeesANewSchemaOrANewFile()
    {
        Fixture shop("CREATE TABLE t (a); INSERT INTO t VALUES (1)", {"t.b"});
        shop.other.run("ALTER TABLE t ADD COLUMN b");
        QCOMPARE(shop.rows("SELECT a FROM t"), json("[[1]]"));
        shop.other.run("ALTER TABLE t ADD COLUMN c DEFAULT 3");
        QCOMPARE(shop.rows("SELECT c FROM t"), json("[[3]]"));
        VERIFY_ERROR(shop.read("SELECT b FROM t"), ErrorCode::Refused, "hidden");

        const Fixture other("CREATE TABLE t (b, a); INSERT INTO t VALUES (0, 2)");
        std::filesystem::rename(other.path.toStdString(), shop.path.toStdString());
        QCOMPARE(shop.rows("SELECT a FROM t"), json("[[2]]"));
        QVERIFY(QFile::remove(shop.path));
        VERIFY_ERROR(shop.read("SELECT a FROM t"), ErrorCode::Unavailable, "does not exist");
    }

    void anIdleSourceHoldsNothingOfTheFile()
    {
        Fixture shop("CREATE TABLE t (a); INSERT INTO t VALUES (1); PRAGMA journal_mode = WAL");
        const Plan plan = Fixture::edit({"UPDATE t SET a = 2"});
        QCOMPARE(shop.rows("SELECT a FROM t"), json("[[1]]"));
        QCOMPARE(outline(shop.source->execute({"one"}, plan, must(shop.source->preview(plan)).changes)), "written");
        QVERIFY(waitUntil([&shop] { return !QFile::exists(shop.path + "-wal"); }));
        QCOMPARE(shop.other.value("SELECT a FROM t"), Json(2));
    }

    void whatIsNoQueryAtAllIsInvalid()
    {
        const Fixture shop("");
        VERIFY_ERROR(shop.read(" -- nothing"), ErrorCode::Invalid, "empty");
        VERIFY_ERROR(shop.read("SELEC 1"), ErrorCode::Invalid, "syntax error");
        VERIFY_ERROR(shop.read(QString("SELECT 1") + QChar::Null + "2"), ErrorCode::Invalid, "NUL");
        for (const char* table : {"dbstat", "sqlite_dbpage", "sqlite_stmt"})
            VERIFY_ERROR(shop.read(QString("SELECT * FROM ") + table), ErrorCode::Invalid, "no such table");
    }
};

BELAY_TEST(ReadTest)
#include "read_test.moc"
