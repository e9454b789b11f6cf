#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

class PreviewTest : public QObject
{
    Q_OBJECT

    static constexpr auto pairs = "CREATE TABLE t (k text PRIMARY KEY, v int UNIQUE); CREATE TABLE log (what text);"
                                  "INSERT INTO t VALUES ('a', 1), ('b', 2);";
    static constexpr auto parts = "CREATE TABLE p (k int PRIMARY KEY, v int) PARTITION BY RANGE (k);"
                                  "CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (10);"
                                  "CREATE TABLE high (v int, k int NOT NULL);"
                                  "ALTER TABLE p ATTACH PARTITION high FOR VALUES FROM (10) TO (99);"
                                  "INSERT INTO p VALUES (1, 1), (11, 2);";

    PostgresServer m_server;

    void addChangeColumns()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effects");
        QTest::addColumn<QString>("expected");
    }

    static void row(const char* name, const QString& schema, const char* effects, const char* expected)
    {
        QTest::newRow(name) << schema << effects << expected;
    }

    /// The change must look the same when it runs, though by then the clock and the sequences have moved.
    void previewAndExecute()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effects);
        const Shop shop(m_server, schema);
        const Plan plan = Fixture::edit(effects.split('#'));
        const Result<Preview> preview = shop.source->preview(plan);
        VERIFY_OK(preview);
        QTEST(outline(preview->changes), "expected");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, preview->changes)), "written");
    }

    /// A session reports its counts when it ends.
    static Json rowsScanned(Shop& shop)
    {
        const bool quiet = waitUntil([&shop] {
            return shop.other.value(
                       "SELECT count(*) FROM pg_stat_activity WHERE datname = 'shop' AND pid <> pg_backend_pid()")
                == 0;
        });
        return quiet ? shop.other.value("SELECT sum(seq_tup_read)::bigint FROM pg_stat_user_tables") : Json();
    }

