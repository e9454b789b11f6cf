#include "app/tools/catalog/tools.h"
#include "models/base/codec.h"
#include "tests/sources/databases/backend.h"

#include <QDate>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto commentedOnSqlite = R"(
    CREATE TABLE clients ( -- Who buys. Their salary is private.
        id AUTO PRIMARY KEY,
        name TEXT NOT NULL,
        salary INTEGER DEFAULT 4711 CHECK (salary > 815), -- Before tax
        -- From the payroll
        band TEXT,
        CHECK (salary > 4000 OR name <> ''));
    CREATE TABLE bills (
        id AUTO PRIMARY KEY,
        client INTEGER REFERENCES clients,
        -- In cents
        total INTEGER NOT NULL CHECK (total >= 0),
        state TEXT DEFAULT 'open', /* Never clients.salary. Set by the till. */
        made TIMESTAMP,
        channel TEXT);)";

constexpr auto commentedOnPostgres = R"(
    CREATE TYPE standing AS ENUM ('open', 'paid', 'void');
    CREATE TABLE clients (id AUTO PRIMARY KEY, name TEXT NOT NULL, salary INTEGER DEFAULT 4711 CHECK (salary > 815),
                          band TEXT, CHECK (salary > 4000 OR name <> ''));
    CREATE TABLE bills (id AUTO PRIMARY KEY, client INTEGER REFERENCES clients,
                        total INTEGER NOT NULL CHECK (total >= 0), state standing DEFAULT 'open', made TIMESTAMP,
                        channel TEXT);
    COMMENT ON TABLE clients IS 'Who buys. Their salary is private.';
    COMMENT ON COLUMN clients.salary IS 'Before tax';
    COMMENT ON COLUMN clients.band IS 'From the payroll';
    COMMENT ON COLUMN bills.total IS 'In cents';
    COMMENT ON COLUMN bills.state IS 'Never clients.salary. Set by the till.';)";

constexpr auto billing = R"(
    CREATE INDEX clients_salary_name ON clients (name, salary);
    CREATE VIEW debts AS SELECT client, sum(total) AS owed FROM bills WHERE state = 'open' GROUP BY client;
    CREATE VIEW payroll AS SELECT name, salary FROM clients;
    INSERT INTO clients (name, salary, band) VALUES ('Zoë Müller', 9001, 'topband'), ('Łukasz Żółć', 9001, 'topband'),
        ('ΟΔΥΣΣΕΥΣ', 9001, 'topband'), ('Zoe Miller', 9001, 'topband'), ('İpek', 9001, 'topband'),
        ('СЪЕШЬ ЖЕ ЕЩЁ ЭТИХ МЯГКИХ ФРАНЦУЗСКИХ БУЛОК ДА ВЫПЕЙ ЧАЮ', 9001, 'topband');
    INSERT INTO bills (client, total, state, made, channel) VALUES (1, 100, 'open', '1997-03-30 23:59:59', 'web'),
        (1, 200, 'paid', '1997-03-31 00:00:00', 'web'), (2, 300, 'open', '1997-03-31 23:59:59.5', 'till'),
        (2, 400, 'paid', '1997-04-01 00:00:00', 'till');)";

Json conditionOn(const char* field, const char* op, const Json& value)
{
    return Json::array({{{"field", field}, {"op", op}, {"value", value}}});
}

} // namespace

/// What a model is told, on either database, so that it need not guess.
class MeaningTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;
    std::optional<Backend> m_shop;
    Catalog m_catalog;

    void open(const QString& more = {})
    {
        m_shop.emplace(m_server,
                       QString(Backend::isPostgres() ? commentedOnPostgres : commentedOnSqlite) + billing + more,
                       QStringList{"clients.salary", "clients.band"});
        m_shop->config.about = "The year starts in April.";
        m_shop->config.notes = {{"Bills.channel", "Where it was sold"}, {"clients.salary", "In florins"}};
        m_catalog = must(Catalog::open({m_shop->config}, {}, patientLimits));
    }

    Result<ToolOutput> call(const char* tool, const Json& arguments) { return runReadTool(m_catalog, tool, arguments); }
    Json use(const char* tool, const Json& arguments)
    {
        return must(parseJson(must(call(tool, arguments)).text.toUtf8()));
    }
    Json sql(const char* text) { return use("run_sql", {{"sql", text}}); }

    QString ids(const char* type, const Json& where)
    {
        return toText(use("query_objects", {{"type", type}, {"fields", "id"}, {"where", where}})["rows"])
            .remove('[')
            .remove(']');
    }

    static QString thousandsOf(int count, const QString& insert)
    {
        return QString("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %1) %2 FROM n;")
            .arg(QString::number(count * 1000), insert);
    }

