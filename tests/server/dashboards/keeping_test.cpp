#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

using namespace belay;
using namespace belay::test;

/// Publishing, revising, reading and deleting: by an agent, over REST and at the command line.
class KeepingTest : public QObject
{
    Q_OBJECT

    static Json stockSpec(const char* title = "Stock")
    {
        Json spec = json(R"({"widgets": [
            {"type": "stat", "title": "In all", "query": {"sql": "SELECT sum(quantity) AS total FROM stock"}},
            {"type": "chart", "kind": "bar", "title": "By item", "x": "item", "y": ["quantity"],
             "query": {"type": "stock", "fields": ["item", "quantity"]}}]})");
        spec["title"] = title;
        return spec;
    }

    /// A dashboard remembers the source that its queries meant when it was published.
    static Json keptStockSpec()
    {
        Json spec = stockSpec();
        for (Json& widget : spec["widgets"])
            widget["query"]["source"] = "shop";
        return spec;
    }

    static QStringList dashboardEvents(Rig& rig)
    {
        QStringList found;
        for (const Event& event : rig.get(ListEvents{.text = "dashboard_"}).items)
            found << nameOf(event.type) + " by " + event.actor;
        return found;
    }

private slots:
    void aFilterIsSetForOneReading()
    {
        ServedRig rig;
        rig.serve();
        Json spec = stockSpec();
        spec["filters"] = json(R"([{"name": "least", "type": "number", "default": 50}])");
        spec["widgets"][0]["query"]["sql"] = "SELECT count(1) FROM stock WHERE :least IS NULL OR quantity >= :least";
        const QByteArray path = "GET /dashboards/" + must(rig.send(SaveDashboard{.spec = spec})).id.text.toUtf8();
        const Json low = rig.call(path + "?filter.least=5").json();
        QCOMPARE(low["filters"][0]["value"], Json("5"));
        QCOMPARE(low["widgets"][0]["rows"], json("[[3]]"));
        QCOMPARE(rig.call(path).json()["widgets"][0]["rows"], json("[[1]]"));
        QCOMPARE(rig.call(path + "/widgets/0?filter.least=").json()["rows"], json("[[3]]"));
        QCOMPARE(rig.call(path + "?filter.least=many").status, 400);
        QCOMPARE(rig.call(path + "?filter.most=1").status, 400);
    }

    void anAgentMendsItsSpecAndRevisesItAfterARestart()
    {
        Rig rig;
        rig.start();
        Json wrong = stockSpec();
        wrong["widgets"][1]["y"][0] = "quantiy";
        rig.model().script({Turn::calls("publish_dashboard", {{"spec", wrong}}),
                            Turn::calls("publish_dashboard", {{"spec", stockSpec()}}), Turn::says("Done.")});
        const Session session = rig.ask();
        const std::vector<SeenResult> results = rig.model().lastRequest().results;
        QVERIFY(results[0].isError);
        VERIFY_CONTAINS(results[0].text, "widgets[1].y[0]: There is no column \"quantiy\". Did you mean \"quantity\"?");
        const DashboardId id{stringIn(results[1].json()["id"])};
        QCOMPARE(std::ranges::count(rig.transcript(session.id), id, &Message::dashboardId), 1);

        rig.start();
        rig.model().script({Turn::calls("get_dashboard"), Turn::calls("get_dashboard", {{"id", id.text}}),
                            Turn::calls("publish_dashboard", {{"id", "dash_none"}, {"spec", stockSpec()}}),
                            Turn::calls("publish_dashboard", {{"id", id.text}, {"spec", stockSpec("Parts")}}),
                            Turn::says("Done.")});
        rig.ask();
        const std::vector<SeenResult> later = rig.model().lastRequest().results;
        QCOMPARE(later[0].json()["dashboards"], Json::array({{{"id", id.text}, {"title", "Stock"}}}));
        QCOMPARE(later[1].json()["spec"], keptStockSpec());
        VERIFY_CONTAINS(later[2].text, "There is no dashboard \"dash_none\"");
        QCOMPARE(rig.get(ListDashboards{}).items.size(), 1U);
        QCOMPARE(rig.get(GetDashboard{id}).title, "Parts");
        QCOMPARE(rig.get(GetDashboard{id, 1}).title, "Stock");
        VERIFY_ERROR(rig.send(SaveDashboard{id, stockSpec(), 1}), ErrorCode::Conflict, "ops has changed");

        VERIFY_OK(rig.send(DeleteDashboard{id}));
        VERIFY_ERROR(queryOf(rig.connection(), GetDashboard{id, 1}), ErrorCode::NotFound, id.text);
        VERIFY_ERROR(rig.send(SaveDashboard{id, stockSpec()}), ErrorCode::NotFound, id.text);
        QCOMPARE(dashboardEvents(rig),
                 QStringList({"dashboard_published by ops", "dashboard_revised by ops", "dashboard_deleted by ada"}));
        QVERIFY(rig.get(VerifyAudit{}).ok);
        QCOMPARE(rig.model().rejections(), QStringList());
    }

    void aRuleCanKeepAnAgentFromPublishing()
    {
        for (const char* decision : {"deny", "ask"}) {
            Rig rig;
            rig.configure({{"rules", Json::array({{{"tool", "publish_dashboard"}, {"decision", decision}}})}});
            rig.start();
            rig.model().script({Turn::calls("publish_dashboard", {{"spec", stockSpec()}}), Turn::says("No.")});
            QCOMPARE(rig.ask().status, SessionStatus::Completed);
            VERIFY_CONTAINS(rig.model().lastRequest().results.at(0).text, "rule");
            QVERIFY(rig.get(ListDashboards{}).items.empty());
        }
    }

    void routesGiveCurrentDataAndOneWidgetFailsAlone()
    {
        ServedRig rig;
        rig.serve();
        const QString viewer = rig.addToken("vera", Role::Viewer);
        QCOMPARE(rig.call("POST /dashboards", stockSpec(), viewer).status, 403);
        const HttpReply refused = rig.call("POST /dashboards", {{"title", "x"}, {"script", "alert"}});
        QCOMPARE(refused.status, 422);
        VERIFY_CONTAINS(refused.message(), "script: ");
        const HttpReply made = rig.call("POST /dashboards", stockSpec());
        QCOMPARE(made.status, 201);
        const QString path = " /dashboards/" + stringIn(made.json()["id"]);

        rig.approve(rig.propose("nuts", 30).id);
        Json widgets = rig.call("GET" + path, {}, viewer).json()["widgets"];
        QCOMPARE(widgets[0]["rows"], json("[[90]]"));
        QCOMPARE(widgets[1]["columns"], json(R"(["item", "quantity"])"));
        QCOMPARE(widgets[1]["rows"], rig.shop().rows("SELECT item, quantity FROM stock ORDER BY item"));

        // A column that is hidden afterwards is hidden from the widgets too.
        rig.configure({{"sources", {{"shop", {{"hide", {"stock.cost", "stock.item"}}}}}}});
        widgets = rig.call("GET" + path).json()["widgets"];
        QCOMPARE(widgets[0]["rows"], json("[[90]]"));
        QCOMPARE(widgets[1]["rows"], Json::array());
        VERIFY_CONTAINS(stringIn(widgets[1]["error"]["message"]), "item");
        QCOMPARE(rig.call("GET" + path + "/widgets/0").json()["rows"], json("[[90]]"));
        QCOMPARE(rig.call("GET" + path + "/widgets/2").status, 404);

        Json smaller = stockSpec("Less");
        smaller["widgets"].erase(1);
        QCOMPARE(rig.call("PUT" + path, smaller).json()["revision"], Json(2));
        QCOMPARE(rig.call("GET /dashboards").json()["dashboards"][0]["title"], Json("Less"));
        QCOMPARE(rig.call("DELETE" + path, {}, viewer).status, 403);
        QCOMPARE(rig.call("DELETE" + path).status, 200);
        QCOMPARE(rig.call("GET" + path).status, 404);
        QCOMPARE(rig.call("PUT" + path, smaller).status, 404);
    }

    void slowWidgetsHoldUpNeitherTheirNeighbourNorAnAgent()
    {
        Rig rig;
        rig.configure({{"limits", {{"query_seconds", 10}}}});
        rig.start();
        Json spec = stockSpec();
        spec["widgets"][0]["query"]["sql"] =
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
        const DashboardId id = must(rig.send(SaveDashboard{.spec = spec})).id;
        std::vector<PendingReply> slow;
        slow.reserve(10);
        while (slow.size() < 10)
            slow.emplace_back(rig.connection(), Query(ReadWidget{.id = id, .index = 0}));
        QCOMPARE(rig.get(ReadWidget{.id = id, .index = 1}).rows.size(), 3U);
        rig.propose("nuts", 1);
        QVERIFY(std::ranges::none_of(slow, &PendingReply::hasCome));
        VERIFY_ERROR(slow.front().wait(), ErrorCode::Timeout, "");
    }

    void theCommandLinePublishesShowsAndExports()
    {
        Rig rig;
        rig.shop().run("UPDATE stock SET item = '=1+1', quantity = -5 WHERE item = 'bolts'");
        const auto run = [&rig](const QStringList& words) {
            return runBelay(QStringList{"dashboards"} + words, {.folder = rig.folder()});
        };
        writeFile(rig.folder() + "/spec.json", "\xEF\xBB\xBF" + toBytes(stockSpec(), 2).replace('\n', "\r\n"));
        const QString id = stringIn(run({"publish", "spec.json", "--json"}).json()["id"]);
        VERIFY_CONTAINS(run({"list"}).out, id);
        VERIFY_CONTAINS(run({"show", id}).out, "In all  105");
        QCOMPARE(run({"show", id, "--json"}).json()["widgets"][0]["rows"], json("[[105]]"));
        QCOMPARE(run({"export", id}).json(), keptStockSpec());
        VERIFY_CONTAINS(run({"export", id, "--widget", "1"}).out,
                        "\"item\",\"quantity\"\r\n\"'=1+1\",-5\r\n\"nuts\",100\r\n");

        writeFile(rig.folder() + "/spec.json", R"({"title": "Long", "widgets": [{"type": "table", "title": "All",
            "query": {"sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"}}]})");
        VERIFY_EXIT(run({"publish", "spec.json", "--id", id}), 0);
        const Exit partial = run({"export", id, "--widget", "0"});
        VERIFY_EXIT(partial, 1);
        QCOMPARE(partial.out, "");
        QCOMPARE(run({"export", id, "--widget", "0", "--json"}).json()["cut"], true);

        writeFile(rig.folder() + "/spec.json", "{\"title\": 1,}");
        const Exit broken = run({"publish", "spec.json", "--id", id});
        VERIFY_EXIT(broken, 1);
        VERIFY_CONTAINS(broken.err, "spec.json: Not valid JSON: parse error at line 1");
        VERIFY_EXIT(run({"delete", id}), 0);
        VERIFY_EXIT(run({"show", id}), 1);
    }
};

BELAY_TEST(KeepingTest)
#include "keeping_test.moc"
