#include "tests/tools/catalog/sample_data.h"

#include <set>

using namespace belay;
using namespace belay::test;

class CatalogTest : public QObject
{
    Q_OBJECT

    static Catalog open(const std::vector<SourceConfig>& sources,
                        const std::vector<ActionDefinition>& actions = {restockAction()})
    {
        return must(Catalog::open(sources, actions, {}));
    }

    static Json teaInStock(SampleData& data)
    {
        return data.database.value(R"(SELECT "in stock" FROM products WHERE id = 1)");
    }

    static QString failureIn(const Execution& outcome)
    {
        const auto* failed = std::get_if<execution::Failed>(&outcome);
        return failed ? failed->reason : "It did not fail.";
    }

private slots:
    void aProposalChangesNothingUntilItRunsAndThenRunsOnce()
    {
        SampleData data;
        const Catalog catalog = open({data.config()});
        const Proposal proposal = must(catalog.propose("restock", {{"product", 1}}));
        QCOMPARE(proposal.params, json(R"({"product": 1, "units": 10})"));
        QCOMPARE(proposal.guarantee, Guarantee::ExactlyOnce);
        QCOMPARE(proposal.definition, catalog.definitionOf("restock", "shop"));
        QCOMPARE(proposal.preview.changes.at(0).after.at("in stock"), Json(20));
        QCOMPARE(teaInStock(data), Json(10));

        for (int attempt = 0; attempt < 2; ++attempt) {
            QVERIFY(std::holds_alternative<execution::Written>(
                catalog.execute(actionFor(proposal), proposal.preview.changes)));
            QCOMPARE(teaInStock(data), Json(20));
        }
    }

    void withoutReceiptsItRunsAtMostOnce()
    {
        const SampleData data;
        SourceConfig config = data.config();
        config.receipts = false;
        QCOMPARE(must(open({config}).propose("restock", {{"product", 1}})).guarantee, Guarantee::AtMostOnce);
    }

    void aRefusalSaysWhy()
    {
        const SampleData data;
        const Catalog catalog = open({data.config()});
        VERIFY_ERROR(catalog.propose("restok", Json::object()), ErrorCode::NotFound, R"(Did you mean "restock"?)");
        VERIFY_ERROR(catalog.propose("restock", {{"product", 1}, {"units", -5}}), ErrorCode::Invalid, "at least 1");
        VERIFY_ERROR(catalog.propose("restock", {{"product", 99}}), ErrorCode::CheckFailed, "Product has a price");
        VERIFY_ERROR(catalog.propose("edit_rows", {{"sql", "DELETE FROM notes"}}), ErrorCode::NotFound,
                     R"("edits": true)");
        VERIFY_ERROR(Catalog::open({data.config()}, {{.name = "edit_rows"}}, {}), ErrorCode::Configuration, "built-in");
        VERIFY_ERROR(Catalog::open({}, {restockAction()}, {}), ErrorCode::Configuration, "restock");
    }

    void validationFindsBrokenSql()
    {
        const SampleData data;
        const Catalog catalog = open({data.config()});
        ActionDefinition action = restockAction();
        VERIFY_OK(catalog.validate(action));
        action.effects << "UPDATE products SET colour = :units";
        const Result<> result = catalog.validate(action);
        QVERIFY(!result);
        VERIFY_CONTAINS(result.error().message, "colour");
    }

    void theDefinitionCoversWhatWouldRunOrBeShown()
    {
        using Change = void (*)(SourceConfig&, ActionDefinition&);
        const auto digestAfter = [](Change change) {
            SourceConfig source{.name = "shop", .url = "sqlite:/data/a.db", .hide = {"a.b", "c.d"}};
            ActionDefinition action = restockAction();
            change(source, action);
            return open({source}, {action}).definitionOf("restock", "shop");
        };
        const std::vector<Change> changes{[](auto&, auto&) {},
                                          [](auto& source, auto&) { source.url = "sqlite:/data/b.db"; },
                                          [](auto& source, auto&) { source.hide.removeLast(); },
                                          [](auto& source, auto&) { source.receipts = false; },
                                          [](auto& source, auto&) { source.settings["app.tenant"] = "7"; },
                                          [](auto& source, auto&) { source.settings["app.tenant"] = "8"; },
                                          [](auto&, auto& action) { action.effects[0] += " + 1"; },
                                          [](auto&, auto& action) { action.checks[0].sql += " + 1"; },
                                          [](auto&, auto& action) { action.checks[0].name = "Other"; },
                                          [](auto&, auto& action) { action.params[0].type = ParameterType::Number; },
                                          [](auto&, auto& action) { action.params[1].maximum = 5; },
                                          [](auto&, auto& action) { action.params[1].defaultValue = Json(11); }};
        std::set<QString> digests;
        for (const Change change : changes)
            digests.insert(digestAfter(change));
        QCOMPARE(digests.size(), changes.size());

        QCOMPARE(digestAfter([](auto& source, auto& action) {
                     source.hide = QStringList{"c.d", "a.b"};
                     source.edits = true;
                     source.ignore << "a.e";
                     action.description = action.params[0].description = "Reworded";
                 }),
                 digestAfter(changes.front()));
    }

