#include "models/items/chart_axis.h"
#include "models/items/chart_data.h"
#include "models/items/widget_rows_model.h"
#include "tests/support/testing.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>

#include <cmath>

using namespace belay;
using namespace belay::test;

/// From rows to the points, ticks and cells that are shown.
class DrawingTest : public QObject
{
    Q_OBJECT

    static WidgetData dataOf(const Json& rows)
    {
        return {QStringList{"x", "y", "s"}.mid(0, std::ssize(rows.at(0))), rows.get<std::vector<Json>>()};
    }

    static Result<ChartData> chartOf(ChartKind kind, const Json& rows)
    {
        return ChartData::of({.kind = kind, .x = "x", .y = {"y"}, .series = rows.at(0).size() > 2 ? "s" : ""},
                             dataOf(rows));
    }

    static QString valuesOf(const ChartData& chart, std::size_t series = 0)
    {
        QStringList texts;
        for (const std::optional<double>& value : chart.series.at(series).values)
            texts << chart.valueText(value);
        return texts.join("; ");
    }

    static QString ticksOf(const ChartAxis& axis)
    {
        QStringList texts;
        for (const ChartAxis::Tick& tick : axis.ticks)
            texts << tick.text;
        return texts.join("; ");
    }

private slots:
    void nullIsNotZeroAndWhatIsLeftOutIsSaid()
    {
        const ChartData bars =
            must(chartOf(ChartKind::Bar, json(R"([["a", -2], ["a", null], [null, "1500.50"], ["d", "many"]])")));
        QCOMPARE(bars.labels, QStringList({"a", "a", "NULL", "d"}));
        QCOMPARE(valuesOf(bars), "-2; no value; 1,500.5; no value");
        QCOMPARE(bars.notes, QStringList{"Left out, as not numbers: 1 value"});
        VERIFY_ERROR(chartOf(ChartKind::Bar, json(R"([["a", {"real": "Inf"}]])")), ErrorCode::NotFound,
                     "No numbers in y");
        VERIFY_ERROR(ChartData::of({.x = "gone", .y = {"y"}}, dataOf(json("[[1, 2]]"))), ErrorCode::Invalid, "gone");
    }

