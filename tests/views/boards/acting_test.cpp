#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"
#include "tests/views/boards/board_driver.h"

#include <QChartView>
#include <QStackedBarSeries>

using namespace belay;
using namespace belay::test;

namespace {

constexpr auto actingSpec = R"json({"title": "Stock",
    "filters": [{"name": "item", "type": "choice", "options": {"sql": "SELECT item FROM stock ORDER BY 1"}},
                {"name": "period", "type": "date_range", "default": "2026-07"}],
    "widgets": [
     {"type": "stat", "title": "Worth", "format": "currency:EUR", "compare": true, "width": 1,
      "query": {"sql": "SELECT sum(quantity) * 10.5, 1000 FROM stock WHERE :item IS NULL OR item = :item"}},
     {"type": "chart", "kind": "bar", "title": "By item", "x": "item", "y": ["quantity", "spare"], "stacked": true,
      "width": 3, "query": {"sql": "SELECT item, quantity, 20 AS spare FROM stock ORDER BY 1"}},
     {"type": "table", "title": "Items", "formats": {"quantity": "decimal:1"},
      "query": {"type": "stock", "fields": ["item", "quantity"], "where": [{"field": "item", "op": "=", "value": ":item"}]},
      "actions": [{"action": "take", "params": {"item": "item", "amount": "quantity"}}]}]})json";

} // namespace

/// Filters, and rows that lead somewhere.
class ActingTest : public QObject
{
    Q_OBJECT

    static void clickCell(BoardDriver& window, int column)
    {
        auto& table = *window.tile("Items").findChild<QAbstractItemView*>("widgetRows");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(0, column)).center());
    }

private slots:
    void aBarSetsAFilterAndARowProposesAChange()
    {
        Rig rig;
        rig.start();
        const Dashboard dashboard = must(rig.send(SaveDashboard{.spec = json(actingSpec)}));
        BoardDriver window(rig.connection());
        window.window().resize(1280, 800);
        window.openNewest();
        VERIFY_SHOWS(window, "statValue", "€1,260.00");
        QCOMPARE(window.text("statChange"), "▲ 26.0% from €1,000.00");
        QCOMPARE(window.text("filterCaption:period"), "Period: 2026-07-01 to 2026-07-31");
        QVERIFY(window.tile("By item").width() > 2 * window.tile("Worth").width());
        QVERIFY(waitUntil([&] { return window.rows("widgetRows").size() == 3; }));
        QChartView& chart = window.chartIn("By item");
        QVERIFY(qobject_cast<QStackedBarSeries*>(chart.chart()->series().at(0)));
        window.photograph("dashboard-filters");

        QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, chart.chart()->plotArea().center().toPoint());
        VERIFY_SHOWS(window, "statValue", "€1,050.00");
        QVERIFY(waitUntil([&] { return window.rows("widgetRows") == QStringList{"nuts | 100.0 | Take"}; }));
        QCOMPARE(rig.get(ReadWidget{.id = dashboard.id, .index = 2}).rows.size(), 3U);
        window.fill("filter:period", "soon");
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "filterProblem", "takes days");

        clickCell(window, 2);
        window.find("actionForm");
        window.press("confirm");
        QVERIFY(waitUntil([&] { return !rig.get(ListActions{}).items.empty(); }));
        QCOMPARE(rig.get(ListActions{}).items.front().params, Json({{"item", "nuts"}, {"amount", 100}}));
        QCOMPARE(rig.quantityOf("nuts"), 100);
    }

    void filtersAreResetInOneClick()
    {
        Rig rig;
        rig.start();
        must(rig.send(SaveDashboard{.spec = json(actingSpec)}));
        BoardDriver window(rig.connection());
        window.openNewest();
        VERIFY_SHOWS(window, "statValue", "€1,260.00");
        QVERIFY(window.shown("fullScreen") && !window.shown("resetFilters"));
        window.choose("filter:item", "nuts");
        VERIFY_SHOWS(window, "statValue", "€1,050.00");
        window.fill("filter:period", "2025");
        window.press("resetFilters");
        VERIFY_SHOWS(window, "statValue", "€1,260.00");
        QCOMPARE(window.text("filter:period"), "2026-07");
        QVERIFY(!window.shown("resetFilters"));
    }

    void aTileThatMovesAsFiltersComeKeepsItsOwnQuery()
    {
        const auto stat = [](const char* title, const char* sql) {
            return Json{{"type", "stat"}, {"title", title}, {"query", {{"sql", sql}}}};
        };
        Rig rig;
        rig.start();
        Json spec = {{"title", "Counts"}, {"widgets", Json::array({stat("Old", "SELECT 1")})}};
        const Dashboard first = must(rig.send(SaveDashboard{.spec = spec}));
        BoardDriver window(rig.connection());
        window.openNewest();
        VERIFY_SHOWS(window, "statValue", "1");

        spec["filters"] = Json::array({Json{{"name", "word"}, {"type", "text"}}});
        spec["widgets"] = Json::array({stat("New", "SELECT 2"), stat("Old", "SELECT 1")});
        must(rig.send(SaveDashboard{first.id, spec}));
        QVERIFY(waitUntil(
            [&] { return window.textIn("New", "statValue") == "2" && !window.textIn("Old", "statValue").isEmpty(); }));
        QCOMPARE(window.textIn("Old", "statValue"), "1");
    }

    void aRowOpensInDataAlsoFromFullScreen()
    {
        Rig rig;
        rig.start();
        must(rig.send(SaveDashboard{.spec = json(actingSpec)}));
        BoardDriver window(rig.connection());
        window.openNewest();
        window.choose("filter:item", "screws");
        QVERIFY(waitUntil([&] { return window.rows("widgetRows").size() == 1; }));
        window.key(Qt::Key_F11);
        const QPointer<QWidget> view = &window.find("fullScreenBoard");
        auto* table = view->findChildren<QAbstractItemView*>("widgetRows").back();
        QVERIFY(waitUntil([table] { return table->isVisible() && table->model()->rowCount() == 1; }));
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 0)).center());
        QVERIFY(waitUntil([&] { return !view && window.rows("objects").size() == 1; }));
        VERIFY_CONTAINS(window.rows("objects").front(), "screws");
    }

    void theTerminalSetsAFilterAndCheckFindsWhatBroke()
    {
        Rig rig;
        rig.start();
        const QString id = must(rig.send(SaveDashboard{.spec = json(actingSpec)})).id.text;
        rig.stop();
        const Exit shown = runBelay({"dashboards", "show", id, "--filter", "item=nuts", "-w", rig.folder()});
        VERIFY_CONTAINS(shown.out, "item: nuts");
        VERIFY_CONTAINS(shown.out, "€1,050.00");
        rig.configure({{"actions", nullptr}, {"models", nullptr}});
        VERIFY_CONTAINS(runBelay({"check", "-w", rig.folder()}).out, "Items: There is no action \"take\" any more.");
    }
};

BELAY_TEST(ActingTest)
#include "acting_test.moc"
