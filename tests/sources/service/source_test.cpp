#include "app/tools/catalog/object_query.h"
#include "app/tools/catalog/tools.h"
#include "tests/sources/service/shop.h"

using namespace belay;
using namespace belay::test;

class ServiceSourceTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<ShopService> shop;

    [[nodiscard]] SourceConfig config() const
    {
        SourceConfig source{.name = "shop", .url = shop->url(), .hide = {"stock.cost"}};
        source.token = ShopService::token;
        return source;
    }

    [[nodiscard]] Catalog catalog(const Limits& limits = {}) const
    {
        return must(Catalog::open({config()}, {}, limits));
    }

    static Result<Json> use(const Catalog& catalog, const QString& tool, const char* arguments = "{}")
    {
        const Result<ToolOutput> output = runReadTool(catalog, tool, json(arguments));
        return output ? parseJson(output->text.toUtf8()) : output.error();
    }

private slots:
    void initTestCase() { shop = std::make_unique<ShopService>(); }

    void theReadToolsWork()
    {
        const Json type = must(use(catalog(), "describe_ontology"))["sources"][0]["types"]["stock"];
        QCOMPARE(type["fields"].size(), 2U);
        QCOMPARE(must(use(catalog(), "get_object", R"({"type": "stock", "key": "bolts"})"))["object"],
                 json(R"({"item": "bolts", "quantity": 10})"));
        const char* largest = R"({"type": "stock", "where": [{"field": "quantity", "op": "<", "value": 102}],
                                  "order_by": "-quantity", "limit": 2})";
        QCOMPARE(must(use(catalog(), "query_objects", largest))["rows"],
                 json(R"([["part 101", 101], ["part 100", 100]])"));
        QCOMPARE(must(use(catalog(), "list_actions"))["actions"][0]["params"][1]["default"], Json(1));

        VERIFY_ERROR(use(catalog(), "query_objects", R"({"type": "stock", "fields": ["cost"]})"), ErrorCode::Invalid,
                     "no stock field");
        VERIFY_ERROR(use(catalog(), "query_objects", R"({"type": "stock", "aggregates": ["count"]})"),
                     ErrorCode::Invalid, "The shop only filters");
        VERIFY_ERROR(use(catalog(), "run_sql", R"({"sql": "SELECT 1"})"), ErrorCode::Refused, "Use query_objects");
    }

    void pagesAreFollowedAsFarAsNeeded()
    {
        const auto source = must(openSource(config(), {}));
        const ObjectQuery all = allObjects(must(source->describe()).types.at(0));
        shop->database.run("DELETE FROM calls");
        const Rows whole = must(runQuery(*source, all));
        QCOMPARE(Json(whole.rows), shop->database.rows("SELECT item, quantity FROM stock ORDER BY item"));
        QVERIFY(!whole.cut);
        QCOMPARE(shop->timesCalled("query"), Json(3));

        const Rows start = must(runQuery(*source, all, 100));
        QCOMPARE(start.rows.size(), 100U);
        QVERIFY(start.cut);
        QCOMPARE(shop->timesCalled("query"), Json(5));
        QVERIFY(!must(runQuery(*source, all, 251)).cut);

        ObjectQuery later = all;
        later.skip = 150;
        QCOMPARE(Json(must(runQuery(*source, later, 60)).rows),
                 shop->database.rows("SELECT item, quantity FROM stock ORDER BY item LIMIT 60 OFFSET 150"));
        later.anywhere = "bolt";
        VERIFY_ERROR(runQuery(*source, later), ErrorCode::Refused, "cannot search");

        for (int page = 0; page < 2; ++page)
            shop->spoil("query", R"(200 {"rows": [], "next": "again"})");
        VERIFY_ERROR(runQuery(*source, all), ErrorCode::Unavailable, "twice");
        shop->spoil("query", R"(200 {"rows": [["bolts"]]})");
        VERIFY_ERROR(runQuery(*source, all), ErrorCode::Unavailable, "not lists of 2 values");
    }

    void aBadReplyNamesItsFault_data()
    {
        QTest::addColumn<QString>("call");
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("page") << "describe"
                              << "200 <html>"
                              << "other than a JSON object";
        QTest::newRow("redirect") << "describe"
                                  << "307 "
                                  << "HTTP 307";
        QTest::newRow("down") << "describe"
                              << R"(503 {"error": {"message": "Back at noon."}})"
                              << "503). Back at noon.";
        QTest::newRow("version") << "describe"
                                 << R"(200 {"version": 2})"
                                 << "other than 1";
        QTest::newRow("link") << "describe"
                              << R"(200 {"version": 1, "links": [{"from": "a"}]})"
                              << "does not fit";
        QTest::newRow("action") << "describe"
                                << R"(200 {"version": 1, "actions": [3]})"
                                << "a wrong action";
        QTest::newRow("hang up") << "preview"
                                 << "hang up"
                                 << "broke off";
        QTest::newRow("half") << "preview"
                              << "half"
                              << "broke off";
        QTest::newRow("no changes") << "preview"
                                    << "200 {}"
                                    << "a list";
        QTest::newRow("no rows") << "preview"
                                 << R"(200 {"changes": [{"table": "stock"}]})"
                                 << "do not fit its";
        QTest::newRow("unlike rows") << "preview"
                                     << R"(200 {"changes": [{"table": "stock", "before": {"a": 1}, "after": {}}]})"
                                     << "different fields";
    }

    void aBadReplyNamesItsFault()
    {
        QFETCH(QString, call);
        QFETCH(QString, fault);
        QFETCH(QString, message);
        shop->spoil(call, fault);
        VERIFY_ERROR(catalog().propose("ship", {{"item", "bolts"}}), ErrorCode::Unavailable, message);
    }

    void aPreviewIsCheckedLikeAnyOther()
    {
        const Proposal proposal = must(catalog().propose("ship", {{"item", "bolts"}}));
        QCOMPARE(proposal.params["amount"], Json(1));
        QCOMPARE(changedColumns(proposal.preview.changes.at(0)), QStringList{"quantity"});
        QCOMPARE(proposal.preview.changes.at(0).hidden, QStringList{"cost"});

        VERIFY_ERROR(catalog().propose("ship", {{"item", "bolts"}, {"amount", 0}}), ErrorCode::Invalid, "at least 1");
        VERIFY_ERROR(catalog().propose("ship", {{"item", "bolts"}, {"amount", 11}}), ErrorCode::CheckFailed, "Enough");
        VERIFY_ERROR(catalog().propose("ship", {{"item", "glue"}}), ErrorCode::NotFound, "The shop has no glue.");
        VERIFY_ERROR(catalog().propose("shop", {}), ErrorCode::NotFound, "ship");
        VERIFY_ERROR(catalog({.proposalRows = 0}).propose("ship", {{"item", "bolts"}}), ErrorCode::LimitExceeded,
                     "0 rows");
        QCOMPARE(shop->bolts(), Json(10));
    }

    void silenceEndsAtTheTimeLimit()
    {
        shop->spoil("describe", "silence");
        VERIFY_ERROR(use(catalog({.queryTime = std::chrono::seconds(1)}), "describe_ontology"), ErrorCode::Timeout,
                     "1 s");
        QVERIFY(waitUntil([this] { return shop->database.value("SELECT count(*) FROM faults") == 0; }));
    }

    void aWrongSettingIsExplainedWithoutTheToken()
    {
        SourceConfig wrong = config();
        wrong.token = "mistyped";
        VERIFY_ERROR(must(openSource(wrong, {}))->describe(), ErrorCode::Configuration, "Not Bearer (secret).");
        wrong = config();
        wrong.url += "/v2";
        VERIFY_ERROR(must(openSource(wrong, {}))->describe(), ErrorCode::Unavailable, "Check the source's url");
        wrong = config();
        wrong.hide << "stock.prise";
        VERIFY_ERROR(must(Catalog::open({wrong}, {}, {})).propose("ship", {{"item", "bolts"}}),
                     ErrorCode::Configuration, "stock.prise");
    }

    void fieldsThatLookSecretAreHiddenUnlessShown()
    {
        const char* description = R"(200 {"version": 1, "types": [{"name": "users", "key": ["id"], "fields": [
            {"name": "id"}, {"name": "apiKey"}, {"name": "invite_token"}, {"name": "tokens_used"}]}]})";
        SourceConfig users = config();
        users.hide.clear();
        users.show << "users.invite_token";
        const auto source = must(openSource(users, {}));
        shop->spoil("describe", description);
        QCOMPARE(must(source->hiddenColumns()), QStringList{"users.apiKey"});
        shop->spoil("describe", description);
        QCOMPARE(allObjects(must(source->describe()).types.at(0)).fields.join(' '), "id invite_token tokens_used");

        shop->spoil("preview", R"(200 {"changes": [{"table": "users", "op": "insert", "key": {"id": 1},
            "after": {"id": 1, "apiKey": "k", "invite_token": "t"}, "relative": ["id"], "varying_parts": 7}]})");
        const RowChange change = must(source->preview({.offered = "invite"})).changes.at(0);
        QCOMPARE(withoutHiddenColumns(change).after, json(R"({"id": 1, "invite_token": "t"})"));
        QCOMPARE(change.relative, QStringList());
    }

    void aQueryPassesOnThatRowsWereFiltered()
    {
        shop->spoil("query", R"(200 {"rows": [], "next": null, "filtered": ["stock"]})");
        QCOMPARE(must(use(catalog(), "query_objects", R"({"type": "stock"})"))["filtered"], json(R"(["stock"])"));
    }

    void besideOtherSourcesItsActionsBearItsName()
    {
        const Catalog both = must(Catalog::open({config(), {.name = "file", .url = "sqlite:none.db"}}, {}, {}));
        QCOMPARE(must(use(both, "list_actions"))["actions"][0]["name"], Json("shop.ship"));
        VERIFY_OK(both.propose("shop.ship", {{"item", "bolts"}}));
        VERIFY_ERROR(both.propose("ship", {{"item", "bolts"}}), ErrorCode::NotFound, "SOURCE.NAME");
        shop->spoil("describe", "500 ");
        VERIFY_CONTAINS(toText(must(use(both, "list_actions"))["errors"]), "HTTP 500");
    }
};

BELAY_TEST(ServiceSourceTest)
#include "source_test.moc"
