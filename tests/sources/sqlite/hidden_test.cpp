#include "tests/sources/sqlite/fixture.h"

using namespace belay;
using namespace belay::test;

class HiddenTest : public QObject
{
    Q_OBJECT

    /// Every hidden text begins with "secret", and their order is not the rows'.
    static Fixture staff(const QString& more = {})
    {
        return Fixture(R"(
            CREATE TABLE people (id INTEGER PRIMARY KEY, initial AS (substr(phone, 7)), name TEXT,
                                 phone TEXT UNIQUE CHECK (phone <> 'secret-a' OR name <> 'bad'), city TEXT);
            INSERT INTO people VALUES (1, 'Ann', 'secret-c', 'Oslo'), (2, 'Bo', 'secret-a', 'Rome'),
                                      (3, 'Cy', 'secret-b', 'Oslo');
            CREATE INDEX by_city ON people (city, phone);
            CREATE INDEX by_length ON people (length(phone));
            CREATE INDEX reachable ON people (name) WHERE phone > 'secret-a';
            CREATE TABLE plain (id INTEGER PRIMARY KEY AUTOINCREMENT, phone TEXT);
            CREATE TABLE pins (who TEXT, pin TEXT); INSERT INTO pins VALUES ('Ann', 'secret-1');
            CREATE TABLE twin (who TEXT, pin TEXT);
            CREATE TABLE cards (number INTEGER PRIMARY KEY, holder TEXT); INSERT INTO cards VALUES (4111, 'Ann');
            CREATE TABLE codes (code TEXT UNIQUE, k TEXT PRIMARY KEY, v) WITHOUT ROWID;
            INSERT INTO codes VALUES ('secret-z', 'a', 1), ('secret-y', 'b', 2);
            CREATE VIEW contacts AS SELECT name, phone AS line, length(phone) AS size FROM people;
            CREATE VIEW nested AS SELECT * FROM contacts;
            CREATE VIEW filtered AS SELECT name FROM people WHERE phone > 'secret-a';
            CREATE VIEW sorted AS SELECT id FROM people ORDER BY phone LIMIT 1;
            CREATE VIEW numbered AS SELECT rowid AS n, holder FROM cards;
            CREATE VIRTUAL TABLE search USING fts5(name, phone, content = 'people', content_rowid = 'id');
            CREATE VIRTUAL TABLE names USING fts5(name, content = 'people', content_rowid = 'id');
            CREATE VIRTUAL TABLE terms USING fts5vocab(search, row);
            INSERT INTO search (search) VALUES ('rebuild'); INSERT INTO names (names) VALUES ('rebuild');)"
                           + more,
                       {"people.phone", "pins.pin", "cards.number", "codes.code"});
    }

    static QString forModel(const RowChanges& changes)
    {
        RowChanges shown;
        for (const RowChange& change : changes)
            shown.push_back(withoutHiddenColumns(change));
        return toText(encode(shown));
    }

    static bool gives(const QString& text) { return text.contains("secret") || text.contains("phone"); }