private slots:
    void initTestCase_data() { addBackendRows(); }

    void theSchemaCarriesItsMeaning()
    {
        open();
        const Json all =
            must(parseJson(must(runReadTool(m_catalog, "describe_ontology", Json::object(), "dana")).text.toUtf8()));
        QCOMPARE(all["asked_by"], Json("dana"));
        VERIFY_CONTAINS(stringIn(all["today"]), QDate::currentDate().toString("yyyy-"));
        const Json& source = all["sources"][0];
        QCOMPARE(source["about"], Json("The year starts in April."));
        const Json& bills = source["types"]["bills"];
        QCOMPARE(bills["rows"], Json(4));
        QCOMPARE(bills["checks"], Json::array({"total >= 0"}));
        const auto field = [&bills](std::size_t place) { return stringIn(bills["fields"][place]); };
        VERIFY_CONTAINS(field(0), "; generated key");
        VERIFY_CONTAINS(field(1), "; -> clients");
        QCOMPARE(field(2).toLower(), "total integer; not null -- in cents");
        VERIFY_CONTAINS(field(3),
                        Backend::isPostgres() ? "default 'open'; one of 'open' 'paid' 'void' -- Set by the till."
                                              : "default 'open'; values 'open' 'paid' -- Set by the till.");
        VERIFY_CONTAINS(field(4), "e.g. '1997-03-30 23:59:59'");
        VERIFY_CONTAINS(field(5), "values 'till' 'web' -- Where it was sold");
        VERIFY_CONTAINS(stringIn(source["types"]["debts"]["view"]), "AS owed FROM bills WHERE");
        QCOMPARE(source["types"]["clients"]["about"], Json("Who buys."));
        VERIFY_CONTAINS(must(m_catalog.sources().front().source->advice(false)).join(' '),
                        "\"clients.salary\" names no");

        if (Backend::isPostgres()) {
            m_shop->run("COMMENT ON COLUMN bills.total IS 'In pence'; ALTER TYPE standing ADD VALUE 'lost'");
            const QString changed = toText(use("describe_ontology", {{"type", "bills"}}));
            QVERIFY(changed.contains("In pence") && changed.contains("'lost'"));
        }
    }

    void nothingOfAHiddenColumnShows()
    {
        open();
        QString told = toText(use("describe_ontology", Json::object()))
            + toText(encode(must(m_shop->source->describe())))
            + toText(use("describe_ontology", {{"type", Json::array({"clients", "payroll"})}}))
            + toText(use("find", {{"text", "Zoe"}, {"type", "clients"}}))
            + toText(use("find", {{"text", "topband"}, {"type", "clients"}}))
            + toText(use("run_sql", {{"sql", "SELECT name FROM clients WHERE name = 'x'"}, {"explain", true}}))
            + toText(sql("SELECT * FROM clients WHERE name = 'x'"))
            + call("run_sql", {{"sql", "SELECT salery FROM clients"}}).error().message
            + call("run_sql", {{"sql", "SELECT ban FROM bills, clients"}}).error().message;
        for (const char* word : {"salary", "florins", "tax", "payroll"})
            told += toText(use("describe_ontology", {{"search", word}})).remove("payroll");
        for (const char* secret :
             {"salary", "band", "4711", "815", "4000", "9001", "Before tax", "the payroll", "florins"})
            QVERIFY2(!told.contains(secret), qPrintable(secret + (" in " + told)));
        QVERIFY(use("describe_ontology", {{"search", "florins"}})["sources"][0]["types"].empty());
        VERIFY_ERROR(call("run_sql", {{"sql", "SELECT 1 FROM clients WHERE salary > 5"}, {"explain", true}}),
                     ErrorCode::Refused, "hidden");
    }

    void aLargeTableIsOnlySampled()
    {
        open(
            thousandsOf(
                6, "INSERT INTO bills (total, channel) SELECT i, CASE i WHEN 3000 THEN 'rare' WHEN 5999 THEN 'app' END")
            + "ANALYZE");
        const Json bills = use("describe_ontology", {{"type", "bills"}})["sources"][0]["types"]["bills"];
        QCOMPARE(bills["rows"], Backend::isPostgres() ? Json("about 6,000") : Json(6004));
        QVERIFY(!toText(bills).contains("rare"));
        VERIFY_CONTAINS(stringIn(bills["fields"][3]),
                        Backend::isPostgres() ? "one of" : "values include 'open' 'paid'");
        VERIFY_CONTAINS(stringIn(sql("SELECT id FROM bills WHERE channel = 'App'")["note"]),
                        "'app', 'rare', 'till', 'web'");
    }

    void aNameIsFoundHoweverItIsTyped()
    {
        open(thousandsOf(3, "INSERT INTO clients (name) SELECT 'Client ' || i")
             + "INSERT INTO clients (name) VALUES ('Bjørn O''Neill');"
               "CREATE TABLE vendors (id INT PRIMARY KEY, name TEXT); INSERT INTO vendors VALUES (1, 'Client 0')");
        const auto found = [this](const char* text) {
            QStringList names;
            for (const Json& match : Json(use("find", {{"text", text}}).at("matches")))
                names << stringIn(match["name"]);
            return names.join('|');
        };
        QCOMPARE(found("zoe muller"), "Zoë Müller|Zoe Miller");
        QCOMPARE(found("Zolc, Lukasz"), "Łukasz Żółć");
        QCOMPARE(found("bjron oneil"), "Bjørn O'Neill");
        QCOMPARE(found("οδυσσευς"), "ΟΔΥΣΣΕΥΣ");
        QCOMPARE(found("Nobody Atall"), "");
        QCOMPARE(use("find", {{"text", "ZOE MULLER"}})["matches"][0],
                 Json({{"type", "clients"},
                       {"key", 1},
                       {"name", "Zoë Müller"},
                       {"exact", true},
                       {"object", {{"id", 1}, {"name", "Zoë Müller"}}}}));
        const Json many = use("find", {{"text", "client"}});
        QCOMPARE(toText(many["cut"]) + stringIn(many["matches"][1]["type"]), "truevendors");
        QCOMPARE(use("find", {{"text", "till"}, {"type", "bills"}})["matches"].size(), 2U);
        VERIFY_ERROR(call("find", {{"text", "%"}}), ErrorCode::Invalid, "a letter or a digit");
    }

    void findSaysWhatItCouldNotSearch()
    {
        open("CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
             "SELECT CAST(i AS TEXT) AS name FROM n");
        const Json found = use("find", {{"text", "77"}, {"type", "endless"}});
        QCOMPARE(found["matches"][0]["name"], Json("77"));
        VERIFY_CONTAINS(stringIn(found["note"]), "Not every row of endless");
    }

    void aBareDayIsThatWholeDay()
    {
        open("CREATE TABLE logs (id INTEGER, at BIGINT, written TEXT, us TEXT);"
             "INSERT INTO logs VALUES (1, 859766399, '1997-03-30T23:59:59Z', '03/30/1997'), "
             "(2, 859852799, '1997-03-31T23:59:59Z', '03/31/1997')");
        const Json day = "1997-03-31";
        const std::map<const char*, QString> expected{{"=", "2,3"},    {"!=", "1,4"}, {"<", "1"},
                                                      {"<=", "1,2,3"}, {">", "4"},    {">=", "2,3,4"}};
        for (const auto& [op, rows] : expected)
            QCOMPARE(ids("bills", conditionOn("made", op, day)), rows);
        QCOMPARE(ids("bills", conditionOn("made", "in", Json::array({"1997-03-30", "1997-04-01"}))), "1,4");
        QCOMPARE(ids("bills", conditionOn("made", "not_in", Json::array({day, "1997-04-01 00:00:00"}))), "1");
        QCOMPARE(ids("logs", conditionOn("at", "=", day)), "2");
        QCOMPARE(ids("logs", conditionOn("written", "<=", "1997-03-30")), "1");
        VERIFY_ERROR(call("query_objects", {{"type", "logs"}, {"where", conditionOn("us", ">", day)}}),
                     ErrorCode::Invalid, "03/30/1997");

        VERIFY_CONTAINS(
            stringIn(sql("SELECT id FROM bills b WHERE b.made BETWEEN '1997-03-01' AND '1997-03-31'")["note"]),
            ">= '1997-03-31' and < '1997-04-01'");
        QVERIFY(!sql("SELECT id FROM bills WHERE made >= '1997-03-31' AND made < '1997-04-01'").contains("note"));
    }

    void aValueIsNotComparedInAFormThatItsFieldLacks()
    {
        open("CREATE TABLE logs (id INTEGER, at BIGINT, ok BOOLEAN);"
             "INSERT INTO logs VALUES (1, 859766399000000, 'true'), (2, 859852799000000, TRUE), (3, 0, 'false')");
        VERIFY_ERROR(call("query_objects", {{"type", "logs"}, {"where", conditionOn("at", "<", "1990-01-01")}}),
                     ErrorCode::Invalid, "Give a number");
        QCOMPARE(ids("logs", conditionOn("ok", "=", "true")), "1,2");
        QCOMPARE(ids("logs", conditionOn("ok", "!=", "true")), "3");
    }

    void containsIgnoresCaseInAnyScript()
    {
        open();
        QCOMPARE(ids("clients", conditionOn("name", "contains", "ZOË MÜ")), "1");
        QCOMPARE(ids("clients", conditionOn("name", "contains", "łukasz ŻÓŁĆ")), "2");
        QCOMPARE(ids("clients", conditionOn("name", "contains", "οδυσσευς")), "3");
        QCOMPARE(ids("clients", conditionOn("name", "like", "İP%")), "5");
        QCOMPARE(
            ids("clients", conditionOn("name", "contains", "съешь же ещё этих мягких французских булок да выпей чаю")),
            "6");
    }

    void stringsStandForAnyValue()
    {
        open();
        QCOMPARE(ids("bills", conditionOn("total", ">", "250.5")), "3,4");
        QCOMPARE(
            ids("bills", {{"field", "total"}, {"op", "in"}, {"value", ""}, {"values", Json::array({"100", "400"})}}),
            "1,4");
        QCOMPARE(ids("bills", {{"field", "id"}, {"op", "="}, {"other_field", "client"}}), "1");
        QCOMPARE(use("get_object", {{"type", "bills"}, {"key", "3"}})["object"]["total"], Json(300));
    }

    void aWrongGuessIsAnsweredWithWhatExists()
    {
        open(thousandsOf(1, "INSERT INTO clients (name) SELECT 'Client ' || i"));
        const auto noteOf = [this](const char* type, const Json& where) {
            return stringIn(member(use("query_objects", {{"type", type}, {"where", where}}), "note"));
        };
        QCOMPARE(noteOf("bills", {{"channel", "Web"}}), "bills.channel has only these values: 'till', 'web'.");
        QCOMPARE(noteOf("bills", {{"channel", "web"}, {"total", 7}}), "");
        VERIFY_CONTAINS(noteOf("clients", conditionOn("name", "contains", "Lukasz")), "'Łukasz Żółć'");
        VERIFY_CONTAINS(
            stringIn(sql(
                "SELECT count(*) FROM bills JOIN clients c ON c.id = client WHERE c.name IN ('Zoe Muler')")["note"]),
            "'Zoë Müller'");

        const auto refusalOf = [this](const char* text) { return call("run_sql", {{"sql", text}}).error().message; };
        VERIFY_CONTAINS(refusalOf("SELECT b.totl FROM bills b"), "Did you mean \"total\"?");
        VERIFY_CONTAINS(refusalOf("SELECT name FROM bills"), "There is one in \"clients\"");
        VERIFY_CONTAINS(refusalOf("SELECT 1 FROM bill"), "Did you mean \"bills\"?");
        VERIFY_ERROR(m_shop->preview("UPDATE bills SET chanel = 'x'"), ErrorCode::Invalid, "Did you mean \"channel\"?");
        VERIFY_ERROR(m_shop->preview("DELETE FROM bils"), ErrorCode::Invalid, "Did you mean \"bills\"?");
        if (Backend::isPostgres())
            VERIFY_CONTAINS(refusalOf("SELECT 1 FROM bills WHERE state = 'Paid'"), "Did you mean \"paid\"");
    }

    void sqlTakesALimitAndGivesItsPlan()
    {
        open();
        const Json first = use("run_sql", {{"sql", "SELECT id FROM bills ORDER BY id"}, {"limit", 1}});
        QCOMPARE(toText(first["rows"]) + toText(first["cut"]), "[[1]]true");
        const QString endless =
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n, bills";
        VERIFY_CONTAINS(toText(use("run_sql", {{"sql", endless}, {"explain", true}})["plan"]), "bills");
        QVERIFY(sql("explain select * from bills").contains("plan"));
        VERIFY_ERROR(call("run_sql", {{"sql", "DELETE FROM bills"}, {"explain", true}}), ErrorCode::Refused,
                     "read-only");
        VERIFY_ERROR(call("run_sql", {{"sql", "SELECT 1"}, {"limit", 0}}), ErrorCode::Invalid, "from 1 up");
    }
};

BELAY_TEST(MeaningTest)
#include "meaning_test.moc"
