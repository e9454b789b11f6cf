#include "app/tools/catalog/dashboards.h"
#include "models/base/cell.h"
#include "models/presentation/figures.h"
#include "tests/sources/databases/backend.h"

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto salesTables = R"(
    CREATE TABLE sales (id INT PRIMARY KEY, day TIMESTAMP, shop INT, town TEXT, total INT);
    INSERT INTO sales VALUES (1, '2026-05-31 09:00:00', 1, 'Oslo', 1), (2, '2026-06-30 23:00:00', 1, 'Oslo', 10),
        (3, '2026-07-01 00:00:00', 2, 'Bern', 100), (4, '2026-07-31 18:00:00', 1, 'Oslo', 1000);)";

constexpr auto salesSpec = R"json({"title": "Sales",
    "filters": [{"name": "period", "type": "date_range", "default": "2026-07"}, {"name": "since", "type": "date"},
                {"name": "shop", "type": "choice", "options": {"sql": "SELECT DISTINCT shop, town FROM sales"}},
                {"name": "least", "type": "number"}, {"name": "town", "type": "text"}],
    "widgets": [
     {"type": "stat", "title": "Sum", "compare": true, "query": {"sql": "SELECT sum(total) FROM sales WHERE (:period_from IS NULL OR day >= :period_from) AND (:period_after IS NULL OR day < :period_after) AND (:since IS NULL OR day >= :since) AND (:shop IS NULL OR shop + 0 = :shop) AND (:least IS NULL OR total >= :least) AND (:town IS NULL OR town = :town)"}},
     {"type": "table", "title": "Rows", "query": {"type": "sales", "where": [
        {"field": "day", "op": "<=", "value": ":period_to"}, {"field": "shop", "op": "=", "value": ":shop"}]}}]})json";

Result<WidgetData> readSales(const Backend& shop, std::size_t widget, const char* given)
{
    const Catalog catalog = must(Catalog::open({shop.config}, {}, patientLimits));
    const DashboardSpec spec = must(checkDashboard(catalog, json(salesSpec)));
    return readWidget(catalog, spec.widgets.at(widget), spec.filters, json(given));
}

void addFilterRows()
{
    QTest::addColumn<QString>("given");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* given, const char* expected) { QTest::newRow(given) << given << expected; };
    row("{}", "1100 after 10");
    row(R"({"period": ""})", "1111 after NULL");
    row(R"({"period": "2026-06..2026-07"})", "1110 after 1");
    row(R"({"period": "2026-07-01"})", "100 after 10");
    row(R"({"period": "..2026-06-30"})", "11 after NULL");
    row(R"({"period": "", "since": "2026-06-30"})", "1110 after NULL");
    row(R"({"shop": "1"})", "1000 after 10");
    row(R"({"least": "100.5"})", "1000 after NULL");
    row(R"({"town": "Bern"})", "100 after NULL");
    row(R"({"town": "x' OR 'a' = 'a"})", "NULL after NULL");
}

} // namespace

class FiltersTest : public QObject
{
    Q_OBJECT

    PostgresServer m_server;

private slots:
    void initTestCase_data() { addBackendRows(); }

    void eachIsABoundValue_data() { addFilterRows(); }

    void eachIsABoundValue()
    {
        QFETCH(QString, given);
        const WidgetData sum = must(readSales(Backend(m_server, salesTables), 0, qPrintable(given)));
        QTEST(cellText(sum.rows.at(0).at(0)) + " after " + cellText(sum.previous), "expected");
    }

    void aQueryOfObjectsDropsTheConditionsThatAreNotSet()
    {
        const Backend shop(m_server, salesTables);
        const WidgetData all = must(readSales(shop, 1, "{}"));
        QCOMPARE(all.rows.size(), 4U);
        QCOMPARE(all.objectType + ' ' + all.objectKey.join(','), "sales id");
        QCOMPARE(must(readSales(shop, 1, "{\"shop\": \"1\", \"period\": \"2026-06\"}")).rows.size(), 2U);
    }

    void aValueThatDoesNotFitIsNamed()
    {
        const Backend shop(m_server, salesTables);
        VERIFY_ERROR(readSales(shop, 0, "{\"shop\": \"3\"}"), ErrorCode::Invalid, "no option of shop");
        VERIFY_ERROR(readSales(shop, 0, "{\"perod\": \"\"}"), ErrorCode::Invalid, "Did you mean \"period\"");
        VERIFY_ERROR(readSales(shop, 0, "{\"period\": \"2026-02-30\"}"), ErrorCode::Invalid, "takes days");
        VERIFY_ERROR(readSales(shop, 0, "{\"least\": \"1,5\"}"), ErrorCode::Invalid, "takes a number");
    }

    void aDashboardKeepsItsSourceBesideASecond()
    {
        const Backend shop(m_server, salesTables);
        Backend twin(m_server, salesTables, {}, patientLimits, false);
        twin.config.name = "twin";
        twin.run("DELETE FROM sales; CREATE TABLE other (a INT); INSERT INTO other VALUES (7)");
        const DashboardSpec spec =
            must(checkDashboard(must(Catalog::open({shop.config}, {}, patientLimits)), json(salesSpec)));
        const Catalog both = must(Catalog::open({twin.config, shop.config}, {}, patientLimits));
        QCOMPARE(must(readWidget(both, spec.widgets[1], spec.filters)).rows.size(), 4U);
        // As they were stored before.
        QCOMPARE(must(readWidget(both, {.query = {{"type", "other"}}})).rows.size(), 1U);
        VERIFY_ERROR(readWidget(both, {.query = {{"type", "sales"}}}), ErrorCode::Invalid, "names no source");
    }

    void figuresAndPeriodsAreWorded()
    {
        QCOMPARE(headlineText("4.2006673312979002"), "4.2");
        QCOMPARE(headlineText("-1204.5", "currency:EUR"), "-€1,204.50");
        QCOMPARE(headlineText(-0.001, "currency:CHF"), "CHF 0.00");
        QCOMPARE(columnText(0.125, "percent"), "12.5%");
        QCOMPARE(columnText(1204.6, "integer"), "1,205");
        QCOMPARE(comparisonText(90, "120.0", "decimal:1"), "▼ 25.0% from 120.0");
        const FilterSpec range{"p", FilterType::DateRange};
        QCOMPARE(filterInWords(range, "Last month", {2028, 3, 31}), "2028-02-01 to 2028-02-29");
        QCOMPARE(filterInWords(range, "last 7 days", {2028, 1, 3}), "2027-12-28 to 2028-01-03");
    }
};

BELAY_TEST(FiltersTest)
#include "filters_test.moc"