private slots:
    void aReadThatNeedsOneIsRefused_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql : {"SELECT phone FROM people",
                                "SELECT *, phone FROM people",
                                "SELECT *, p.phone FROM people p",
                                "SELECT * FROM people JOIN plain USING (phone)",
                                "SELECT * FROM plain WHERE id IN (SELECT id FROM people WHERE phone = 'x')",
                                "SELECT * FROM filtered",
                                "SELECT name FROM people WHERE PHONE LIKE 's%'",
                                "SELECT name FROM people ORDER BY phone",
                                "SELECT initial FROM people",
                                "SELECT name FROM people JOIN (SELECT 'secret-a' AS phone) USING (phone)",
                                "SELECT 1 FROM (SELECT 'secret-a' AS phone) NATURAL JOIN people",
                                "SELECT 1 FROM (SELECT 'a' AS initial) NATURAL JOIN people",
                                "SELECT 1 FROM (SELECT 'Oslo' AS city, 'x' AS phone) NATURAL JOIN people",
                                "SELECT 1 FROM plain NATURAL FULL JOIN people",
                                "SELECT 1 FROM twin NATURAL JOIN pins",
                                "SELECT 1 FROM (SELECT 'x' AS code) NATURAL JOIN codes",
                                "WITH contacts AS (SELECT phone FROM people) SELECT * FROM contacts",
                                "WITH c AS (SELECT phone FROM people) SELECT 'secret-a' IN c",
                                "WITH c AS (SELECT id FROM people WHERE phone IS NULL) SELECT * FROM c",
                                "WITH c AS (SELECT id FROM people WHERE length(phone) = 8) SELECT * FROM c",
                                "WITH c AS (SELECT id FROM people WHERE phone = 'x' OR city = 'y') SELECT * FROM c",
                                "WITH c AS (SELECT max(phone) FROM people) SELECT * FROM c",
                                "WITH c AS (SELECT holder FROM cards WHERE number > 4000) SELECT * FROM c",
                                "SELECT id FROM people INDEXED BY sqlite_autoindex_people_1",
                                "SELECT line FROM contacts",
                                "SELECT size FROM nested",
                                "SELECT name FROM nested NATURAL JOIN (SELECT 'secret-a' AS line)",
                                "SELECT count(*) FROM filtered",
                                "SELECT id FROM sorted",
                                "SELECT rowid FROM cards",
                                "SELECT n FROM numbered",
                                "SELECT holder FROM cards NATURAL JOIN (SELECT 4111 AS number)",
                                "SELECT name FROM search('secret')",
                                "SELECT term FROM terms"})
            QTest::newRow(sql) << sql;
    }

    void aReadThatNeedsOneIsRefused()
    {
        QFETCH(QString, sql);
        const Result<Rows> rows = staff().read(sql);
        VERIFY_ERROR(rows, ErrorCode::Refused, "hidden column");
        QVERIFY(!gives(rows.error().message));
    }

    void theRestStaysReadable()
    {
        const Fixture shop = staff();
        QCOMPARE(shop.rows("SELECT count(*) FROM people"), json("[[3]]"));
        QCOMPARE(shop.rows("SELECT id FROM people"), json("[[1], [2], [3]]"));
        QCOMPARE(shop.rows("SELECT name FROM people WHERE city = 'Rome'"), json(R"([["Bo"]])"));
        QCOMPARE(shop.rows("SELECT city, count(*) FROM people GROUP BY 1"), json(R"([["Oslo", 2], ["Rome", 1]])"));
        QCOMPARE(shop.rows("SELECT name FROM nested WHERE name < 'B'"), json(R"([["Ann"]])"));
        QCOMPARE(shop.rows("SELECT count(*) FROM people a JOIN people b USING (city)"), json("[[5]]"));
        QCOMPARE(shop.rows("SELECT id FROM people JOIN pins ON who = name"), json("[[1]]"));
        QCOMPARE(shop.rows("SELECT holder FROM numbered"), json(R"([["Ann"]])"));
        QCOMPARE(shop.rows("SELECT k, v FROM codes"), json(R"([["a", 1], ["b", 2]])"));
        QCOMPARE(shop.rows("SELECT k FROM codes ORDER BY k"), json(R"([["a"], ["b"]])"));
        QCOMPARE(shop.rows("SELECT name FROM names('bo')"), json(R"([["Bo"]])"));
        QCOMPARE(shop.rows("SELECT phone FROM plain"), json("[]"));
    }

    void aStarLeavesThemOut()
    {
        const Fixture shop = staff();
        const Json ann = json(R"([[1, "Ann", "Oslo"]])");
        for (const char* sql : {"SELECT * FROM people WHERE id = 1", "SELECT p.* FROM main.People p ORDER BY 1 LIMIT 1",
                                "WITH RECURSIVE n(i) AS (SELECT 1) SELECT people.* FROM n JOIN people ON id = i",
                                "WITH c AS (SELECT DISTINCT * FROM people) SELECT * FROM c WHERE name = 'Ann'"}) {
            QCOMPARE(shop.rows(sql), ann);
            QCOMPARE(must(shop.read(sql)).columns, (QStringList{"id", "name", "city"}));
        }
        QCOMPARE(shop.rows("SELECT * FROM nested ORDER BY 1"), json(R"([["Ann"], ["Bo"], ["Cy"]])"));
        QCOMPARE(shop.rows("SELECT * FROM cards JOIN pins ON who = holder"), json(R"([["Ann", "Ann"]])"));
        QCOMPARE(shop.rows("SELECT * FROM codes"), json(R"([["a", 1], ["b", 2]])"));
    }

    void whatLooksLikeASecretIsHiddenUnlessItIsShown()
    {
        const Fixture shop("CREATE TABLE users (name, password_hash, api_key, tokens_used);"
                           "INSERT INTO users VALUES ('Ann', 'x', 'y', 7)");
        QCOMPARE(shop.rows("SELECT * FROM users"), json(R"([["Ann", 7]])"));
        const auto showing = must(openSource({.url = "sqlite:" + shop.path, .show = {"users.api_key"}}, {}));
        QCOMPARE(must(showing->hiddenColumns()), QStringList{"users.password_hash"});
    }

    void anAgentCannotFindOneByTryingAConstraint()
    {
        const Fixture shop("CREATE TABLE t (name, offer, salary, guess, CHECK (offer <= salary));"
                           "INSERT INTO t VALUES ('Ann', 1, 5, 0);"
                           "CREATE TRIGGER g BEFORE UPDATE ON t WHEN NEW.guess > OLD.salary BEGIN"
                           "  SELECT RAISE(ABORT, 'no'); END",
                           {"t.salary"});
        for (const char* sql : {"UPDATE t SET offer = 3", "UPDATE t SET offer = 9", "UPDATE t SET guess = 9"})
            VERIFY_ERROR(shop.preview(sql), ErrorCode::Refused, "compares");
        VERIFY_OK(shop.preview("UPDATE t SET name = 'Bo'"));
        VERIFY_OK(shop.source->preview({.effects = {"UPDATE t SET offer = 3"}}));
    }

    void whatADeclaredActionReturnsOfOneStaysHidden()
    {
        const Plan plan{.effects = {"DELETE FROM people WHERE id = 1 RETURNING phone AS line",
                                    "INSERT INTO twin VALUES ('gone', :line)"}};
        const RowChanges changes = must(staff().source->preview(plan)).changes;
        QCOMPARE(changes.at(1).after["pin"], Json("secret-c"));
        QCOMPARE(changes.at(1).hidden, QStringList{"pin"});
    }

    void anEditThatUsesOneIsRefused_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"UPDATE people SET phone = 'x'",
              "UPDATE people SET (name, 'phone') = (SELECT 1, 2)",
              "UPDATE people SET name = phone",
              "UPDATE people SET name = (WITH contacts AS (SELECT people.phone) SELECT * FROM contacts)",
              "UPDATE people SET name = 'x' RETURNING json_extract('{}', phone)",
              "DELETE FROM people RETURNING *",
              "DELETE FROM cards RETURNING rowid AS n",
              "INSERT INTO people (id) VALUES (1) ON CONFLICT DO UPDATE SET name = 'x' RETURNING \"initial\" AS i",
              "UPDATE people SET name = 'x' RETURNING (SELECT 1) AS n",
              "UPDATE plain SET phone = line FROM contacts",
              "UPDATE cards SET rowid = 5",
              "DELETE FROM people WHERE phone LIKE 's%'",
              "DELETE FROM people WHERE id IN (SELECT id FROM people NATURAL JOIN (SELECT 'secret-a' AS phone))",
              "INSERT INTO people (name, [Phone]) VALUES ('x', 'y')",
              "WITH replace AS (SELECT 1) REPLACE INTO main.pins AS p VALUES ('x', 'y')",
              "INSERT INTO cards (oid) VALUES (4111)",
              "INSERT INTO twin SELECT * FROM pins",
              "INSERT INTO pins SELECT * FROM twin",
              "INSERT INTO plain (phone) SELECT who FROM pins NATURAL JOIN (SELECT 'secret-1' AS pin)",
              "INSERT INTO people (id) VALUES (1) ON CONFLICT DO UPDATE SET name = phone",
              "INSERT INTO people (id) VALUES (1) ON CONFLICT DO UPDATE SET phone = 'x'"})
            QTest::newRow(sql) << sql;
    }

    void anEditThatUsesOneIsRefused()
    {
        QFETCH(QString, sql);
        const Result<Preview> preview = staff().preview(sql);
        VERIFY_ERROR(preview, ErrorCode::Refused, "hidden column");
        QVERIFY(!gives(preview.error().message));
    }

    void theRestStaysEditable_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"UPDATE people SET name = 'x' WHERE id = 1", "UPDATE people SET city = 'x' WHERE city = 'Oslo'",
              "UPDATE people SET id = id + 10", "UPDATE people SET city = who FROM pins WHERE who = name",
              "DELETE FROM people", "DELETE FROM people WHERE city = 'Oslo' OR id = 2",
              "INSERT INTO people (name) VALUES ('x')", "INSERT INTO people DEFAULT VALUES",
              "INSERT INTO people (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = 'x'",
              "INSERT INTO people (name) VALUES ('x') RETURNING id AS who; INSERT INTO twin (who) VALUES (:who)",
              "INSERT INTO twin (who) SELECT name FROM people", "UPDATE cards SET holder = 'x'",
              "DELETE FROM cards WHERE holder = 'Ann'", "UPDATE codes SET v = 5", "DELETE FROM codes WHERE k = 'a'"})
            QTest::newRow(sql) << sql;
    }

    void theRestStaysEditable()
    {
        QFETCH(QString, sql);
        const Result<Preview> preview = staff().preview(sql);
        VERIFY_OK(preview);
        const QString shown = forModel(preview->changes);
        QVERIFY2(!gives(shown) && !shown.contains("4111"), qPrintable(shown));
    }

    void theOperatorSeesTheWholeRow()
    {
        const RowChange change = staff().changes("DELETE FROM people WHERE id = 1").at(0);
        QCOMPARE(change.before["phone"], Json("secret-c"));
        QCOMPARE(change.hidden, (QStringList{"initial", "phone"}));
    }

    void aTriggersCopyIsHiddenToo_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::newRow("plain") << "INSERT INTO twin VALUES ('log', OLD.phone)";
        QTest::newRow("encoded") << "INSERT INTO twin (pin) SELECT 'x' || line FROM contacts";
        QTest::newRow("whole rows") << "INSERT INTO twin SELECT * FROM pins";
        QTest::newRow("in its own row") << "UPDATE people SET city = OLD.phone WHERE id = OLD.id";
        QTest::newRow("passed on") << "INSERT INTO twin (pin) VALUES (OLD.phone); UPDATE codes SET v = "
                                      "(SELECT pin FROM twin)";
        QTest::newRow("through a view") << "INSERT INTO inlet VALUES (OLD.phone)";
        QTest::newRow("in an index") << "INSERT INTO notes VALUES (OLD.phone)";
    }

    void aTriggersCopyIsHiddenToo()
    {
        QFETCH(QString, steps);
        Fixture shop =
            staff("CREATE VIEW inlet AS SELECT who FROM twin;"
                  "CREATE TRIGGER i INSTEAD OF INSERT ON inlet BEGIN INSERT INTO twin (who) VALUES (NEW.who); END;"
                  "CREATE VIRTUAL TABLE notes USING fts5(body);"
                  "CREATE TRIGGER t AFTER UPDATE OF name ON people BEGIN "
                  + steps + "; END");
        const RowChanges changes = shop.changes("UPDATE people SET name = 'Anna' WHERE id = 1");
        VERIFY_CONTAINS(outline(changes), "secret");
        VERIFY_CONTAINS(forModel(changes), "Anna");
        QVERIFY2(!gives(forModel(changes)), qPrintable(forModel(changes)));

        shop.carryOut(Fixture::edit({"UPDATE people SET name = 'Anna' WHERE id = 1"}));
        for (const QString table : {"twin", "people", "codes", "notes"}) {
            const Result<Rows> rows = shop.read("SELECT * FROM " + table);
            QVERIFY2(!rows || !gives(toText(Json(rows->rows))), qPrintable(table));
        }
    }

    void anAgentCannotReadTheCopyInTheSameChange()
    {
        const Fixture shop =
            staff("CREATE TRIGGER t AFTER DELETE ON people BEGIN INSERT INTO twin (pin) VALUES (OLD.phone); END");
        for (const char* next : {"INSERT INTO plain (phone) SELECT pin FROM twin", "DELETE FROM twin WHERE pin > 's'"})
            VERIFY_ERROR(shop.source->preview(Fixture::edit({"DELETE FROM people", next})), ErrorCode::Refused,
                         "hidden");
    }

    void aDeclaredActionMayUseThem()
    {
        const Fixture shop = staff();
        const Plan plan{{{"Has a line", "SELECT phone IS NOT NULL FROM people WHERE id = 1"}},
                        {"UPDATE people SET name = name || :more, city = phone WHERE phone = 'secret-c'"},
                        {{"more", "a"}}};
        const RowChanges changes = must(shop.source->preview(plan)).changes;
        QCOMPARE(outline(changes), "update people 1: name Ann>Anna, city Oslo>secret-c");
        QCOMPARE(changes.at(0).hidden, (QStringList{"initial", "phone", "city"}));
    }

    void errorsAndReasonsKeepThemBack()
    {
        Fixture shop = staff();
        const Result<Preview> broken = shop.preview("UPDATE people SET name = 'bad' WHERE id = 1 OR id = 2");
        VERIFY_ERROR(broken, ErrorCode::Invalid, "CHECK constraint failed");
        QVERIFY2(!gives(broken.error().message), qPrintable(broken.error().message));
        VERIFY_ERROR(shop.source->preview({.effects = {"UPDATE people SET phone = 'x'"}}), ErrorCode::Invalid,
                     "UNIQUE constraint failed: people.(hidden)");
        VERIFY_ERROR(shop.source->preview({.effects = {"UPDATE people SET name = json_extract('{}', phone)"}}),
                     ErrorCode::Invalid, "withheld");

        const Plan plan = Fixture::edit({"DELETE FROM people WHERE id = 1", "DELETE FROM cards"});
        const RowChanges approved = must(shop.source->preview(plan)).changes;
        shop.other.run("UPDATE cards SET holder = 'Bo'");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)),
                 "stale: A row of cards differs from the preview: holder is now Bo, not Ann.");
        shop.other.run("UPDATE people SET phone = 'secret-d' WHERE id = 1");
        QCOMPARE(outline(shop.source->execute({"a"}, plan, approved)),
                 "stale: Row 1 of people differs from the preview: it would change in another way.");
    }
};

BELAY_TEST(HiddenTest)
#include "hidden_test.moc"
