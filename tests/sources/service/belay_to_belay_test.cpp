#include "app/tools/catalog/tools.h"
#include "tests/support/program.h"
#include "tests/support/serving/served_rig.h"

#include <future>

using namespace belay;
using namespace belay::test;

class BelayToBelayTest : public QObject
{
    Q_OBJECT

    /// The server answers on this thread, so the tool runs on another.
    static QString use(const Catalog& catalog, const QString& tool, const Json& arguments)
    {
        auto output = std::async(std::launch::async, [&] { return runReadTool(catalog, tool, arguments); });
        if (!waitUntil([&output] { return output.wait_for(Milliseconds(0)) == std::future_status::ready; }))
            abortTest("The tool did not end.");
        const Result<ToolOutput> result = output.get();
        return result ? result->text : "Error: " + result.error().message;
    }

    static Catalog through(const QString& url) { return must(Catalog::open({{.name = "shop", .url = url}}, {}, {})); }

private slots:
    void everyReadGivesWhatItGivesAtHome()
    {
        ServedRig rig;
        rig.shop().run(
            "CREATE TABLE moves (id INTEGER PRIMARY KEY, item REFERENCES stock, units, scan BLOB);"
            "INSERT INTO moves VALUES (1, NULL, 9007199254740993, x'00ff'), (2, 'nuts', 2.0, '2026-01-31 09:00');"
            "WITH n (i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n LIMIT 1200) "
            "INSERT INTO moves SELECT i, 'bolts', i % 7, NULL FROM n");
        rig.serve();
        const Catalog home =
            must(Catalog::open({{.name = "shop", .url = "sqlite:" + rig.shopPath(), .hide = {"stock.cost"}}}, {}, {}));
        const Catalog away = through(rig.link(rig.addToken("branch", Role::Agent)));

        const Json calls = json(R"([
            ["find", {"text": "Botls", "type": "stock"}],
            ["query_objects", {"type": "moves", "where": {"item": "Nuts"}}],
            ["query_objects", {"type": "moves", "where": {"scan": "2026-01-31"}}],
            ["query_objects", {"type": "stock"}],
            ["query_objects", {"type": "moves"}],
            ["query_objects", {"type": "moves", "group_by": "item", "order_by": "-count",
                               "aggregates": ["count", {"fn": "max", "field": "units"}]}],
            ["query_objects", {"type": "moves", "aggregates": ["count"],
                               "where": [{"field": "units", "op": ">", "value": "5"}]}],
            ["query_objects", {"type": "moves", "where": {"item": [null, "nuts"]}, "limit": 5}],
            ["query_objects", {"type": "moves", "where": [{"field": "units", "value": {"field": "id"}}]}],
            ["query_objects", {"type": "stock", "where": [{"field": "item", "op": "contains", "value": "TS"}]}],
            ["get_object", {"type": "stock", "key": "bolts"}],
            ["get_object", {"type": "moves", "key": 1}]])");
        for (const Json& call : calls) {
            const QString expected = use(home, stringIn(call[0]), call[1]);
            QVERIFY2(!expected.startsWith("Error"), qPrintable(expected));
            QCOMPARE(use(away, stringIn(call[0]), call[1]), expected);
        }
        VERIFY_CONTAINS(use(away, "describe_ontology", Json::object()), "item; -> stock");
        QCOMPARE(use(away, "list_actions", Json::object()), R"({"actions":[]})");
    }

    void itServesOnlyWhatAModelMaySee()
    {
        ServedRig rig;
        rig.serve();
        QCOMPARE(rig.call("POST /ontology/query", {{"type", "stock"}, {"fields", {"cost"}}}).status, 400);
        QVERIFY(!rig.call("POST /ontology/query", {{"type", "stock"}}).body.contains("7700"));
        QCOMPARE(rig.call("POST /ontology/execute", Json::object()).status, 404);
        const QString refusal =
            use(through(rig.link("not-a-token-of-this-server")), "describe_ontology", Json::object());
        VERIFY_CONTAINS(refusal, "HTTP 401");
        QVERIFY(!refusal.contains("not-a-token"));
    }

    void oneOfSeveralSourcesIsNamedInTheLink()
    {
        ServedRig rig;
        rig.configure(json(R"({"sources": {"copy": {"url": "sqlite:shop.db"}}, "actions": null})"));
        rig.serve();
        VERIFY_CONTAINS(use(through(rig.link()), "describe_ontology", Json::object()), "Add sources/NAME/");
        VERIFY_CONTAINS(use(through(rig.link() + "sources/copy"), "query_objects", {{"type", "stock"}}), "770011");
    }

    void aWorkspaceIsMadeFromALink()
    {
        ServedRig rig;
        rig.serve();
        const QTemporaryDir folder;
        VERIFY_EXIT(runBelay({"init", folder.path(), "--data", rig.link(), "--edits"}), 2);
        VERIFY_EXIT(runBelay({"init", folder.path(), "--data", rig.link()}), 0);
        VERIFY_CONTAINS(runBelay({"check", "-w", folder.path()}).out, "1 table");
        QVERIFY(!(QFile::permissions(folder.filePath("belay.json")) & (QFile::ReadGroup | QFile::ReadOther)));
    }

    void theEnvironmentSelectsIt()
    {
        ServedRig rig;
        rig.serve();
        const QTemporaryDir folder;
        writeFile(folder.filePath("belay.json"), "{}");
        const ProgramOptions options{.environment = {{"ONTOLOGY_BACKEND", "http"}, {"ONTOLOGY_API_URL", rig.link()}}};
        VERIFY_EXIT(runBelay({"check", "-w", folder.path()}, options), 0);
        const Exit asked = runBelay({"ask", "-w", folder.path(), "Show the stock"}, options);
        VERIFY_EXIT(asked, 0);
        VERIFY_CONTAINS(asked.out, "screws");
    }
};

BELAY_TEST(BelayToBelayTest)
#include "belay_to_belay_test.moc"