    void aRedefinedActionDoesNotRunButItsReceiptStillCounts()
    {
        SampleData data;
        const Catalog before = open({data.config()});
        const Proposal proposal = must(before.propose("restock", {{"product", 1}}));
        const Action action = actionFor(proposal);
        const RowChanges& rows = proposal.preview.changes;

        ActionDefinition stricter = restockAction();
        stricter.params[1].maximum = 100;
        const Catalog redefined = open({data.config()}, {stricter});
        const Catalog removed = open({data.config()}, {});
        QVERIFY(removed.definitionOf("restock", "shop").isEmpty());
        VERIFY_CONTAINS(failureIn(redefined.execute(action, rows)), "redefined");
        VERIFY_CONTAINS(failureIn(removed.execute(action, rows)), "removed");
        VERIFY_CONTAINS(failureIn(open({}, {}).execute(action, rows)), R"(source "shop")");
        QCOMPARE(teaInStock(data), Json(10));

        QVERIFY(std::holds_alternative<execution::Written>(before.execute(action, rows)));
        QVERIFY(std::holds_alternative<execution::Written>(redefined.execute(action, rows)));
        QVERIFY(std::holds_alternative<execution::Written>(removed.execute(action, rows)));
        QCOMPARE(teaInStock(data), Json(20));
    }

    void editRowsTakesOneStatementOrSeveralButNoHiddenColumn()
    {
        SampleData data;
        SourceConfig config = data.config({"products.cost"});
        config.edits = true;
        const Catalog catalog = open({config});
        const auto edit = [&](const Json& sql) { return catalog.propose("edit_rows", {{"sql", sql}}); };

        QCOMPARE(must(edit("UPDATE products SET price = 3 WHERE id = 1")).preview.changes.size(), 1U);
        const Proposal both =
            must(edit(Json::array({"INSERT INTO categories VALUES (3, 'Nuts')", "DELETE FROM files"})));
        QVERIFY(std::holds_alternative<execution::Written>(catalog.execute(actionFor(both), both.preview.changes)));
        QCOMPARE(data.database.rows("SELECT max(id), (SELECT count(*) FROM files) FROM categories"), json("[[3, 0]]"));

        QVERIFY(!edit("UPDATE products SET price = cost"));
        for (const char* sql : {"null", "5", "[]", R"(" ")", R"(["DELETE FROM notes", 5])"})
            VERIFY_ERROR(edit(json(sql)), ErrorCode::Invalid, R"(Parameter "sql" must be)");
        VERIFY_ERROR(catalog.propose("edit_rows", {{"query", "x"}}), ErrorCode::Invalid, R"(no parameter "query")");
    }

    void editRowsReachesOnlyASourceThatAllowsIt()
    {
        const SampleData data;
        const auto source = [&](const char* name, bool edits) { return SourceConfig{name, data.config().url, edits}; };
        const Catalog catalog = open({source("a", true), source("b", true), source("c", false)}, {});
        const auto edit = [&](const Json& name) {
            return catalog.propose("edit_rows", {{"sql", "DELETE FROM files"}, {"source", name}});
        };
        QCOMPARE(must(edit("b")).source, "b");
        VERIFY_ERROR(edit(nullptr), ErrorCode::Invalid, R"(one of ["a","b"])");
        VERIFY_ERROR(edit("c"), ErrorCode::Invalid, R"(not "c")");
        QVERIFY(catalog.definitionOf("edit_rows", "c").isEmpty());
    }
};

BELAY_TEST(CatalogTest)
#include "catalog_test.moc"
