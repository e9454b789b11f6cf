#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

/// The kinds of statement that only PostgreSQL has.
class FormsTest : public QObject
{
    Q_OBJECT

    static constexpr auto teams = R"(
        CREATE TABLE team (id serial PRIMARY KEY, name text UNIQUE); INSERT INTO team (name) VALUES ('red');
        CREATE TABLE player (id serial PRIMARY KEY, team int REFERENCES team, name text);
        CREATE PROCEDURE rename(new_name text) LANGUAGE sql AS 'UPDATE team SET name = new_name';
        CREATE FUNCTION found(new_name text) RETURNS int LANGUAGE sql
            BEGIN ATOMIC INSERT INTO team (name) VALUES (new_name) RETURNING id; END;
        CREATE PROCEDURE hasty() LANGUAGE plpgsql AS $$ BEGIN DELETE FROM team; COMMIT; END $$;)";

    PostgresServer m_server;

private slots:
    void itRunsAndIsUndone_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<bool>("declared");
        QTest::addColumn<QString>("expected");
        const char* withPlayer = "insert team: id *, name blue; insert player: id *, team *, name Bo";
        QTest::newRow("a WITH that writes twice")
            << "WITH t AS (INSERT INTO team (name) VALUES (:name) RETURNING id), p AS (INSERT INTO player (team, name) "
               "SELECT id, 'Bo' FROM t) SELECT 1"
            << false << "insert player: id *, team *, name Bo; insert team: id *, name blue";
        QTest::newRow("a name from a WITH")
            << "WITH t AS (INSERT INTO team (name) VALUES (:name) RETURNING id) SELECT id AS team FROM t;"
               "INSERT INTO player (team, name) VALUES (:team, 'Bo')"
            << false << withPlayer;
        QTest::newRow("a transaction")
            << "BEGIN; INSERT INTO team (name) VALUES (:name) RETURNING id AS team; -- then;\n"
               "INSERT INTO player (team, name) VALUES (:team, $q$Bo$q$); COMMIT;"
            << false << withPlayer;
        QTest::newRow("MERGE") << "MERGE INTO team t USING (VALUES ('red'), (:name)) v (name) ON t.name = v.name "
                                  "WHEN MATCHED AND CASE WHEN t.id = 1 THEN true END THEN UPDATE SET name = 'RED' "
                                  "WHEN NOT MATCHED THEN INSERT (name) VALUES (v.name)"
                               << false << "update team 1: name red>RED; insert team: id *, name blue";
        QTest::newRow("an upsert")
            << "INSERT INTO team (name) SELECT 'red' ON CONFLICT (name) DO UPDATE SET name = :name" << false
            << "update team 1: name red>blue";
        QTest::newRow("CALL") << "CALL rename(:name)" << true << "update team 1: name red>blue";
        QTest::newRow("a function that writes")
            << "SELECT found(:name) AS team; INSERT INTO player (team, name) VALUES (:team, 'Bo')" << true
            << withPlayer;
    }

    void itRunsAndIsUndone()
    {
        QFETCH(QString, sql);
        QFETCH(bool, declared);
        Shop shop(m_server, teams);
        const Plan plan{.effects = {sql}, .values = {{"name", "blue"}}, .declared = declared};
        VERIFY_OK(shop.source->validate(plan));
        const RowChanges written = shop.carryOut(plan);
        QTEST(outline(written), "expected");
        shop.carryOut({.undoes = written});
        QCOMPARE(shop.other.rows("SELECT name FROM team UNION ALL SELECT name FROM player"), json(R"([["red"]])"));
    }

    void aRefusalSaysWhatToWriteInstead()
    {
        Shop shop(m_server, teams);
        for (const char* sql : {"CALL rename('x')", "SELECT found('x')"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "Only an action that belay.json declares");
        VERIFY_ERROR(shop.preview("UPDATE player SET team = found('x')"), ErrorCode::Refused, "declare an action");
        VERIFY_ERROR(shop.preview("ALTER TABLE team ADD note text"), ErrorCode::Refused, "migrations");
        VERIFY_ERROR(shop.preview("SELECT * FROM team"), ErrorCode::Refused, "query them");
        VERIFY_ERROR(shop.preview("INSERT INTO team VALUES (nextval('team_id_seq'))"), ErrorCode::Refused, "DEFAULT");
        VERIFY_ERROR(shop.source->preview({.effects = {"CALL hasty()"}}), ErrorCode::Refused, "commits or rolls back");
        QCOMPARE(shop.other.value("SELECT count(*) FROM team"), Json(1));
    }
};

BELAY_TEST(FormsTest)
#include "forms_test.moc"
