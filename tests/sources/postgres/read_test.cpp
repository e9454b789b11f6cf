#include "app/tools/catalog/tools.h"
#include "tests/sources/postgres/shop.h"

using namespace belay;
using namespace belay::test;

class ReadTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void theOntologyIsWhatTheRoleMayRead()
    {
        const Shop shop(m_server, R"(
            CREATE SCHEMA sales; CREATE TABLE "Order Details" (b int, a varchar(5), note text, PRIMARY KEY (a, b));
            CREATE TABLE sales.log (at date NOT NULL, a varchar(5), b int, FOREIGN KEY (a, b) REFERENCES "Order Details")
                PARTITION BY RANGE (at);
            CREATE TABLE sales.rest PARTITION OF sales.log DEFAULT;
            CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM sales.rest;
            CREATE TABLE closed (a int); REVOKE ALL ON closed FROM belay;
            CREATE TABLE belay_receipts (a int); CREATE VIEW r1 AS TABLE belay_receipts; CREATE VIEW r2 AS TABLE r1)");
        const Ontology ontology = must(shop.source->describe());
        QStringList types;
        for (const ObjectType& type : ontology.types)
            types << type.name + (type.isView ? " view" : "") + ':' + type.key.join(',');
        QCOMPARE(types.join("; "), "Order Details:a,b; sales.log:; totals view:");
        QCOMPARE(encode(ontology.types[0].columns[1]),
                 json(R"json({"name": "a", "type": "character varying(5)", "nullable": false, "comment": ""})json"));
        QCOMPARE(encode(ontology.links), json(R"([{"from": "sales.log", "from_fields": ["a", "b"],
                                                   "to": "Order Details", "to_fields": ["a", "b"]}])"));
        QCOMPARE(shop.rows("SELECT count(*) FROM \"sales.log\" a, sales.log b"), json("[[0]]"));
    }

    void aPlanTellsNothingOfAHiddenColumn()
    {
        const Shop shop(m_server, R"(
            CREATE TABLE staff (id int, grade int); ALTER TABLE staff ENABLE ROW LEVEL SECURITY;
            CREATE POLICY seniors ON staff USING (grade > 4711);
            CREATE TABLE cases (id int, illness text) PARTITION BY LIST (illness);
            CREATE TABLE gout PARTITION OF cases FOR VALUES IN ('gout'))",
                        {"staff.grade", "cases.illness"});
        QCOMPARE(toText(must(shop.source->read({.sql = "SELECT id FROM staff", .explain = true})).rows),
                 R"json([["Seq Scan on staff"],["  Filter: (hidden)"]])json");
        VERIFY_ERROR(shop.source->read({.sql = "SELECT id FROM cases", .explain = true}), ErrorCode::Refused,
                     "partitions");
    }

    void aLockedTableIsDescribedWithoutItsDetails()
    {
        Shop shop(m_server, "CREATE TABLE t (a int CHECK (a > 0)); COMMENT ON COLUMN t.a IS 'In cents'");
        const Catalog catalog = must(Catalog::open({shop.config}, {}, {.queryTime = std::chrono::seconds(5)}));
        shop.other.run("BEGIN; LOCK t");
        const QString text = must(runReadTool(catalog, "describe_ontology", Json::object())).text;
        QVERIFY2(text.contains("In cents") && text.contains("of t could not be read"), qPrintable(text));
    }

    void theToolsSpeakItsDialect()
    {
        const Shop shop(m_server, R"(
            CREATE SCHEMA s; CREATE TABLE s.kinds (id uuid PRIMARY KEY);
            CREATE TABLE s.items (id smallint PRIMARY KEY, kind uuid REFERENCES s.kinds, price real, code text, sold boolean);
            INSERT INTO s.kinds VALUES (md5('a')::uuid);
            INSERT INTO s.items VALUES (1, md5('a')::uuid, 9.8, '7', true), (3, NULL, NULL, '50% Öff', false))");
        const Catalog catalog = must(Catalog::open({shop.config}, {}, {}));
        const auto run = [&](const char* tool, Json arguments) {
            arguments["type"] = "s.items";
            return json(qUtf8Printable(must(runReadTool(catalog, tool, arguments)).text));
        };
        const auto idsWhere = [&](const char* field, const char* op, const Json& value) {
            const Json where = {{"field", field}, {"op", op}, {"value", value}};
            return toText(run("query_objects", {{"fields", "id"}, {"where", Json::array({where})}})["rows"]);
        };
        QCOMPARE(idsWhere("price", "=", 9.8), "[[1]]");
        QCOMPARE(idsWhere("id", ">", 2.5), "[[3]]");
        QCOMPARE(idsWhere("id", "in", Json::array({"3", 4})), "[[3]]");
        QCOMPARE(idsWhere("code", "=", 7), "[[1]]");
        QCOMPARE(idsWhere("code", "contains", "% öff"), "[[3]]");
        QCOMPARE(idsWhere("sold", "=", false), "[[3]]");
        VERIFY_CONTAINS(stringIn(run("describe_ontology", Json::object())["sources"][0]["dialect"]), "PostgreSQL");
        const Json object = run("get_object", {{"key", 1}});
        QCOMPARE(object["refers_to"][0]["object"]["id"], object["object"]["kind"]);
    }

    void ordinaryQueriesPass()
    {
        const Shop shop(m_server,
                        "CREATE TABLE t (system int); INSERT INTO t VALUES (1);"
                        "CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2'");
        QCOMPARE(shop.rows("WITH c AS (TABLE t) SELECT twice(c.system), random() < 1, $$;$$ FROM c"),
                 json("[[2, true, \";\"]]"));
        QCOMPARE(shop.rows("SELECT 'Infinity'::float8, 'NaN'::numeric, 1.50, sum(system) FROM t"),
                 json(R"([[{"real": "Inf"}, "NaN", "1.50", 1]])"));
        VERIFY_ERROR(shop.read("SELECT sytem FROM t"), ErrorCode::Invalid, "t.system");
    }

    void whatReachesOutsideIsRefusedEvenToASuperuser()
    {
        Shop shop(m_server,
                  "CREATE TABLE t (a int); CREATE SEQUENCE s; CREATE TABLE belay_receipts (a int);"
                  "CREATE VIEW r AS TABLE belay_receipts;"
                  "CREATE FUNCTION bump(t) RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('s') $$");
        const auto source = must(openSource({.url = m_server.url("postgres")}, {}));
        for (const char* sql :
             {"SELECT setval('s', 9)", "SELECT pg_catalog.NEXTVAL('s')", "SELECT ('s'::regclass).nextval",
              "SELECT t.bump FROM t", "SELECT * FROM pg_advisory_lock(1)",
              "SELECT pg_terminate_backend(pg_backend_pid())", "SELECT set_config('role', 'owner', false)",
              "SELECT current_setting('data_directory')", "SELECT query_to_xml('SELECT 1', true, true, '')",
              "SELECT table_to_xml('belay_receipts', true, true, '')", "SELECT 1 ORDER BY (SELECT lo_create(0))"})
            VERIFY_ERROR(source->read({sql}), ErrorCode::Refused, "() is not allowed");
        for (const char* sql : {"TABLE pg_stats", "TABLE information_schema.columns", "TABLE r", "TABLE s",
                                "SELECT (WITH pg_class AS (SELECT 1) TABLE pg_class) FROM pg_class"})
            VERIFY_ERROR(source->read({sql}), ErrorCode::Refused, "outside the ontology");
        for (const char* sql :
             {"SELECT * INTO u FROM t", "SELECT * FROM t FOR UPDATE", "COPY t TO STDOUT", "SHOW ALL",
              "WITH d AS (DELETE FROM t RETURNING a) TABLE d", "DO $$ BEGIN END $$", "SET ROLE owner"})
            VERIFY_ERROR(source->read({sql}), ErrorCode::Refused, "read-only");
        QCOMPARE(shop.other.value("SELECT is_called FROM s"), Json("f"));
    }

    void aFunctionOfTheDatabasesIsJudgedByItsCode()
    {
        const Shop shop(m_server, R"(
            CREATE TABLE t (a int, password text); INSERT INTO t VALUES (1, 'x'); CREATE EXTENSION tablefunc;
            CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT sum(a) FROM t); END $$;
            CREATE FUNCTION tenant(text) RETURNS text RETURN coalesce(current_setting('app.' || $1, true), total()::text);
            CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t';
            CREATE FUNCTION tidy() RETURNS void STABLE LANGUAGE sql AS 'SELECT wipe()';
            CREATE FUNCTION peek() RETURNS SETOF t STABLE LANGUAGE sql AS 'SELECT * FROM t';
            CREATE FUNCTION ask(q text) RETURNS SETOF text STABLE LANGUAGE plpgsql AS $$
                BEGIN RETURN QUERY EXECUTE q; END $$)");
        QCOMPARE(shop.rows("SELECT total(), tenant('id')"), json(R"([[1, "1"]])"));
        VERIFY_ERROR(shop.read("SELECT tidy()"), ErrorCode::Refused, "it writes");
        VERIFY_ERROR(shop.read("SELECT * FROM peek()"), ErrorCode::Refused, "may read a hidden column");
        for (const char* sql : {"SELECT ask('SELECT 1')", "SELECT * FROM crosstab('SELECT 1, 2, 3') c (a int, b int)"})
            VERIFY_ERROR(shop.read(sql), ErrorCode::Refused, "read outside the statement");
    }

    void syntaxThatOurParserLacksIsNotBlamedOnTheServer()
    {
        VERIFY_ERROR(Shop(m_server, "").read("SELECT * FROM (SELECT 1)"), ErrorCode::Invalid,
                     "Belay cannot read the statement: subquery in FROM must have an alias");
    }

    void aQueryWithoutColumnsIsRefused()
    {
        VERIFY_ERROR(Shop(m_server, "").read("SELECT FROM generate_series(1, 2)"), ErrorCode::Invalid, "no columns");
    }

    void whatIsTooDeepOrTooLargeIsRefused()
    {
        const Shop shop(m_server, "", {}, {.queryTime = std::chrono::minutes(1)});
        for (const QString& sql :
             {"SELECT 1" + QString("+1").repeated(100'000), "SELECT 1" + QString("+1").repeated(4'900),
              "SELECT 1, 2" + QString(" UNION SELECT 1, 2").repeated(30'000)})
            VERIFY_ERROR(shop.read(sql), ErrorCode::LimitExceeded, "nested too deeply");
        VERIFY_ERROR(shop.read("SELECT 1" + QString("+1").repeated(1'500'000)), ErrorCode::LimitExceeded, "500,000");
        QCOMPARE(shop.rows("SELECT 1 WHERE 1 IN (1" + QString(", -1::int").repeated(6'000) + ')'), json("[[1]]"));
        VERIFY_ERROR(shop.read("SELECT a, a, a, a FROM repeat('x', 40000000) a"), ErrorCode::LimitExceeded, "128 MiB");
        QVERIFY(must(shop.read("SELECT repeat('x', 9000000) FROM generate_series(1, 2)")).cut);
    }
};

BELAY_TEST(ReadTest)
#include "read_test.moc"
