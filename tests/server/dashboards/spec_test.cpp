#include "app/tools/catalog/dashboards.h"
#include "models/items/fault_place.h"
#include "tests/tools/catalog/sample_data.h"

using namespace belay;
using namespace belay::test;

class SpecTest : public QObject
{
    Q_OBJECT

    SampleData m_data;
    Catalog m_catalog = must(Catalog::open({m_data.config({"products.cost"})}, {}, {}));

    static Json validSpec()
    {
        return json(R"({"title": "Shop", "widgets": [
            {"type": "stat", "title": "Products", "query": {"sql": "SELECT count(1) FROM products"}},
            {"type": "chart", "kind": "bar", "title": "Prices", "query": {"type": "products"},
             "x": "name", "y": ["price", "in stock"]}]})");
    }

private slots:
    void aFaultIsNamedByItsPathAndFoundInTheText_data()
    {
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("explanation");
        QTest::addColumn<QString>("marked");
        const auto row = [](const char* pointer, const Json& value, const char* path, const char* explanation,
                            const char* marked) {
            QTest::newRow(qPrintable(pointer + toText(value).left(40)))
                << QString(pointer) << toText(value) << QString(path) << QString(explanation) << QString(marked);
        };
        row("/style", "red", "style", "Choose from", "\"style\"");
        row("/title", " ", "title", "not empty", "\"title\": \" ");
        row("/title", QString(201, u'字'), "title", "the limit is 200", "\"title\": \"字");
        row("/widgets", Json::array(), "widgets", "at least one", "\"widgets\"");
        row("/widgets", std::vector<Json>(25, validSpec()["widgets"][0]), "widgets", "the limit is 24", "\"widgets\"");
        row("/widgets/1", 7, "widgets[1]", "an object", "7");
        row("/widgets/1/html", "<b>", "widgets[1].html", "There is no key", "\"html\"");
        row("/widgets/1/type", "iframe", "widgets[1].type", "stat, table, chart", "\"type\": \"iframe");
        row("/widgets/1/kind", nullptr, "widgets[1].kind", "bar, line, pie", "\"kind\"");
        row("/widgets/1/kind", "pie", "widgets[1].y", "one column", "\"y\"");
        row("/widgets/1/series", "category", "widgets[1].y", "one column", "\"y\"");
        row("/widgets/1/x", "nme", "widgets[1].x", "Did you mean \"name\"?", "\"x\"");
        row("/widgets/1/y/1", "cost", "widgets[1].y[1]", "no column \"cost\"", "\"cost\"");
        row("/widgets/1/y", std::vector<Json>(13, "price"), "widgets[1].y", "the limit is 12", "\"y\"");
        row("/widgets/1/query/type", "product_", "widgets[1].query", "Did you mean \"products\"?", "\"query\"");
        row("/widgets/1/query", {{"sql", "SELECT name, name FROM products"}}, "widgets[1].x", "several columns",
            "\"x\"");
        row("/widgets/1/source", "other", "widgets[1].query", "other", "\"query\"");
        row("/widgets/0/x", "name", "widgets[0].x", "Only a chart", "\"x\"");
        row("/widgets/0/query", 12, "widgets[0].query", "run_sql", "\"query\": 12");
        row("/widgets/0/query/rows", {1, 2}, "widgets[0].query.rows", "There is no key", "\"rows\"");
        row("/widgets/0/query/sql", "DELETE FROM products", "widgets[0].query", "", "\"query\"");
        row("/widgets/0/query/sql", "SELECT sum(cost) FROM products", "widgets[0].query", "hidden column", "\"query\"");
        row("/widgets/0/query/sql", "SELECT 1" + QString(300'000, ' '), "spec", "the limit is 262144", "{");
    }

    void aFaultIsNamedByItsPathAndFoundInTheText()
    {
        QFETCH(QString, pointer);
        QFETCH(QString, value);
        QFETCH(QString, path);
        QFETCH(QString, explanation);
        QFETCH(QString, marked);
        Json spec = validSpec();
        spec[Json::json_pointer(pointer.toStdString())] = json(qUtf8Printable(value));
        const Result<DashboardSpec> checked = checkDashboard(m_catalog, spec);
        QVERIFY(!checked);
        const QString message = checked.error().message;
        QCOMPARE(message.section(": ", 0, 0), path);
        VERIFY_CONTAINS(message, explanation);
        const QString text = toText(spec, 2);
        QCOMPARE(text.mid(placeOfFault(text, message).value_or(0), marked.size()), marked);
        QCOMPARE(m_data.database.value("SELECT count(1) FROM products"), Json(4));
    }

    void aSlipOfSyntaxIsFoundAfterWideCharacters()
    {
        const QString text = "{\n  \"title\": \"倉庫の在庫\" ; 1\n}";
        QCOMPARE(placeOfFault(text, parseJson(text.toUtf8()).error().message), text.indexOf(';'));
    }

    void whatModelsAlsoSendIsAcceptedAndItsTextReadsBack()
    {
        Json spec = validSpec();
        spec["widgets"][0].update(json(R"({"kind": null, "x": "", "y": [], "source": "shop", "unit": "kinds"})"));
        spec["widgets"][1].update(json(R"({"x": "NAME", "y": "Price", "series": "category"})"));
        const DashboardSpec checked =
            must(checkDashboard(m_catalog, must(readPublishArguments({{"spec", toText(spec)}})).spec));
        QCOMPARE(checked.widgets[1].x, "name");
        QCOMPARE(checked.widgets[1].y, QStringList{"price"});
        const QString text = specText({.title = checked.title, .widgets = checked.widgets});
        QVERIFY(must(checkDashboard(m_catalog, json(qUtf8Printable(text)))).widgets == checked.widgets);
    }

    void aQueryIsCheckedWithoutRunningAndCutAtTenThousandRows()
    {
        const QString endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT %1 FROM n";
        Json spec = validSpec();
        spec["widgets"][0]["query"]["sql"] = endless.arg("max(i)");
        VERIFY_OK(checkDashboard(m_catalog, spec));

        const WidgetData found = must(readWidget(m_catalog, {.query = {{"sql", endless.arg("i")}}}));
        QCOMPARE(found.rows.size(), 10'000U);
        QVERIFY(found.cut);
        QCOMPARE(must(readWidget(m_catalog, {.query = {{"type", "Order \"Lines\""}}})).rows.size(), 1'200U);
    }
};

BELAY_TEST(SpecTest)
#include "spec_test.moc"
