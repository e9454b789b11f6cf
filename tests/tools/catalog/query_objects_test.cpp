#include "tests/tools/catalog/sample_data.h"

using namespace belay;
using namespace belay::test;

class QueryObjectsTest : public QObject
{
    Q_OBJECT

    SampleData m_data;
    Catalog m_catalog = must(Catalog::open({m_data.config({"products.cost"})}, {}, {}));

    [[nodiscard]] Result<ToolOutput> query(const QString& arguments) const
    {
        return runReadTool(m_catalog, "query_objects", must(parseJson(arguments.toUtf8())));
    }

    [[nodiscard]] Json table(const QString& arguments) const
    {
        return must(parseJson(must(query(arguments)).text.toUtf8()));
    }

    static void addColumns()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("expected");
    }

    static void row(const char* given, const char* expected)
    {
        QTest::newRow(given) << QString(given) << QString(expected);
    }

private slots:
    void conditions_data()
    {
        addColumns();
        row(R"([{"field": "price", "op": "=", "value": 2.5}])", "Tea");
        row(R"([{"field": "price", "op": "ne", "value": 2.5}])", "Coffee,100% Cocoa");
        row(R"([{"field": "price", "op": "lt", "value": "4"}])", "Tea");
        row(R"([{"field": "price", "op": "lte", "value": 4}, {"field": "id", "op": ">", "value": 1}])", "Coffee");
        row(R"([{"field": "PRICE", "operator": "GTE", "value": 4}])", "Coffee,100% Cocoa");
        row(R"([{"field": "in stock", "op": "<", "value": {"field": "reorder_level"}}])", "Coffee,100% Cocoa");
        row(R"([{"field": "id", "op": "=", "value": 9223372036854775807}])", "O'Hara_s");
        row(R"([{"field": "id", "op": "=", "value": 9223372036854775806}])", "");
        row(R"([{"field": "id", "op": "=", "value": true}])", "Tea");
        row(R"([{"field": "category", "op": "in", "value": [2, null]}])", "100% Cocoa,O'Hara_s");
        row(R"([{"field": "category", "op": "not in", "value": [2, null]}])", "Tea,Coffee");
        row(R"([{"field": "category", "op": "in", "value": []}])", "");
        row(R"([{"field": "category", "op": "not_in", "value": []}])", "Tea,Coffee,100% Cocoa,O'Hara_s");
        row(R"([{"field": "price", "op": "is_null"}])", "O'Hara_s");
        row(R"([{"field": "price", "op": "=", "value": null}])", "O'Hara_s");
        row(R"([{"field": "price", "op": "not_null", "value": null}])", "Tea,Coffee,100% Cocoa");
        row(R"([{"field": "name", "op": "like", "value": "c_ff%"}])", "Coffee");
        row(R"([{"field": "name", "op": "contains", "value": "%"}])", "100% Cocoa");
        row(R"([{"field": "name", "op": "contains", "value": "_"}])", "O'Hara_s");
        row(R"([{"field": "name", "op": "contains", "value": "!t"}])", "");
        row("[{\"field\": \"name\", \"op\": \"=\", \"value\": \"' OR ''='\"}]", "");
        row(R"({"field": "name", "value": "Tea"})", "Tea");
        row(R"({"category": 1, "id": [2, 3]})", "Coffee");
        row("\"[{\\\"field\\\": \\\"id\\\", \\\"op\\\": \\\"eq\\\", \\\"value\\\": 2}]\"", "Coffee");
    }

    void conditions()
    {
        QFETCH(QString, given);
        QFETCH(QString, expected);
        const Json found = table(R"({"type": "products", "fields": ["name"], "where": )" + given + '}');
        QStringList names;
        for (const Json& cells : found.at("rows"))
            names << stringIn(cells.at(0));
        QCOMPARE(names.join(','), expected);
    }

    void caseIsIgnoredBeyondAscii()
    {
        for (const char* text : {"ærter", "ÆRTER"}) {
            const Json where = Json::array({{{"field", "name"}, {"op", "contains"}, {"value", text}}});
            QCOMPARE(table(toText({{"type", "categories"}, {"fields", "id"}, {"where", where}})).at("rows"),
                     json("[[2]]"));
        }
    }

    void everyFormOfAnOrderMeansTheSame()
    {
        for (const char* order :
             {R"("-in stock")", R"("in stock DESC")", R"("in stock desc, name")", R"(["in stock desc"])",
              R"({"in stock": "desc"})", R"({"field": "in stock", "desc": true})",
              R"([{"field": "in stock", "direction": "descending"}])"}) {
            const QString rest =
                R"(, "type": "Products", "fields": "name", "limit": "2", "where": null, "source": null})";
            QCOMPARE(table(R"({"order_by": )" + QString(order) + rest).at("rows"), json("[[\"Tea\"], [\"O'Hara_s\"]]"));
        }
    }

    void groupsAndAggregates()
    {
        QCOMPARE(
            table(
                R"j({"type": "products", "group_by": ["category"], "fields": ["category", "id"],)j"
                R"j("aggregates": [{"fn": "count", "as": "id"}, "sum(in stock)", {"function": "AVG", "field": "price"}],)j"
                R"j("where": [{"field": "category", "op": "not_null"}], "order_by": "id"})j"),
            json(R"({"columns": ["category", "id", "sum_in stock", "avg_price"], "cut": false, "row_count": 2,)"
                 R"("rows": [[2, 1, 0, 1500.0], [1, 2, 13, 3.25]]})"));
        QCOMPARE(
            table(R"j({"type": "products", "aggregates": ["count(*)", "count(price)", "count_distinct(category)"]})j")
                .at("rows"),
            json("[[4, 3, 2]]"));
    }

    void aComputedFieldMatchesANumberInEitherForm()
    {
        const auto names = [this](const QString& where) {
            return table(R"({"type": "shortfalls", "fields": ["name"], "order_by": "name", "where": )" + where + '}')
                .at("rows");
        };
        QCOMPARE(names(R"({"field": "missing", "op": ">", "value": "10"})"), json(R"([["100% Cocoa"]])"));
        QCOMPARE(names(R"({"field": "missing", "op": "=", "value": "2"})"), json(R"([["Coffee"]])"));
        QCOMPARE(names(R"({"field": "year", "op": "<", "value": 2024})"), json(R"([["Tea"]])"));
        QCOMPARE(names(R"({"field": "year", "op": "in", "value": [2023]})"), json(R"([["Tea"]])"));
    }

    void aResultIsCutOnlyPastAThousandRows()
    {
        const QString lines = "{\"type\": \"Order \\\"Lines\\\"\", ";
        const Json all = table(lines + R"("limit": 5000})");
        QCOMPARE(all.at("columns"), json(R"(["order", "product", "数量"])"));
        QCOMPARE(all.at("rows").size(), 1000U);
        QCOMPARE(all.at("cut"), Json(true));
        QCOMPARE(must(query(lines + R"("limit": null})")).summary, "1,000 rows, cut");
        QCOMPARE(must(query(lines + R"("where": {"field": "数量", "op": "<=", "value": 1000}})")).summary,
                 "1,000 rows");
    }

    void aListHoldsAtMostAThousandItems()
    {
        const auto withIds = [this](int count) {
            return query(R"({"type": "products", "where": {"id": [)" + QString("1,").repeated(count - 1) + "2]}}");
        };
        QCOMPARE(must(withIds(1000)).summary, "2 rows");
        VERIFY_ERROR(withIds(1001), ErrorCode::LimitExceeded, "1,000");
    }

    void aLongBlobIsSummarised()
    {
        QCOMPARE(table(R"({"type": "files", "where": {"digest": {"blob": "00FF"}}})").at("rows"),
                 json(R"([[{"blob": "00ff"}, {"blob_start": "00000000000000000000000000000000", "bytes": 5000}]])"));
    }

    void aHiddenColumnIsSimplyUnknown()
    {
        const QString everything = must(query(R"({"type": "products"})")).text;
        QVERIFY(everything.contains("Tea") && !everything.contains("cost") && !everything.contains("777"));
        for (const QString use :
             {R"("fields": ["%1"])", R"("where": {"%1": 1})", R"("group_by": "%1")", R"("order_by": "%1")",
              R"j("aggregates": "max(%1)")j", R"("where": {"id": {"field": "%1"}})"}) {
            const auto errorFor = [&](const char* field) {
                return query(R"({"type": "products", )" + use.arg(field) + '}').error().message;
            };
            QCOMPARE(errorFor("cost"), errorFor("zzzz").replace("zzzz", "cost"));
        }
    }

    void aRefusalShowsHowToMendTheCall_data()
    {
        addColumns();
        row(R"("type": "prodcts")", R"(Did you mean "products"?)");
        row(R"("type": null)", R"("type" is missing)");
        row(R"("filter": [])", R"(no argument "filter". Choose from: "type", "fields", "where")");
        row(R"("source": "shoe")", R"(Did you mean "shop"?)");
        row(R"("fields": ["prize"])", R"(no products field "prize". Did you mean "price"?)");
        row("\"fields\": [\"name\\\" FROM products --\"]", "no products field");
        row(R"("where": "price > 5")", R"("where" must be a list of)");
        row(R"("where": {"field": "id", "op": "between", "value": [1, 2]})", "one of =, !=, <");
        row(R"("where": {"field": "id", "op": "=", "valeu": 1})", R"(Did you mean "value")");
        row(R"("where": {"field": "id", "op": "="})", R"("value" is missing)");
        row(R"("where": {"field": "id", "op": "=", "value": [1]})", "a string, a number");
        row(R"("where": {"field": "id", "op": "in", "value": "1, 2"})", "a list of values for in");
        row(R"("where": {"field": "id", "op": "is_null", "value": false})", R"(take no "value")");
        row(R"("where": {"id": 9223372036854775808})", "fits 64 bits");
        row(R"("where": {"id": {"blob": "xy"}})", "HEX");
        row(R"("aggregates": [{"fn": "median", "field": "price"}])", "one of count, count_distinct, sum");
        row(R"("aggregates": [{"fn": "sum"}])", R"("field" is missing)");
        row(R"("aggregates": ["count", "count"])", "same name");
        row(R"("aggregates": "count", "fields": ["name"])", R"(Add it to "group_by")");
        row(R"("group_by": "category", "order_by": "price")", R"(Choose from: "category".)");
        row(R"("order_by": {"field": "id", "direction": "up"})", R"("asc" or "desc")");
        row(R"("where": {"field": "added", "op": ">=", "value": "2024"})", "2024-01-01");
        row(R"("limit": -1)", "from 1 up");
    }

    void aRefusalShowsHowToMendTheCall()
    {
        QFETCH(QString, given);
        QFETCH(QString, expected);
        const Result<ToolOutput> result = query(R"({"type": "products", )" + given + '}');
        QVERIFY(!result);
        VERIFY_CONTAINS(result.error().message, expected);
    }

    void northwindHasEighteenProductsToReorder()
    {
        const SampleData data("");
        if (!createNorthwind(data.path))
            QSKIP(northwindMissing);
        const Catalog catalog = must(Catalog::open({data.config()}, {}, {}));
        const Json arguments =
            json(R"({"type": "Products",)"
                 R"("where": [{"field": "UnitsInStock", "op": "<", "value": {"field": "ReorderLevel"}}]})");
        QCOMPARE(must(runReadTool(catalog, "query_objects", arguments)).summary, "18 rows");
        QCOMPARE(
            must(runReadTool(catalog, "query_objects", {{"type", "Orders"}, {"where", {{"OrderDate", "1997-03-31"}}}}))
                .summary,
            "2 rows");
    }
};

BELAY_TEST(QueryObjectsTest)
#include "query_objects_test.moc"
