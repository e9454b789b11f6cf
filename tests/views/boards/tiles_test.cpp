#include "tests/support/serving/served_rig.h"
#include "tests/support/stage/stage.h"
#include "tests/views/boards/board_driver.h"
#include "views/dashboards/chart_series.h"
#include "views/dashboards/tile_grid.h"

#include <QChartView>
#include <QHeaderView>
#include <QLineSeries>
#include <QTableView>
#include <QTextDocumentFragment>
#include <QToolTip>

using namespace belay;
using namespace belay::test;

class TilesTest : public QObject
{
    Q_OBJECT

    static Json chart(const char* title, const char* kind, const QString& sql, const QStringList& y = {"y"})
    {
        return {{"type", "chart"}, {"kind", kind}, {"title", title}, {"query", {{"sql", sql}}}, {"x", "x"}, {"y", y}};
    }

    static Json plain(const char* type, const char* title, const QString& sql)
    {
        return {{"type", type}, {"title", title}, {"query", {{"sql", sql}}}};
    }

    static QString counting(int count, const char* columns)
    {
        return QString("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %1) SELECT ")
                   .arg(count)
            + columns + " FROM n";
    }

    static Dashboard publish(Connection& connection, const std::vector<Json>& widgets)
    {
        return must(sendTo(connection, SaveDashboard{.spec = {{"title", "Shop"}, {"widgets", widgets}}}));
    }

