#include "tests/sources/postgres/shop.h"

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
        CREATE VIEW contacts AS TABLE people;
        INSERT INTO people VALUES (1, 'Oslo', '555-1'), (2, 'Rome', '555-2');
        GRANT SELECT (id, city) ON people TO reader; GRANT SELECT ON cities, book, docs, contacts TO reader;)";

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
                 "calls.minutes cities.city contacts.id contacts.city log.what people.id people.city staff.id "
                 "staff.city staff.desk");
    }

    void aFailedConstraintNamesItsTableAndRowWithoutIt_data()
    {
        QTest::addColumn<QStringList>("hide");
        QTest::newRow("nothing hidden") << QStringList();
        QTest::newRow("a hidden column") << QStringList{"staff.pin"};
    }

    void aFailedConstraintNamesItsTableAndRowWithoutIt()
    {
        QFETCH(QStringList, hide);
        const Shop shop(m_server,
                        "CREATE DOMAIN spot AS int CHECK (VALUE > 0);"
                        "CREATE TABLE staff (id int PRIMARY KEY, pin text, desk spot CONSTRAINT one_each UNIQUE, "
                        "age int NOT NULL CHECK (age < 70), boss int REFERENCES staff);"
                        "INSERT INTO staff VALUES (41, '9911', 1, 30, NULL), (42, '9922', 2, 60, NULL)",
                        hide);
        for (const auto& [change, row] : {std::pair("age = age + 20", "42"), std::pair("age = nullif(age, 60)", "42"),
                                          std::pair("desk = 7", "(desk)=(7)"), std::pair("desk = 0", "domain spot"),
                                          std::pair("boss = id + 1", "(boss)=(43)")}) {
            const QString message = shop.preview(QString("UPDATE staff SET ") + change).error().message;
            VERIFY_CONTAINS(message, "staff");
            VERIFY_CONTAINS(message, row);
            QVERIFY2(hide.isEmpty() || !message.contains("99"), qPrintable(message));
        }
    }

    void aQueryLeavesItOutUnderAnyRole_data()
    {
        QTest::addColumn<QString>("reader");
        QTest::newRow("one role") << QString();
        QTest::newRow("read_url") << m_server.url("reader");
    }

    void aQueryLeavesItOutUnderAnyRole()
    {
        Shop shop(m_server, people, m_hide);
        QFETCH(QString, reader);
        shop.config.readUrl = reader;
        shop.reopen();
        const auto first = [&shop](const char* sql) { return toText(shop.rows(sql + QString(" ORDER BY 1")).at(0)); };
        for (const char* sql : {"SELECT * FROM people", "TABLE people", "SELECT p.* FROM ONLY public.people AS p",
                                "SELECT * FROM PEOPLE p (a, b)", "SELECT (p).* FROM \"people\" p WHERE 'é' <> ''",
                                "WITH c AS (SELECT * FROM people) TABLE c", "SELECT * FROM people NATURAL JOIN cities",
                                "SELECT j.* FROM (people JOIN cities USING (city)) j", "TABLE contacts"}) {
            const QString row = first(sql);
            QVERIFY2(row == R"([1,"Oslo"])" || row == R"(["Oslo",1])", qPrintable(sql + row));
        }
        QCOMPARE(first("SELECT p::text, p.to_json::text FROM people p"),
                 toText(Json::array({"(1,Oslo)", R"({"id":1,"city":"Oslo"})"})));
        QCOMPARE(first("SELECT count(*) FROM people NATURAL JOIN (SELECT '555-1' AS phone) guess"), "[2]");
        QCOMPARE(first("SELECT p.*, count(*) FROM people p GROUP BY p.id"), R"([1,"Oslo",1])");
        QCOMPARE(first("SELECT id, city, count(*) FROM people GROUP BY id"), R"([1,"Oslo",1])");
        for (const char* sql : {"SELECT area FROM people", "SELECT id FROM people p WHERE p.phone LIKE '5%'",
                                "SELECT id FROM people ORDER BY phone", "SELECT phone FROM contacts",
                                "SELECT 1 FROM people JOIN (SELECT '555-1' AS phone) g USING (phone)",
                                "SELECT U&\"ph\\006Fne\" FROM people", "SELECT * FROM U&\"p\\0065ople\"",
                                "SELECT * FROM people TABLESAMPLE SYSTEM (100)"})
            VERIFY_ERROR(shop.read(sql), ErrorCode::Refused, "hidden column");
        QVERIFY(!shop.read("SELECT c FROM people p (a, b, c)"));
        VERIFY_ERROR(shop.read("TABLE docs"), ErrorCode::Refused, "outside the ontology");
        QVERIFY(!shop.read("SELECT phon FROM people").error().message.contains("phone"));
    }

    void checkSaysWhenTheReadingRoleCouldReadIt()
    {
        Shop shop(m_server, people + QString("GRANT SELECT (area) ON people TO reader"), m_hide);
        shop.config.readUrl = m_server.url("reader");
        shop.reopen();
        VERIFY_CONTAINS(shop.advice(), "can read the hidden people.area");
    }

    void anAgentEditsOnlyWhatItSees()
    {
        const Shop shop(m_server, people, m_hide);
        const auto seen = [&shop](const char* sql) { return forModel(shop.changes(sql)); };
        QCOMPARE(seen("UPDATE people SET city = 'Bern' WHERE id = 1 RETURNING *"), "update people 1: city Oslo>Bern");
        QCOMPARE(outline(shop.changes("INSERT INTO log SELECT p::text FROM people p WHERE id = 1")),
                 "insert log: what (1,Oslo)");
        QCOMPARE(seen("WITH gone AS (DELETE FROM people WHERE id = 1 RETURNING *) INSERT INTO log SELECT gone::text "
                      "FROM gone"),
                 "insert log: what (1,Oslo); delete people 1: id 1, city Oslo");
        for (const char* sql :
             {"UPDATE people SET city = phone", "UPDATE people p SET city = p::text", "UPDATE people SET phone = '1'",
              "UPDATE people p SET city = p.to_json", "UPDATE people SET city = (SELECT ROW(people.*)::text)",
              "DELETE FROM people WHERE area = '555'", "DELETE FROM people RETURNING old.phone AS p",
              "INSERT INTO people VALUES (3, 'Bern', '555-1')", "UPDATE contacts SET city = phone",
              "INSERT INTO people (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET city = people.phone",
              "MERGE INTO people USING (SELECT 1) s ON phone = '555-1' WHEN MATCHED THEN DELETE",
              "INSERT INTO log SELECT phone FROM people"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "hidden column");
    }

    void aConstraintCannotBeTriedAgainAndAgain()
    {
        const Shop shop(
            m_server,
            "CREATE TABLE pay (id int PRIMARY KEY, salary int, bonus int CHECK (bonus < salary), note text);"
            "CREATE VIEW extras AS SELECT id, bonus AS extra FROM pay; INSERT INTO pay VALUES (1, 50, 1)",
            {"pay.salary"});
        for (const char* sql : {"UPDATE pay SET bonus = 2", "UPDATE pay SET bonus = 99", "UPDATE extras SET extra = 2"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "trying values");
        VERIFY_OK(shop.preview("UPDATE pay SET note = 'x'"));
    }

    void aTriggersCopyIsHidden_data()
    {
        QTest::addColumn<QString>("schema");
        const auto row = [](const char* name, const char* steps) {
            QTest::newRow(name) << "CREATE VIEW lines AS TABLE log;" + trigger("AFTER UPDATE ON users", steps);
        };
        row("EXECUTE", "EXECUTE format('INSERT INTO %I (what) VALUES ($1)', 'log') USING OLD::text");
        row("a name in pieces", "EXECUTE 'INSERT INTO l' || 'og SELECT 1, $1' USING OLD.api_key");
        row("a computed name", "EXECUTE format('INSERT INTO %I (what) VALUES (%L)', reverse('gol'), OLD.api_key)");
        row("a computed name in an update",
            "INSERT INTO log (n) VALUES (1); EXECUTE 'UPDATE ' || reverse('gol') || ' SET what = $1' USING OLD::text");
        row("MERGE",
            "MERGE INTO log USING (SELECT OLD.api_key k) s ON false WHEN NOT MATCHED THEN INSERT (what) VALUES (s.k)");
        row("a view", "INSERT INTO lines (what) VALUES (OLD.api_key)");
        QTest::newRow("a search column") << "CREATE TRIGGER s BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION "
                                            "tsvector_update_trigger(doc, 'pg_catalog.simple', name, api_key)";
    }

    void aTriggersCopyIsHidden()
    {
        QFETCH(QString, schema);
        Shop shop(m_server,
                  "CREATE TABLE users (id int PRIMARY KEY, name text, api_key text, doc tsvector);"
                  "CREATE TABLE log (n int, what text); INSERT INTO users VALUES (1, 'Ann', 'sesame');"
                      + schema);
        const RowChanges written = shop.carryOut(Fixture::edit({"UPDATE users SET name = 'Bo'"}));
        VERIFY_CONTAINS(outline(written), "sesame");
        const QString told = forModel(written) + toText(shop.rows("SELECT * FROM users FULL JOIN log ON true"));
        QVERIFY2(!told.contains("sesame"), qPrintable(told));
    }

    void aComputedNameHidesOnlyWhatItCouldMean()
    {
        const Shop shop(
            m_server,
            "CREATE TABLE users (name text, api_key text); CREATE TABLE log (what text);"
            "CREATE TABLE notes (topic text, body text); CREATE TABLE users_roles (name text, role text);"
                + trigger("AFTER UPDATE ON users", "EXECUTE 'INSERT INTO l' || 'og SELECT $1' USING OLD.api_key"));
        QCOMPARE(must(shop.source->hiddenColumns()), QStringList({"log.what", "users.api_key"}));
    }

    void aCopyThatNoReadingFindsIsHiddenOnItsCard()
    {
        const Shop shop(
            m_server,
            "CREATE TABLE users (name text, api_key text); INSERT INTO users VALUES ('Ann', 'sesame');"
            "CREATE TABLE log (what text);"
                + trigger("AFTER UPDATE ON users", "EXECUTE reverse('1$ TCELES gol OTNI TRESNI') USING OLD.api_key"));
        QCOMPARE(forModel(shop.changes("UPDATE users SET name = 'Bo'")),
                 "update users (0,1): name Ann>Bo; ~insert log: ");
    }

    void aTriggerCannotBeUsedToTryValues()
    {
        const Shop shop(m_server,
                        "CREATE TABLE invites (token text UNIQUE); CREATE TABLE wishes (word text);"
                            + trigger("AFTER INSERT ON wishes", "INSERT INTO invites (token) VALUES (NEW.word)"));
        VERIFY_ERROR(shop.preview("INSERT INTO wishes VALUES ('1234')"), ErrorCode::Refused, "trying values");
    }

    void aDeclaredActionMayUseIt()
    {
        const Shop shop(m_server, people, m_hide);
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