private slots:
    void itShowsEveryChangedRow_data()
    {
        addChangeColumns();
        const QString t = pairs;
        row("equal rows without a key", t + "INSERT INTO log VALUES ('x'), ('x')", "UPDATE log SET what = 'y'",
            "update log (0,1): what x>y; update log (0,2): what x>y");
        row("a row without a key, twice", t + "INSERT INTO log VALUES ('x')",
            "UPDATE log SET what = 'y'#UPDATE log SET what = 'z'", "update log (0,1): what x>z");
        row("partitions", parts, "UPDATE p SET v = v + 5", "update p 1: v 1>6; update p 11: v 2>7");
        row("partitions without their own grants", parts + QString("REVOKE ALL ON low, high FROM belay"),
            "UPDATE p SET v = v + 5", "update p 1: v 1>6; update p 11: v 2>7");
        row("a move between partitions", parts, "UPDATE p SET k = 12 WHERE k = 1",
            "delete p 1: k 1, v 1; insert p: k 12, v 1");
        row("inheritance", t + "CREATE TABLE u (w int) INHERITS (t); INSERT INTO u VALUES ('c', 3, 4)",
            "UPDATE t SET v = v + 10 WHERE v > 1", "update t b: v 2>12; update u (0,1): v 3>13");
        row("quoted names", "CREATE SCHEMA \"S s\"; CREATE TABLE \"S s\".\"T\"\"%1\" (\"K.é\" int PRIMARY KEY)",
            "INSERT INTO \"S s.T\"\"%1\" AS \"A\" VALUES (1); -- done", "insert S s.T\"%1: K.é 1");
        row("through a view", t + "CREATE VIEW w AS SELECT * FROM t", "UPDATE w SET v = 9 WHERE k = 'a'",
            "update t a: v 1>9");
        row("a rule", t + "CREATE RULE r AS ON DELETE TO t DO ALSO INSERT INTO log VALUES (OLD.k)",
            "DELETE FROM t WHERE v = 1", "delete t a: k a, v 1; ~insert log: what a");
        row("with RETURNING", t, "UPDATE t SET v = 9 WHERE k <> 'é' AND v = 1 RETURNING*", "update t a: v 1>9");
        row("a deferred trigger",
            t
                + trigger("AFTER UPDATE ON t DEFERRABLE INITIALLY DEFERRED", "INSERT INTO log VALUES (NEW.k)")
                      .replace("CREATE TRIGGER", "CREATE CONSTRAINT TRIGGER"),
            "UPDATE t SET v = 9 WHERE k = 'a'", "update t a: v 1>9; ~insert log: what a");
        row("blocks that commit and roll back",
            t
                + trigger(
                    "AFTER DELETE ON t",
                    "BEGIN INSERT INTO log VALUES ('lost'); DELETE FROM t; RAISE 'no'; EXCEPTION WHEN OTHERS THEN "
                    "NULL; END; BEGIN INSERT INTO log VALUES ('kept'); EXCEPTION WHEN OTHERS THEN NULL; END"),
            "DELETE FROM t WHERE k = 'a'", "delete t a: k a, v 1; ~insert log: what kept");
        row("a row that a foreign key only locks", t + "CREATE TABLE c (k text REFERENCES t)",
            "INSERT INTO c VALUES ('a')#UPDATE t SET v = 5 WHERE v = 2#UPDATE t SET v = 6 WHERE v = 5",
            "insert c: k a; update t b: v 2>6");
        row("row-level security that hides none of them",
            t + "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (k = 'a')", "DELETE FROM t",
            "delete t a: k a, v 1");
    }

    void itShowsEveryChangedRow() { previewAndExecute(); }

    void whatIsSetWhenRun_data()
    {
        addChangeColumns();
        const QString o = "CREATE TABLE o (id serial PRIMARY KEY, n int, at timestamptz); CREATE TABLE log (what text);"
                          "INSERT INTO o (n) VALUES (1);";
        row("defaults",
            "CREATE FUNCTION token() RETURNS text LANGUAGE sql AS 'SELECT md5(random()::text)';"
            "CREATE TABLE d (a int GENERATED ALWAYS AS IDENTITY, b uuid DEFAULT gen_random_uuid(), c date DEFAULT "
            "CURRENT_DATE + 7, d text DEFAULT token(), e int DEFAULT 5, f int GENERATED ALWAYS AS (a * 2) STORED)",
            "INSERT INTO d DEFAULT VALUES", "insert d: a *, b *, c *, d *, e 5, f *");
        row("a key that is given", o, "INSERT INTO o (id, n) VALUES (70, 2), (DEFAULT, 3)",
            "insert o: id *, n 3, at NULL; insert o: id 70, n 2, at NULL");
        row("bare calls", o, "UPDATE o SET (n, at) = (2, now() + interval '7 days')", "update o 1: n 1>2, at *");
        row("an updated_at trigger", o + trigger("BEFORE UPDATE ON o", "IF NEW.n > 1 THEN NEW.at = now(); END IF"),
            "UPDATE o SET n = 2", "update o 1: n 1>2, at *");
        row("through variables",
            o
                + trigger("BEFORE UPDATE ON o", "SELECT stamp INTO NEW.at; NEW.n := NEW.n * 2",
                          "stamp timestamptz := clock_timestamp();"),
            "UPDATE o SET n = 2", "update o 1: n 1>4, at *");
        row("copies by a trigger",
            o + trigger("AFTER INSERT ON o", "INSERT INTO log VALUES ('Order ' || NEW.id)")
                + "CREATE TABLE audit (n int, doc jsonb);"
                + trigger("AFTER INSERT ON o", "INSERT INTO audit SELECT NEW.n, to_jsonb(NEW)"),
            "INSERT INTO o (n) VALUES (2)",
            "insert o: id *, n 2, at NULL; ~insert audit: n 2, doc *; ~insert log: what *");
        row("a copy by a later effect", o + "CREATE TABLE line (o int REFERENCES o, n int)",
            "INSERT INTO o (n) VALUES (2)#INSERT INTO line VALUES (lastval(), 1 + 1)",
            "insert o: id *, n 2, at NULL; insert line: o *, n 2");
        row("the connection and the statement, as an audit has them",
            o + "CREATE TABLE audit (tx bigint, pid int, query text);"
                + trigger("AFTER UPDATE ON o",
                          "INSERT INTO audit VALUES (txid_current(), pg_backend_pid(), left(current_query(), 8))"),
            "UPDATE o SET n = 2", "update o 1: n 1>2; ~insert audit: tx *, pid *, query UPDATE o");
        row("the level of isolation",
            o + trigger("AFTER UPDATE ON o", "INSERT INTO log VALUES (current_setting('transaction_isolation'))"),
            "UPDATE o SET n = 2", "update o 1: n 1>2; ~insert log: what serializable");
        row("some minutes from the present one", o, "UPDATE o SET at = date_trunc('minute', now()) + interval '7 min'",
            "update o 1: at *");
        row("a sequence that is named only when the trigger runs",
            o + "CREATE SEQUENCE o_no CACHE 20;"
                + trigger("AFTER UPDATE ON o", "INSERT INTO log VALUES ('No. ' || nextval(TG_TABLE_NAME || '_no'))"),
            "UPDATE o SET n = 2", "update o 1: n 1>2; ~insert log: what *");
        row("a date that follows today's, and one that does not", o,
            "INSERT INTO o VALUES (7, 1, CURRENT_DATE + 7), (8, 1, '2031-01-01'::date + 1)",
            "insert o: id 7, n 1, at *; insert o: id 8, n 1, at 2031-01-02 00:00:00+00");
    }

    void whatIsSetWhenRun() { previewAndExecute(); }

    void aRandomAmountIsRefused()
    {
        const Shop shop(m_server,
                        "CREATE TABLE t (k int PRIMARY KEY, v float8 DEFAULT random()); INSERT INTO t VALUES (1)");
        for (const char* sql :
             {"UPDATE t SET v = v + random()", "INSERT INTO t VALUES (2, random() * 100)", "INSERT INTO t VALUES (2)"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "t.v came out as");
    }

    void anOldRowIsReadWhateverItHolds()
    {
        Shop shop(m_server,
                  "CREATE DOMAIN flag AS boolean; CREATE TABLE t (v text, e text, n text, ok flag, c char(3))");
        const Json text = "(a,\"b\") \\ </v><v> &amp; &#x0d; \r\n\x01 é 🙂";
        shop.carryOut({.effects = {"INSERT INTO t VALUES (:v, '', NULL, true, 'a')"}, .values = {{"v", text}}});
        QCOMPARE(shop.changes("DELETE FROM t").at(0).before,
                 Json({{"v", text}, {"e", ""}, {"n", nullptr}, {"ok", true}, {"c", "a  "}}));
    }

    void aChangeOfTimeZoneChangesNothing()
    {
        Shop shop(m_server,
                  "CREATE TABLE t (at timestamptz PRIMARY KEY, v int); INSERT INTO t VALUES ('2020-01-01', 1)");
        const auto moveTo = [&shop](const char* zone) {
            shop.config.settings["TimeZone"] = zone;
            shop.reopen();
        };
        const Plan plan = Fixture::edit({"UPDATE t SET v = 2"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        moveTo("Asia/Kolkata");
        const Execution done = shop.source->execute({"a"}, plan, approved);
        QCOMPARE(outline(done), "written");
        moveTo("America/New_York");
        shop.carryOut({.undoes = std::get<execution::Written>(done).changes});
        QCOMPARE(shop.other.value("SELECT v FROM t"), Json(1));
    }

    void aTriggersRowInAnExtensionsTableIsShown()
    {
        Shop shop(m_server, pairs + trigger("AFTER DELETE ON t", "INSERT INTO log VALUES (OLD.k)"));
        PostgresClient superuser(m_server.url("postgres"));
        superuser.run("CREATE EXTENSION dict_int; ALTER EXTENSION dict_int ADD TABLE log");
        const auto drop = qScopeGuard([&superuser] { superuser.run("DROP EXTENSION dict_int"); });
        QCOMPARE(outline(shop.changes("DELETE FROM t WHERE v = 1")), "delete t a: k a, v 1; ~insert log: what a");
        VERIFY_ERROR(shop.preview("DELETE FROM log"), ErrorCode::Refused, "outside the ontology");
    }

    void aChangeOfTheSchemaOrOfAGrantIsNoticed()
    {
        Shop shop(m_server, pairs);
        QCOMPARE(outline(shop.changes("DELETE FROM t WHERE v = 1")), "delete t a: k a, v 1");
        shop.other.run("ALTER TABLE t ADD api_key text DEFAULT 'k'");
        QCOMPARE(must(shop.read("TABLE t")).columns, QStringList({"k", "v"}));
        shop.other.run("REVOKE DELETE ON t FROM belay");
        VERIFY_ERROR(shop.preview("DELETE FROM t"), ErrorCode::Configuration, "GRANT DELETE");
    }

    void valuesStayExactFromPreviewToReceipt()
    {
        const Shop shop(m_server,
                        "CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE t (k uuid PRIMARY KEY, n numeric, "
                        "at timestamptz, doc jsonb, b bytea, list text[], m mood, r real, z float8, ok boolean)");
        const Json values = json(R"({"k": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "n": "12345678901234567890.10",
            "at": "2024-02-29 23:59:59.999999+00", "doc": "[0.10000000000000000001]", "b": {"blob": "00ff"},
            "list": "{a,NULL}", "m": "calm", "r": 9.8, "z": "-0", "ok": true})");
        const Plan plan{.effects = {"INSERT INTO t VALUES (:k, :n, :at, :doc, :b, :list, :m, :r, :z, :ok)"},
                        .values = values};
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        QCOMPARE(toText(approved.at(0).after), toText(values));
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)), "written");
        QCOMPARE(toText(must(shop.source->receipt({"a"}))->at(0).after), toText(values));
        QCOMPARE(shop.changes("UPDATE t SET n = 12345678901234567890.1").at(0).after["n"],
                 Json("12345678901234567890.1"));
    }

    void parametersTakeTheTypesOfLiterals()
    {
        const Shop shop(m_server,
                        "CREATE TABLE t (k int PRIMARY KEY, day date, note text, list int[]);"
                        "INSERT INTO t VALUES (200, '2024-01-01', NULL, '{1,2,3}')");
        const Plan plan{
            {{"Open", "SELECT :none IS NULL AND :on"}},
            {"UPDATE t SET k=k * (1 + :percent / 100), day=day+:days, note = concat(':x', :Note::text, :Note), "
             "list = list[1:k]"},
            {{"none", nullptr}, {"on", true}, {"percent", 5.5}, {"days", 2}, {"Note", "';"}}};
        VERIFY_OK(shop.source->validate(plan));
        QCOMPARE(outline(must(shop.source->preview(plan)).changes),
                 "update t 200: k 200>211, day 2024-01-01>2024-01-03, note NULL>:x';';");
    }

    void aRowThatAnotherTransactionHasLockedIsFound()
    {
        Shop shop(m_server, "CREATE TABLE t (v int); INSERT INTO t VALUES (1), (2)");
        shop.other.run("BEGIN; SELECT * FROM t FOR KEY SHARE");
        QCOMPARE(outline(shop.changes("UPDATE t SET v = 3 WHERE v = 2")), "update t (0,2): v 2>3");
    }

    void whatCannotBeShownIsRefused_data()
    {
        addChangeColumns();
        const char* remove = "DELETE FROM t";
        const auto after = [](const char* steps) { return trigger("AFTER DELETE ON t", steps); };
        row("TRUNCATE", "GRANT TRUNCATE ON log TO belay;" + after("TRUNCATE log"), remove, "TRUNCATE, DDL");
        row("a large object", after("PERFORM lo_create(0)"), remove, "large object");
        row("the receipts", "CREATE TABLE belay_receipts (a int);" + after("INSERT INTO belay_receipts VALUES (1)"),
            remove, "outside the ontology");
        row("row-level security",
            "ALTER TABLE log ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON log FOR INSERT WITH CHECK (true);"
                + after("INSERT INTO log VALUES ('x')"),
            remove, "row-level security");
        row("the position in the WAL", after("INSERT INTO log VALUES (pg_current_wal_lsn())"), remove,
            "pg_current_wal_lsn()");
        row("a sequence", "CREATE SEQUENCE s", "UPDATE t SET v = nextval('s')", "nextval()");
    }

    void whatCannotBeShownIsRefused()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effects);
        QFETCH(QString, expected);
        VERIFY_ERROR(Shop(m_server, pairs + schema).preview(effects), ErrorCode::Refused, expected);
    }

    void aMissingGrantIsNamed()
    {
        const Shop shop(m_server,
                        pairs + trigger("AFTER DELETE ON t", "INSERT INTO log VALUES ('x')")
                            + "REVOKE UPDATE ON t FROM belay; REVOKE SELECT ON log FROM belay");
        VERIFY_ERROR(shop.source->validate({.effects = {"UPDATE t SET v = 1"}}), ErrorCode::Configuration,
                     "GRANT UPDATE ON \"public\".\"t\" TO \"belay\"");
        VERIFY_ERROR(shop.preview("DELETE FROM t"), ErrorCode::Configuration, "GRANT SELECT ON \"public\".\"log\"");
    }

    void aSmallChangeScansNoLargeTable()
    {
        // Each capture reads a table's last pages, so the log needs many more pages than those.
        Shop shop(m_server,
                  "CREATE TABLE t (k int PRIMARY KEY, v int); CREATE TABLE log (what int) WITH (fillfactor = 10);"
                  "INSERT INTO t SELECT i, 0 FROM generate_series(1, 100000) i;"
                  "INSERT INTO log SELECT k FROM t; ANALYZE t, log;"
                      + trigger("AFTER UPDATE ON t", "INSERT INTO log VALUES (NEW.k)"));
        const Json before = rowsScanned(shop);
        QCOMPARE(outline(shop.changes("UPDATE t SET v = 1 WHERE k = 7")), "update t 7: v 0>1; ~insert log: what 7");
        QCOMPARE(rowsScanned(shop).get<qint64>() / 100'000, before.get<qint64>() / 100'000);
    }

    void aCascadeIsFollowedAlongItsIndex()
    {
        // The children come first, so that their tables' order is not that of the cascade.
        Shop shop(m_server, R"(
            CREATE TABLE notes (id int PRIMARY KEY, line int, answers int);
            CREATE TABLE lines (id int PRIMARY KEY, sale int); CREATE TABLE sales (id int PRIMARY KEY);
            CREATE TABLE visits (sale int);
            INSERT INTO sales SELECT generate_series(1, 20000);
            INSERT INTO lines SELECT i, (i + 4) / 5 FROM generate_series(1, 20000) i;
            INSERT INTO notes SELECT i, CASE WHEN i % 3 = 1 THEN i END, CASE WHEN i % 3 <> 1 THEN i - 1 END
            FROM generate_series(1, 20000) i;
            INSERT INTO visits SELECT id FROM sales;
            CREATE INDEX ON lines (sale); CREATE INDEX ON notes (line); CREATE INDEX ON notes (answers);
            CREATE INDEX ON visits (sale);
            ALTER TABLE lines ADD FOREIGN KEY (sale) REFERENCES sales ON DELETE CASCADE;
            ALTER TABLE notes ADD FOREIGN KEY (line) REFERENCES lines ON DELETE CASCADE,
                              ADD FOREIGN KEY (answers) REFERENCES notes ON DELETE CASCADE;
            ALTER TABLE visits ADD FOREIGN KEY (sale) REFERENCES sales ON DELETE SET NULL;
            ANALYZE sales, lines, notes, visits)");
        const qint64 before = rowsScanned(shop).get<qint64>();
        QCOMPARE(
            summarize(shop.carryOut(Fixture::edit({"DELETE FROM sales WHERE id = 1"}))),
            "1 row deleted from sales, 5 rows deleted from lines, 6 rows deleted from notes, 1 row updated in visits");
        QCOMPARE((rowsScanned(shop).get<qint64>() - before) / 1000, 0);
    }
};

BELAY_TEST(PreviewTest)
#include "preview_test.moc"
