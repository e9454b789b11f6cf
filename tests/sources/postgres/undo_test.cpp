#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

/// What only PostgreSQL brings to an undo. tests/databases has what it shares with SQLite.
class UndoTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void theRowsComeBackExactly_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effects");
        const auto row = [](const char* name, const QString& schema, const char* effects) {
            QTest::newRow(name) << schema << effects;
        };
        const auto split = [](const char* table) {
            return QString(" PARTITION BY RANGE (k); CREATE TABLE %1_low PARTITION OF %1 FOR VALUES FROM (0) TO (10);"
                           "CREATE TABLE %1_high PARTITION OF %1 DEFAULT;")
                .arg(table);
        };
        const QString pair =
            "CREATE TABLE a (k int PRIMARY KEY, total int); CREATE TABLE b (k int REFERENCES a ON DELETE "
            "CASCADE ON UPDATE CASCADE, n int); INSERT INTO a VALUES (1, 5), (2, 0), (3, 0); "
            "INSERT INTO b VALUES (1, 5), (2, 0), (3, 1);";
        const QString types =
            "CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE a (n numeric, t timestamptz, j json, y bytea, "
            "l text[], m mood, r real, c char(3), p point, i interval, o money, ok boolean);"
            "CREATE TABLE b (k int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, g int GENERATED ALWAYS AS (k * 2) STORED);"
            "INSERT INTO a VALUES (1.100, now(), '[1,  2]', 'é', ARRAY['x, y', NULL, ''], 'calm', 0.1, 'a', "
            "point(1, 2), '-1 year 2 s', 1234.5, true); INSERT INTO b DEFAULT VALUES;";
        row("every type, deleted", types, "DELETE FROM a#DELETE FROM b");
        row("every type, copied", types, "INSERT INTO a TABLE a#INSERT INTO b DEFAULT VALUES");
        row("keys that were each raised", pair, "UPDATE a SET k = k + 10#UPDATE a SET k = k - 9");
        row("a row without a key, updated and deleted", pair, "UPDATE b SET n = 9#DELETE FROM b");
        row("through a view", pair + "CREATE VIEW v AS TABLE a", "DELETE FROM v");
        row("a total that a trigger keeps",
            pair + trigger("AFTER INSERT ON b", "UPDATE a SET total = total + NEW.n WHERE k = NEW.k"), "DELETE FROM a");
        row("a move between partitions",
            "CREATE TABLE a (k int PRIMARY KEY)" + split("a") + "CREATE TABLE b (k int REFERENCES a ON UPDATE CASCADE)"
                + split("b") + "INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)",
            "UPDATE a SET k = 11");
        row("tables that refer to each other",
            "CREATE TABLE a (k int PRIMARY KEY, b int); CREATE TABLE b (k int PRIMARY KEY, a int NOT NULL REFERENCES a "
            "ON DELETE "
            "CASCADE); INSERT INTO a VALUES (1, 2); INSERT INTO b VALUES (2, 1); ALTER TABLE a ADD FOREIGN KEY (b) "
            "REFERENCES b",
            "DELETE FROM a");
    }

    void theRowsComeBackExactly()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effects);
        Shop shop(m_server, schema);
        const auto dump = [&shop] {
            return shop.other.rows("SELECT a::text FROM a UNION ALL SELECT 'b' || b::text FROM b ORDER BY 1");
        };
        const Json before = dump();
        const Plan plan = Fixture::edit(effects.split('#'));
        const Execution done = shop.source->execute({"do"}, plan, must(shop.source->preview(plan)).changes);
        const Plan undo{.undoes = std::get<execution::Written>(done).changes};
        const Result<Preview> preview = shop.source->preview(undo);
        VERIFY_OK(preview);
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, preview->changes)), "written");
        QCOMPARE(dump(), before);
    }

    void aCardKnowsThatTheRoleCouldNotUndoIt()
    {
        const Shop shop(m_server, "CREATE TABLE t (k int PRIMARY KEY); REVOKE DELETE ON t FROM belay");
        VERIFY_CONTAINS(must(shop.preview("INSERT INTO t VALUES (1)")).whyIrreversible, "GRANT DELETE");
        VERIFY_CONTAINS(shop.advice(), "Inserts into t could not be undone. The role lacks: GRANT DELETE");
    }

    void checkNamesWhatWouldStandInTheWay()
    {
        const Shop shop(m_server,
                        "CREATE TABLE soft (k int); CREATE TABLE dice (n int DEFAULT random() * 6);"
                        "CREATE TABLE tight (k smallserial); SELECT setval('tight_k_seq', 32700);"
                        "CREATE TABLE lax (n int); ALTER TABLE lax ADD CHECK (n > 0) NOT VALID;"
                        "CREATE RULE keep AS ON DELETE TO soft DO INSTEAD NOTHING");
        for (const char* part : {"inserts into soft cannot be undone", "dice.n is a random number",
                                 "too few ids left in tight_k_seq", "A constraint of lax is NOT VALID"})
            VERIFY_CONTAINS(shop.advice(), part);
    }

    void theKeysOfVersion18AreUnderstood()
    {
        Shop shop(m_server, "");
        if (shop.other.value("SELECT current_setting('server_version_num')::int") < 180000)
            QSKIP("It needs PostgreSQL 18: see BELAY_TEST_POSTGRESQL_BIN in docs/development.md.");
        shop.other.run(R"(
            CREATE TABLE rate (k int4range, during daterange, PRIMARY KEY (k, during WITHOUT OVERLAPS));
            CREATE TABLE stay (k int4range, during daterange, FOREIGN KEY (k, PERIOD during) REFERENCES rate);
            CREATE TABLE a (k int PRIMARY KEY, twice int GENERATED ALWAYS AS (k * 2));
            CREATE TABLE b (k int REFERENCES a NOT ENFORCED); INSERT INTO b VALUES (1);
            INSERT INTO rate VALUES ('[1,2)', '[2030-01-01,2031-01-01)'))");
        QCOMPARE(must(shop.source->describe()).links.at(1).fromFields, QStringList{"k"});
        shop.carryOut(
            {.undoes = shop.carryOut(Fixture::edit(
                 {"INSERT INTO a VALUES (1); INSERT INTO stay VALUES ('[1,2)', '[2030-02-01,2030-03-01)')"}))});
        QCOMPARE(shop.other.value("SELECT (SELECT count(*) FROM a) + count(*) FROM stay"), Json(0));
    }

    void anUpdatedAtTriggerSetsANewTime()
    {
        const Shop shop(m_server,
                        "CREATE TABLE t (k serial PRIMARY KEY, v int, at timestamptz); INSERT INTO t (v) VALUES (1);"
                            + trigger("BEFORE UPDATE ON t", "NEW.at := clock_timestamp()"));
        const char* sql = "UPDATE t SET v = 2";
        const Plan undo{.undoes = std::get<execution::Written>(
                                      shop.source->execute({"do"}, Fixture::edit({sql}), shop.changes(sql)))
                                      .changes};
        const RowChanges approved = must(shop.source->preview(undo)).changes;
        QCOMPARE(outline(approved), "update t 1: v 2>1, at *");
        QCOMPARE(outline(shop.source->execute({"undo"}, undo, approved)), "written");
    }
};

BELAY_TEST(UndoTest)
#include "undo_test.moc"
