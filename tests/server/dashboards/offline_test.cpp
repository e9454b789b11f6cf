#include "models/items/chart_data.h"
#include "tests/support/stage/stage.h"

using namespace belay;
using namespace belay::test;

/// The offline model's dashboards, through a real engine.
class OfflineTest : public QObject
{
    Q_OBJECT

    /// Goes on in `session`, or starts one and names it there.
    static QString ask(Stage& stage, SessionId& session, const QString& prompt)
    {
        if (session.isEmpty())
            session = must(sendTo(stage.connection(), StartSession{.prompt = prompt, .llm = LlmMode::Mock})).id;
        else
            must(sendTo(stage.connection(), SendMessage{session, prompt}));
        Session now;
        const bool rested = waitUntil([&] {
            now = must(queryOf(stage.connection(), GetSession{session}));
            return !isActive(now);
        });
        return rested ? now.answer : QString();
    }

    static Dashboard newest(Stage& stage) { return must(queryOf(stage.connection(), ListDashboards{})).items.at(0); }

    static QStringList titlesOf(const Dashboard& dashboard)
    {
        QStringList titles;
        for (const WidgetSpec& widget : dashboard.widgets)
            titles << widget.title;
        return titles;
    }

    static void buildForEveryType(Stage& stage)
    {
        const Json names = stage.database().rows("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') "
                                                 "AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'belay%'");
        QVERIFY(!names.empty());
        for (const Json& name : names) {
            SessionId session;
            VERIFY_CONTAINS(ask(stage, session, "Build me a dashboard for `" + stringIn(name[0]) + '`'), "I published");
            const Dashboard dashboard = newest(stage);
            for (int index = 0; index < std::ssize(dashboard.widgets); ++index) {
                const Result<WidgetData> data =
                    queryOf(stage.connection(), ReadWidget{.id = dashboard.id, .index = index});
                VERIFY_OK(data);
                if (const WidgetSpec& widget = dashboard.widgets[index]; widget.kind && !data->rows.empty())
                    VERIFY_OK(ChartData::of(widget, *data));
            }
        }
    }

private slots:
    void everyTypeOfTheDemoGetsOneThatDraws() { buildForEveryType(*Stage::demo()); }

    void soDoesEveryTypeOfNorthwind()
    {
        const auto stage = Stage::northwind();
        if (!stage)
            QSKIP(northwindMissing);
        buildForEveryType(*stage);
    }

    void soDoAwkwardTypes()
    {
        buildForEveryType(*Stage::shop(R"(
            CREATE TABLE empty (id INTEGER PRIMARY KEY, amount REAL);
            CREATE TABLE files (content BLOB);
            CREATE TABLE "倉庫 ""A""" ("count" TEXT, "%1 ""x""" REAL, "rows" INTEGER, "day" DATE, loose);
            INSERT INTO files VALUES (zeroblob(9000));
            INSERT INTO "倉庫 ""A""" VALUES ('a', -1.5, 1, '2020-01-01', 1), ('a', NULL, 2, '2024-01-01', 'x'),
                                            ('b', 3, 3, NULL, NULL);)"));
    }

    void itRevisesWhenAsked()
    {
        const auto stage = Stage::demo();
        SessionId session;
        VERIFY_CONTAINS(ask(*stage, session, "Rename the dashboard to Mine"), "There is no dashboard yet");
        ask(*stage, session, "Build a dashboard for units");
        ask(*stage, session, "Build me a dashboard for the depots");
        QVERIFY(titlesOf(newest(*stage)).contains("Total quantity in stock by depot and supply"));

        VERIFY_CONTAINS(ask(*stage, session, "Add a pie chart of total quantity of stock by supply to the dashboard"),
                        "I added");
        QCOMPARE(newest(*stage).widgets.back().kind, ChartKind::Pie);
        ask(*stage, session, "Make total quantity in stock by supply a bar chart");
        QCOMPARE(newest(*stage).widgets.back().kind, ChartKind::Bar);
        VERIFY_CONTAINS(ask(*stage, session, "Add a chart of stock by colour"), "has no field");
        VERIFY_CONTAINS(ask(*stage, session, "Remove the map from the dashboard"), "Which widget");

        SessionId another;
        VERIFY_CONTAINS(ask(*stage, another, "Remove all depots from the dashboard"), "Depots or Units");
        ask(*stage, another, "Remove all depots from the depots dashboard");
        QVERIFY(!titlesOf(newest(*stage)).contains("All depots"));
        ask(*stage, another, "Rename the dashboard to \"Supply depots\"");
        QCOMPARE(newest(*stage).title, "Supply depots");
        QCOMPARE(newest(*stage).revision, 5);
    }
};

BELAY_TEST(OfflineTest)
#include "offline_test.moc"
