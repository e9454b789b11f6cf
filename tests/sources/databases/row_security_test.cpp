#include "app/tools/catalog/browsing.h"
#include "app/tools/catalog/dashboards.h"
#include "app/tools/catalog/serving.h"
#include "app/tools/catalog/tools.h"
#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

/// No way of reading gives a part of a table for the whole.
class RowSecurityTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

    [[nodiscard]] Catalog catalogFor(const QString& tenant) const
    {
        SourceConfig config{.name = "shop", .url = m_server.url("belay"), .edits = true};
        if (!tenant.isEmpty())
            config.settings["app.tenant"] = tenant;
        return must(Catalog::open({config}, {}, patientLimits));
    }

    static Json use(const Catalog& catalog, const char* tool, const char* arguments)
    {
        return must(parseJson(must(runReadTool(catalog, tool, json(arguments))).text.toUtf8()));
    }

private slots:
    void initTestCase()
    {
        m_server.reset(
            "CREATE TABLE plans (id int PRIMARY KEY); INSERT INTO plans VALUES (1);"
            "CREATE TABLE orders (id int PRIMARY KEY, tenant text, plan int REFERENCES plans);"
            "INSERT INTO orders VALUES (1, '7', 1), (2, '8', 1); ALTER TABLE orders ENABLE ROW LEVEL SECURITY;"
            "CREATE POLICY own ON orders USING (tenant = current_setting('app.tenant', true))");
    }

    void aModelIsTold()
    {
        const Catalog catalog = catalogFor("7");
        for (const Json& result : {use(catalog, "run_sql", R"({"sql": "SELECT id FROM orders"})"),
                                   use(catalog, "query_objects", R"({"type": "orders"})"),
                                   use(catalog, "get_object", R"({"type": "plans", "key": 1})")["referred_by"][0]}) {
            QCOMPARE(result["row_count"], Json(1));
            VERIFY_CONTAINS(stringIn(member(result, "note")), "Row-level security may have left out rows of orders.");
        }
        VERIFY_ERROR(runReadTool(catalog, "get_object", json(R"({"type": "orders", "key": 2})")), ErrorCode::NotFound,
                     "Row-level security");
        QVERIFY(!use(catalog, "query_objects", R"({"type": "plans"})").contains("note"));
    }

    void nothingTellsOfTheOtherRows()
    {
        const Catalog catalog = catalogFor("7");
        QCOMPARE(
            use(catalog, "describe_ontology", "{}")["sources"][0]["types"]["orders"]["rows_under_row_level_security"],
            Json(1));
        const QString plan = toText(use(catalog, "run_sql", R"({"sql": "SELECT id FROM orders", "explain": true})"));
        QVERIFY(plan.contains("orders") && !plan.contains("rows="));
        VERIFY_CONTAINS(
            stringIn(use(catalog, "query_objects", R"({"type": "orders", "where": {"tenant": "9"}})")["note"]),
            "these values: '7'. Row-level");
    }

    void soAreThePagesTheDashboardsAndAnotherBelay()
    {
        const Catalog catalog = catalogFor({});
        const ObjectPage page = must(browse(catalog, BrowseObjects{.type = "orders"}));
        QVERIFY(page.rows.empty());
        QCOMPARE(page.filtered, QStringList{"orders"});
        QCOMPARE(must(readWidget(catalog, {.query = {{"sql", "SELECT count(*) FROM orders"}}})).filtered,
                 QStringList{"orders"});
        QCOMPARE(must(serve(catalog, QuerySource{.query = {{"type", "orders"}}}))["filtered"], json(R"(["orders"])"));
    }

    void aChangeReachesOnlyWhatTheSettingsShow()
    {
        const Json edit = {{"sql", "DELETE FROM orders"}};
        VERIFY_ERROR(catalogFor({}).propose("edit_rows", edit), ErrorCode::Invalid, "ow-level security");
        QCOMPARE(outline(must(catalogFor("8").propose("edit_rows", edit)).preview.changes),
                 "delete orders 2: id 2, tenant 8, plan 1");
    }
};

BELAY_TEST(RowSecurityTest)
#include "row_security_test.moc"
