#include "app/tools/tools.h"
#include "tests/postgres/shop.h"

using namespace belay;
using namespace belay::test;

class HiddenTest : public QObject
{
    Q_OBJECT

    static constexpr auto people = R"(
        CREATE TABLE people (id int PRIMARY KEY, city text, phone text UNIQUE CHECK (phone <> '555-0'),
                             area text GENERATED ALWAYS AS (left(phone, 3)) STORED);
        CREATE TABLE calls (phone text REFERENCES people (phone), minutes int); CREATE TABLE log (what text);
        CREATE TABLE staff (desk int) INHERITS (people);
        CREATE VIEW cities AS SELECT city FROM people; CREATE VIEW book AS SELECT id FROM people WHERE phone < '6';
        CREATE VIEW docs AS SELECT id, to_jsonb(people) FROM people; CREATE VIEW copy AS SELECT id FROM book;
        INSERT INTO people VALUES (1, 'Oslo', '555-1'), (2, 'Rome', '555-2');
        GRANT SELECT (id, city) ON people TO reader; GRANT SELECT ON cities, book, docs TO reader;)";

    PostgresServer m_server;
    const QStringList m_hide{"people.phone"};

    static QString forModel(const RowChanges& changes)
    {
        RowChanges seen;
        for (const RowChange& change : changes)
            seen.push_back(withoutHiddenColumns(change));
        return outline(seen);
    }

private slots:
    void whateverWouldGiveItAwayIsHiddenToo()
    {
        QStringList types;
        for (const ObjectType& type : must(Shop(m_server, people, m_hide).source->describe()).types) {
            for (const Field& field : type.columns)
                types << type.name + '.' + field.name;
        }
        QCOMPARE(types.join(' '),
                 "calls.minutes cities.city log.what people.id people.city staff.id staff.city staff.desk");
    }

    void anAgentsSqlRunsOnlyUnderARoleThatLacksIt()
    {
        Shop shop(m_server, people, m_hide);
        VERIFY_ERROR(shop.read("SELECT id FROM people"), ErrorCode::Refused, "read_url");
        shop.config.readUrl = m_server.url("reader");
        shop.source = must(openSource(shop.config, {}));
        QCOMPARE(shop.rows("SELECT min(city) FROM people NATURAL JOIN cities"), json(R"([["Oslo"]])"));
        for (const char* sql : {"SELECT * FROM people", "SELECT to_jsonb(p) FROM people p", "SELECT area FROM people",
                                "SELECT id FROM people NATURAL JOIN (SELECT '555-1' AS phone) guess"})
            VERIFY_ERROR(shop.read(sql), ErrorCode::Refused, "hidden columns");
        VERIFY_ERROR(shop.read("TABLE docs"), ErrorCode::Refused, "outside the ontology");
        QVERIFY(!shop.read("SELECT phon FROM people").error().message.contains("phone"));

        shop.other.run("GRANT SELECT (area) ON people TO reader");
        VERIFY_ERROR(shop.read("SELECT 1"), ErrorCode::Configuration, "can read a hidden column");
        VERIFY_CONTAINS(must(shop.source->advice(false)).join('\n'), "can read the hidden people.area");
    }

    void agentsGetDeclaredActionsButNoEdits()
    {
        Shop shop(m_server, people, m_hide);
        shop.config.edits = true;
        const Catalog catalog = must(Catalog::open({shop.config}, {}, {}));
        VERIFY_ERROR(catalog.propose("edit_rows", {{"sql", "DELETE FROM people"}}), ErrorCode::NotFound, "hide");
        VERIFY_ERROR(shop.preview("DELETE FROM people"), ErrorCode::Refused, "hidden columns");
        const RowChanges changes =
            must(shop.source->preview({.effects = {"UPDATE people SET city = :c, id = id + 4 WHERE phone = '555-1'"},
                                       .values = {{"c", "Bern"}}}))
                .changes;
        QCOMPARE(forModel(changes), "update people 1: id 1>5, city Oslo>Bern");
        QCOMPARE(changes.at(0).before["phone"], Json("555-1"));
    }

    void noCopyOrErrorShowsAValue_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("effect");
        QTest::addColumn<bool>("succeeds");
        const auto row = [](const char* name, const QString& schema, const char* effect, bool succeeds) {
            QTest::newRow(name) << schema << effect << succeeds;
        };
        const char* move = "UPDATE people SET city = 'Bern'";
        row("a copy", "", "UPDATE people SET city = phone", true);
        row("a copy through the alias old", "", "UPDATE people SET city = old.phone FROM people old", true);
        row("a copy through a view", "CREATE VIEW towns AS SELECT city AS town, phone FROM people",
            "UPDATE towns SET town = phone", true);
        const char* cards = "CREATE TABLE cards (id int PRIMARY KEY, phone text); INSERT INTO cards VALUES (1, '')";
        row("a copy of the same name", cards, "UPDATE cards SET phone = p.phone FROM people p", true);
        row("an upsert's copy", cards,
            "INSERT INTO cards SELECT id, phone FROM people ON CONFLICT (id) DO UPDATE SET phone = excluded.phone",
            true);
        row("a copy of the row", "", "INSERT INTO log SELECT p::text FROM people p", true);
        row("a trigger's copy", trigger("AFTER UPDATE ON people", "INSERT INTO log VALUES (to_jsonb(OLD))"), move,
            true);
        row("a trigger's assignment", trigger("BEFORE UPDATE ON people", "NEW.city := OLD.phone"), move, true);
        row("a function's copy", "CREATE FUNCTION f() RETURNS text RETURN (SELECT min(phone) FROM people)",
            "INSERT INTO log VALUES (f())", true);
        row("a cast", "", "UPDATE people SET id = phone::int", false);
        row("a unique value", "", "UPDATE people SET phone = (SELECT min(phone) FROM people)", false);
        row("a failing row", "", "UPDATE people SET id = NULL", false);
        row("a raised error", trigger("BEFORE UPDATE ON people", "RAISE check_violation USING MESSAGE = OLD.phone"),
            move, false);
    }

    void noCopyOrErrorShowsAValue()
    {
        QFETCH(QString, schema);
        QFETCH(QString, effect);
        const Result<Preview> preview = Shop(m_server, people + schema, m_hide).source->preview({.effects = {effect}});
        QTEST(preview.ok(), "succeeds");
        if (preview)
            VERIFY_CONTAINS(outline(preview->changes), "555");
        const QString told = preview ? forModel(preview->changes) : preview.error().message;
        QVERIFY2(!told.contains("555") && !told.contains("phone"), qPrintable(told));
    }
};

BELAY_TEST(HiddenTest)
#include "hidden_test.moc"
