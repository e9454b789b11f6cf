#include "app/engine/store/location/location.h"
#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

namespace {

const QString storedEvents = "belay_store.belay_store_events";

QString functionThat(const QString& name, const QString& steps, const QString& traits = {})
{
    return QString("CREATE FUNCTION %1() RETURNS text LANGUAGE plpgsql %3 AS $$ DECLARE found text; "
                   "BEGIN %2; RETURN found; END $$;")
        .arg(name, steps, traits);
}

} // namespace

/// The database holds a store, which `keeper` owns.
class StoreGuardTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    PostgresClient m_superuser{m_server.url("postgres")};
    QTemporaryDir m_folder;
    std::optional<Shop> m_shop;

    void connectAs(const QString& role)
    {
        m_shop->config.url = m_server.url(role);
        m_shop->reopen();
    }

private slots:
    void init()
    {
        const QString url = m_server.newStore();
        m_shop.emplace(m_server,
                       "CREATE TABLE stock (id int PRIMARY KEY, note text); INSERT INTO stock VALUES (1);"
                       "GRANT ALL ON stock TO keeper; GRANT ALL ON SCHEMA public TO keeper");
        Change change{
            .events = {Event{.type = EventType::MemoryCleared, .summary = "PRIVATE", .details = Json::object()}}};
        VERIFY_OK(must(openStore({m_folder.path(), url}))->commit(change, {}, 1, currentTime()));
    }

    void noRoleReadsOrWritesIt_data()
    {
        QTest::addColumn<QString>("role");
        for (const char* role : {"keeper", "postgres", "belay"})
            QTest::newRow(role) << role;
    }

    void noRoleReadsOrWritesIt()
    {
        QFETCH(QString, role);
        PostgresClient(m_server.url("keeper"))
            .run(QString("CREATE VIEW log AS TABLE %1; CREATE MATERIALIZED VIEW old_log AS TABLE log; ANALYZE %1;"
                         "GRANT SELECT ON log, old_log TO belay")
                     .arg(storedEvents));
        m_shop->config.settings["search_path"] = "public, belay_store";
        connectAs(role);
        const Ontology ontology = must(m_shop->source->describe());
        QCOMPARE(ontology.types.size(), 1U);
        QCOMPARE(m_shop->rows("SELECT id FROM stock"), json("[[1]]"));

        for (const QString& query :
             QStringList{"TABLE " + storedEvents, "TABLE shop." + storedEvents, "TABLE log", "TABLE old_log",
                         "SELECT (SELECT max(summary) FROM " + storedEvents + ") FROM stock",
                         "SELECT query_to_xml('TABLE " + storedEvents + "', true, true, '')",
                         "SELECT schema_to_xml('belay_store', true, true, '')",
                         "SELECT * FROM ts_stat('SELECT to_tsvector(summary) FROM log')",
                         "SELECT histogram_bounds FROM pg_stats", "TABLE pg_stat_activity"})
            VERIFY_ERROR(m_shop->read(query), ErrorCode::Refused, "");
        QVERIFY(!m_shop->read("TABLE belay_store_events"));
        for (const QString& effect : QStringList{"DELETE FROM " + storedEvents, "UPDATE log SET summary = ''",
                                                 "UPDATE stock SET note = summary FROM " + storedEvents,
                                                 "UPDATE stock SET note = table_to_xml('log', true, true, '')"}) {
            Plan plan = Fixture::edit({effect});
            for (const bool isDeclared : {false, true}) {
                plan.declared = isDeclared;
                VERIFY_ERROR(m_shop->source->preview(plan), ErrorCode::Refused, "");
            }
        }
        VERIFY_OK(m_shop->preview("UPDATE stock SET note = 'fine'"));
    }

    void codeThatMightReadItGetsTheSourceRefused_data()
    {
        QTest::addColumn<QString>("code");
        QTest::newRow("by name") << functionThat("peek", "SELECT summary INTO found FROM " + storedEvents);
        QTest::newRow("through a view") << "CREATE VIEW log AS TABLE " + storedEvents + ';'
                + functionThat("peek", "SELECT summary INTO found FROM log");
        QTest::newRow("as text") << functionThat("peek", "EXECUTE (SELECT note FROM stock) INTO found");
        QTest::newRow("in statistics") << functionThat("peek", "SELECT most_common_vals INTO found FROM pg_stats");
        QTest::newRow("a view of text") << "CREATE VIEW peek AS SELECT query_to_xml(note, true, true, '') FROM stock";
    }

    void codeThatMightReadItGetsTheSourceRefused()
    {
        QFETCH(QString, code);
        PostgresClient(m_server.url("keeper")).run(code);
        QCOMPARE(m_shop->rows("SELECT id FROM stock"), json("[[1]]"));
        m_shop->config.readUrl = m_server.url("keeper");
        m_shop->reopen();
        VERIFY_ERROR(m_shop->read("SELECT 1"), ErrorCode::Configuration, "peek");
        connectAs("keeper");
        VERIFY_ERROR(m_shop->source->describe(), ErrorCode::Configuration, "peek");
        VERIFY_ERROR(m_shop->preview("DELETE FROM stock"), ErrorCode::Configuration, "a database of its own");
    }

    void soDoesAFunctionThatLendsTheRightsToIt()
    {
        m_superuser.run(functionThat("peek", "EXECUTE (SELECT note FROM stock) INTO found")
                        + functionThat("lend", "found := peek()", "SECURITY DEFINER"));
        VERIFY_ERROR(m_shop->read("SELECT 1"), ErrorCode::Configuration, "SECURITY DEFINER function lend()");
        m_superuser.run("REVOKE EXECUTE ON FUNCTION lend FROM PUBLIC");
        VERIFY_OK(m_shop->read("SELECT 1"));
    }
};

BELAY_TEST(StoreGuardTest)
#include "store_guard_test.moc"