    static std::vector<Json> awkwardWidgets()
    {
        const QString labels =
            "SELECT column1 AS x, column2 AS y FROM (VALUES ('東京都江東区有明三丁目の第二倉庫', 1200), "
            "('The northern regional distribution centre by the old harbour', 860), "
            "('<b>bold</b> & <img src=x>', -340), (NULL, 90), ('Short', NULL))";
        Json split =
            chart("Twelve series", "line",
                  counting(240, "i / 12 AS x, 'Warehouse number ' || (i % 12) AS s, i % 12 * 40 + i * 7919 % 53 AS y"));
        split["series"] = "s";
        Json cost = plain("stat", "Negative", "SELECT -1234567.891");
        cost["unit"] = "EUR";
        return {cost,
                plain("stat", "Null", "SELECT NULL"),
                plain("stat", "倉庫の在庫の合計を示すとても長い題名です", "SELECT 9223372036854775807"),
                plain("stat", "Text", "SELECT name FROM items"),
                plain("stat", "Failing stat", "SELECT json('broken')"),
                chart("No rows", "bar", "SELECT 1 AS x, 1 AS y WHERE 0"),
                chart("One bar", "bar", "SELECT 'only' AS x, 7 AS y"),
                chart("One point", "line", "SELECT '2024-05-01' AS x, 0.25 AS y"),
                chart("One slice", "pie", "SELECT 'all' AS x, 7 AS y"),
                chart("Long labels", "bar", labels),
                chart("Long pie", "pie", labels),
                chart("Negatives", "bar",
                      counting(9, "2015 + i AS x, (i - 4) * 9000 AS y, nullif(5 - i, 2) * 4000 AS z"), {"y", "z"}),
                chart("Gaps", "line",
                      counting(20,
                               "date('2024-02-20', i || ' days') AS x, CASE WHEN i NOT IN (6, 7, 9) THEN i * i % 17 - "
                               "5 END AS y")),
                chart("10,000 points", "line",
                      counting(10'000,
                               "datetime('2023-01-01', i || ' hours') AS x, CASE i WHEN 4321 THEN 999 ELSE abs(i % "
                               "3000 - 1500) / 4 + i * 7919 % 101 END AS y")),
                chart("10,000 bars", "bar", counting(10'000, "'Item ' || i AS x, nullif(i % 2, 0) * (i % 700) AS y")),
                chart("Too many rows", "pie", counting(10'001, "i AS x, i AS y")),
                chart("Many slices", "pie", counting(10'000, "'Item ' || i AS x, 100000 / i / i AS y")),
                chart("Many names", "bar", counting(24, "'Country ' || i AS x, i * 37 % 50 AS y")),
                chart("Hours", "line",
                      counting(30, "datetime('2024-05-01 09:00', i || ' hours') AS x, 1000 + i * 13 % 7 * 0.1 AS y")),
                split,
                chart("Only NULLs", "line", counting(3, "i AS x, NULL AS y")),
                plain("table", "Failing", "SELECT json('broken')"),
                plain("table", "Awkward cells", labels),
                plain("table", "Long table",
                      counting(10'000, "i AS id, 'Item ' || i AS name, i / 7.0 AS share, x'00ff' AS bytes"))};
    }

private slots:
    void cleanup() { chooseTheme(Theme::Light); }

    void awkwardDataIsDrawnInBothThemes()
    {
        const auto stage = Stage::shop();
        publish(stage->connection(), awkwardWidgets());
        BoardDriver window(stage->connection());
        window.window().resize(1800, 900);
        window.openNewest();
        auto& grid = window.find<TileGrid>("tiles");
        QVERIFY(waitUntil([&] {
            return std::ranges::none_of(
                grid.tiles(), [](Tile* tile) { return tile->findChild<QLabel*>("widgetAge")->text().isEmpty(); });
        }));
        QCOMPARE(window.textIn("Negative", "statValue"), "-1,234,567.89");
        QCOMPARE(window.textIn("Null", "widgetMessage"), "No value");
        QCOMPARE(window.textIn("Text", "widgetNote"), "first of several rows");
        QCOMPARE(window.textIn("No rows", "widgetMessage"), "No rows");
        QCOMPARE(window.textIn("Only NULLs", "widgetMessage"), "No numbers in y");
        VERIFY_CONTAINS(window.textIn("Failing", "widgetMessage"), "malformed JSON");
        VERIFY_CONTAINS(window.textIn("Too many rows", "widgetMessage"), "more than 10,000 rows");
        QVERIFY(!window.tile("Too many rows").findChild<QAction*>("exportRows")->isEnabled());
        QCOMPARE(window.chartIn("Gaps").chart()->series().size(), 3);
        const QList<QPointF> thinned =
            dynamic_cast<QLineSeries&>(*window.chartIn("10,000 points").chart()->series().front()).points();
        QVERIFY(thinned.size() < qsizetype{2} * grid.width());
        QCOMPARE(std::ranges::max(thinned, {}, &QPointF::y).y(), 999);

        for (const Theme theme : {Theme::Light, Theme::Dark}) {
            chooseTheme(theme);
            QWidget* view = window.chartIn("One bar").viewport();
            QVERIFY(waitUntil([&] {
                return view->grab().toImage().pixelColor(view->rect().center() * view->devicePixelRatio())
                    == seriesColor(0);
            }));
            QCOMPARE(view->grab().toImage().pixelColor(1, 1), colorOf(Tone::Surface));
            if (const QString folder = qEnvironmentVariable("BELAY_TEST_SCREENSHOTS"); !folder.isEmpty())
                writeFile(folder + (theme == Theme::Dark ? "/awkward-dark.png" : "/awkward-light.png"), grid.picture());
        }
    }

    void aChartHasTooltipsATableAQueryAndExports()
    {
        const auto stage = Stage::shop();
        const QString sql = "SELECT iif(id = 2, '=<b>2</b>', id) AS x, id * 7 % 4 AS y FROM items WHERE id < 4";
        const Dashboard dashboard = publish(stage->connection(), {chart("Stock", "bar", sql)});
        BoardDriver window(stage->connection());
        window.openNewest();
        QWidget* view = window.chartIn("Stock").viewport();
        // The chart may not have its final size yet.
        QVERIFY2(waitUntil([view] {
                     QMouseEvent move(QEvent::MouseMove, view->rect().center(),
                                      view->mapToGlobal(view->rect().center()), Qt::NoButton, {}, {});
                     QApplication::sendEvent(view, &move);
                     return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().simplified()
                         == "=<b>2</b> ■ y 2";
                 }),
                 qPrintable(QToolTip::text()));
        QToolTip::hideText();

        window.pick(window.tile("Stock"), "widgetOptions", "showAsTable");
        QCOMPARE(window.rows("widgetRows"), QStringList({"1 | 3", "=<b>2</b> | 2", "3 | 1"}));
        QHeaderView* header = window.find<QTableView>("widgetRows").horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionPosition(1) + space::xl, space::s});
        QCOMPARE(window.rows("widgetRows").front(), "3 | 1");

        window.pick(window.tile("Stock"), "widgetOptions", "exportRows");
        window.saveTo(stage->folder() + "/rows.csv");
        QVERIFY(!(QFile::permissions(stage->folder() + "/rows.csv") & (QFile::ReadGroup | QFile::ReadOther)));
        QCOMPARE(readFile(stage->folder() + "/rows.csv"),
                 "\xEF\xBB\xBF\"x\",\"y\"\r\n3,1\r\n\"'=<b>2</b>\",2\r\n1,3\r\n");
        window.pick(window.window(), "boardOptions", "exportSpec");
        window.saveTo(stage->folder() + "/spec.json");
        QCOMPARE(readFile(stage->folder() + "/spec.json"), specText(dashboard).toUtf8());
        window.pick(window.window(), "boardOptions", "exportPicture");
        window.saveTo(stage->folder() + "/board.png");
        QCOMPARE(QImage(stage->folder() + "/board.png").width(), 2 * window.find("tiles").width());
        window.pick(window.tile("Stock"), "widgetOptions", "showQuery");
        VERIFY_SHOWS(window, "widgetQuery", sql);
    }

    void itReadsOnDemandAndOnAnIntervalButNotWhileHidden()
    {
        const auto stage = Stage::shop();
        publish(stage->connection(), {plain("stat", "Stock", "SELECT sum(stock) FROM items")});
        BoardDriver window(stage->connection());
        window.openNewest();
        VERIFY_SHOWS(window, "statValue", "200");
        const auto* value = &window.find<QLabel>("statValue");
        QTimer* interval = window.tile("Stock").findChild<QTimer*>("period");
        const auto elapse = [interval] { QMetaObject::invokeMethod(interval, "timeout", Qt::DirectConnection); };
        stage->database().run("UPDATE items SET stock = 11");
        window.key(Qt::SHIFT | Qt::Key_F5);
        VERIFY_SHOWS(window, "statValue", "220");
        stage->database().run("UPDATE items SET stock = 12");
        QVERIFY(interval->isActive());
        elapse();
        VERIFY_SHOWS(window, "statValue", "240");

        window.press("goToSessions");
        stage->database().run("UPDATE items SET stock = 13");
        elapse();
        stage->restock(1);
        QCOMPARE(value->text(), "240");
        window.press("goToDashboards");
        VERIFY_SHOWS(window, "statValue", "260");
    }

    void theEditorMarksAFaultKeepsTheTextAndNoticesAnotherWriter()
    {
        const auto stage = Stage::shop();
        const Dashboard first =
            publish(stage->connection(), {chart("Stock", "bar", "SELECT name AS x, stock AS y FROM items")});
        BoardDriver window(stage->connection());
        window.openNewest();
        window.pick(window.window(), "boardOptions", "editDashboard");
        const QString wrong = window.text("specText").replace("[\"y\"]", "[\"why\"]");
        window.fill("specText", wrong);
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "widgets[0].y[0]: There is no column \"why\"");
        auto& editor = window.find<QPlainTextEdit>("specText");
        QCOMPARE(editor.toPlainText(), wrong);
        QCOMPARE(editor.extraSelections().last().cursor.selectedText(), "\"why\"]");
        window.photograph("spec-editor");

        Json other = json(qUtf8Printable(specText(first)));
        other["title"] = "Theirs";
        VERIFY_OK(sendTo(stage->connection(), SaveDashboard{first.id, other}));
        window.fill("specText", specText(first).replace("Shop", "Mine"));
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "olive has changed this dashboard");
        window.press("confirm");
        VERIFY_SHOWS(window, "boardTitle", "Mine");
        QVERIFY(waitUntil([&] { return !window.shown("specDialog"); }));

        window.pick(window.window(), "boardOptions", "editDashboard");
        window.choose("specRevision", "2");
        VERIFY_SHOWS(window, "specText", "Theirs");
        window.press("confirm");
        VERIFY_SHOWS(window, "boardTitle", "Theirs");
        QVERIFY(waitUntil([&] { return !window.shown("specDialog"); }));
        window.pick(window.window(), "boardOptions", "deleteDashboard");
        window.press("confirm");
        VERIFY_SHOWS(window, "dashboardListEmpty", "No dashboards yet");
        window.photograph("no-dashboards");
        window.press("newDashboard");
        window.press("confirm");
        QCOMPARE(window.barsIn("An example to replace"), json("[[3, 5]]"));
    }

    void aViewerKeepsTheRowsThroughAnOutage()
    {
        ServedRig rig;
        rig.serve();
        publish(rig.connection(), {plain("stat", "Stock", "SELECT sum(quantity) FROM stock")});
        const auto connection = connectTo(rig.link(rig.addToken("vera", Role::Viewer)));
        BoardDriver window(*connection);
        window.openNewest();
        VERIFY_SHOWS(window, "statValue", "120");
        QVERIFY(!window.window().findChild<QAction*>("editDashboard")->isEnabled());
        rig.stopServing();
        QVERIFY(reaches(*connection, ConnectionState::Reconnecting));
        window.key(Qt::SHIFT | Qt::Key_F5);
        QVERIFY(!queryOf(*connection, ListDashboards{}));
        QCOMPARE(window.text("statValue"), "120");
        rig.shop().run("UPDATE stock SET quantity = 1");
        rig.serve();
        VERIFY_SHOWS(window, "statValue", "3");
    }
};

BELAY_TEST(TilesTest)
#include "tiles_test.moc"