    void aLineIsOrderedByItsDatesOrNumbers()
    {
        const ChartData dated =
            must(chartOf(ChartKind::Line, json(R"([["2024-03-31 02:30:00", 3], [null, 9], ["2024-01", 1],
                                                                       ["2024-03-31T03:00:00+02:00", 2], ["2024-12-31", 4]])")));
        QVERIFY(dated.scale == ChartData::Scale::Time);
        QCOMPARE(valuesOf(dated), "1; 2; 3; 4");
        QCOMPARE(dated.positions[2] - dated.positions[1], 90 * 60'000.0);
        QCOMPARE(dated.notes, QStringList{"Left out, as x is NULL: 1 row"});
        QCOMPARE(valuesOf(must(chartOf(ChartKind::Line, json("[[10, 2], [9.5, 1]]")))), "1; 2");
        QCOMPARE(valuesOf(must(chartOf(ChartKind::Line, json(R"([["2024-13-45", 2], ["2024-01-01", 1]])")))), "2; 1");
    }

    void aColumnSplitsIntoSeries()
    {
        const ChartData split = must(chartOf(
            ChartKind::Bar, json(R"([["p", 1, "water"], ["q", 2, "fuel"], ["p", 3, "fuel"], ["p", 4, "fuel"]])")));
        QCOMPARE(split.series.at(0).name, "fuel");
        QCOMPARE(valuesOf(split, 0), "7; 2");
        QCOMPARE(valuesOf(split, 1), "1; no value");
        VERIFY_CONTAINS(split.notes.join(' '), "added up");
    }

    void tooManyAreMergedOrRedrawn()
    {
        Json rows = Json::array();
        Json split = Json::array();
        for (int index = 0; index < 10'000; ++index) {
            rows.push_back({index, index});
            split.push_back({0, 1, index});
        }
        const ChartData pie = must(chartOf(ChartKind::Pie, rows));
        QCOMPARE(pie.labels.last(), "9,992 others");
        QCOMPARE(pie.series[0].values.back(), 9'992.0 * 9'993 / 2);
        QCOMPARE(pie.notes, QStringList{"Left out, as not above zero: 1 row"});
        QCOMPARE(must(chartOf(ChartKind::Bar, rows)).kind, ChartKind::Line);
        QCOMPARE(must(chartOf(ChartKind::Bar, split)).notes, QStringList{"The first 12 of 10,000 series"});
    }

    void ticksAreRound()
    {
        constexpr double day = 86'400'000;
        QCOMPARE(ticksOf(valueAxis(-1'200, 26'000, 4, true)), "-10k; 0; 10k; 20k; 30k");
        QCOMPARE(ticksOf(valueAxis(0, 1, 5, true)), "0; 1");
        QCOMPARE(ticksOf(valueAxis(0, 0.3, 3, false)), "0; 0.1; 0.2; 0.3");
        QCOMPARE(ticksOf(numberAxis(2019, 2022, 8, true)), "2019; 2020; 2021; 2022");
        QCOMPARE(ticksOf(timeAxis(0, 2 * day, 8, true)), "Jan 1; Jan 2; Jan 3");
        QCOMPARE(ticksOf(timeAxis(0, 200 * day, 4, true)), "Jan 1970; Apr 1970; Jul 1970");
    }

    void anyRangeHasAFewDistinctTicksThatCoverIt()
    {
        QRandomGenerator random(7);
        for (int round = 0; round < 3'000; ++round) {
            const double least =
                (random.generateDouble() - 0.5) * std::pow(10.0, random.bounded(-20, round % 2 ? 20 : 290));
            const double most = least + (round % 5 ? std::abs(least) * std::pow(10.0, random.bounded(-18, 3)) : 0);
            const ChartAxis axis = valueAxis(least, most, 5, false);
            QStringList texts = ticksOf(axis).split("; ");
            const bool covers = axis.shareOf(least) > -1e-3 && axis.shareOf(most) < 1.001;
            QVERIFY2(covers && texts.size() >= 2 && texts.size() <= 8 && texts.removeDuplicates() == 0,
                     qPrintable(ticksOf(axis)));
        }
    }

    void aTableSortsByValueAndKeepsItsOrderThroughARefresh()
    {
        WidgetRowsModel model;
        const QAbstractItemModelTester tester(&model);
        const auto firstColumn = [&model] {
            QStringList cells;
            for (int row = 0; row < model.rowCount(); ++row)
                cells << model.index(row, 0).data().toString();
            return cells.join(' ');
        };
        model.display(dataOf(json(R"([[10], [null], ["Zed"], [9.5], ["ann"], [-1]])")));
        model.cycleOrder(0);
        QCOMPARE(firstColumn(), "-1 9.5 10 ann Zed NULL");
        model.cycleOrder(0);
        QCOMPARE(firstColumn(), "Zed ann 10 9.5 -1 NULL");
        model.display(dataOf(json("[[2], [1], [3]]")));
        QCOMPARE(firstColumn(), "3 2 1");
        model.cycleOrder(0);
        QCOMPARE(firstColumn(), "2 1 3");
        model.display(dataOf(json("[[5], [6], [7], [8]]")));
        QCOMPARE(firstColumn(), "5 6 7 8");
    }

    void aPartOfTheRowsIsNeitherChartedNorSorted()
    {
        WidgetData part = dataOf(json("[[2, 5], [1, 7]]"));
        WidgetRowsModel model;
        model.display(part);
        model.cycleOrder(0);
        QVERIFY(model.sorted().rows != part.rows);

        part.cut = true;
        model.display(part);
        QVERIFY(model.sorted() == part);
        model.cycleOrder(0);
        QVERIFY(model.sorted() == part);
        for (const ChartKind kind : {ChartKind::Bar, ChartKind::Line, ChartKind::Pie})
            VERIFY_ERROR(ChartData::of({.kind = kind, .x = "x", .y = {"y"}}, part), ErrorCode::LimitExceeded, "Group");
    }
};

BELAY_TEST(DrawingTest)
#include "drawing_test.moc"
