#include "tests/agents/offline/conversation.h"
#include "tests/tools/catalog/sample_data.h"

using namespace belay;
using namespace belay::test;

class ProposalsTest : public QObject
{
    Q_OBJECT

    static Conversation about(const SampleData& data, bool edits = false)
    {
        const ActionDefinition rename{
            .name = "rename_product",
            .source = "shop",
            .params = {{.name = "product", .type = ParameterType::Integer},
                       {.name = "name"},
                       {.name = "loud", .type = ParameterType::Boolean, .defaultValue = Json(false)}},
            .effects = {"UPDATE products SET name = iif(:loud, upper(:name), :name) WHERE id = :product"}};
        SourceConfig source = data.config();
        source.edits = edits;
        return Conversation(must(Catalog::open({source}, {restockAction(), rename}, {})));
    }

private slots:
    void parametersTakeSeveralForms()
    {
        const SampleData data;
        Conversation chat = about(data);
        chat.outcome = {{"status", "rejected"}};
        const std::vector<std::pair<const char*, const char*>> cases{
            {"restock product 1 units 20", R"([{"product": 1, "units": 20}])"},
            {"Propose Restock units=20, product = 1.", R"([{"product": 1, "units": 20}])"},
            {"restock product 1 with 1,500 units", R"([{"product": 1, "units": 1500}])"},
            {"restock 20 units of product 1", R"([{"product": 1, "units": 20}])"},
            {"restock product: 1", R"([{"product": 1}])"},
            {"restock product 1 units -5", R"([{"product": 1, "units": -5}])"},
            {"restock product 1 units 2.5", R"([{"product": 1, "units": 2.5}])"},
            {"rename product 1 name 007 loud yes", R"([{"product": 1, "name": "007", "loud": true}])"},
            {"rename_product product=1 name=\"Green, or 'black'.\"",
             R"([{"product": 1, "name": "Green, or 'black'."}])"},
            {"restock product 1 units 20 on Friday", "[]"},
            {"restock product 1 units 20 units 30", "[]"},
            {"restock product 1 and product 2", "[]"},
            {"restock product 1 units 1 500", "[]"},
            {"restock product 1 units - 5", "[]"},
            {"restock product 1 units", "[]"},
            {"rename product 1 name Green Tea", "[]"},
            {"never restock product 1", "[]"}};
        for (const auto& [prompt, expected] : cases) {
            const QString answer = chat.ask(prompt);
            QVERIFY2(chat.proposed == json(expected), qPrintable(prompt + (": " + toText(chat.proposed) + answer)));
        }
    }

    void itAsksForWhatIsMissingAndPassesOnARefusal()
    {
        const SampleData data;
        Conversation chat = about(data);
        VERIFY_CONTAINS(chat.ask("restock units 5"),
                        "I still need product. Say it all at once, like this: restock product=… units=…");
        VERIFY_CONTAINS(chat.ask("restock product tea"),
                        R"(did not go through. Parameter "product" must be a whole number)");
        VERIFY_CONTAINS(chat.ask("restock product 99"), "Product has a price");
        VERIFY_CONTAINS(chat.ask("list actions"), "| restock product=… units=… | Order more of a product |");
    }

    void onlyAnExecutedProposalIsReportedAsAChange()
    {
        const SampleData data;
        Conversation chat = about(data);
        QCOMPARE(chat.ask("restock product 1"),
                 "The proposal restock was approved and executed. Changed: 1 row updated in products.\n\n"
                 "| table | row | change | before | after |\n|---|---|---|---:|---:|\n| products | 1 | in stock | 10 | "
                 "20 |");
        for (const char* status : {"rejected", "expired", "withdrawn", "failed", "stale", "unknown", "proposed"}) {
            chat.outcome = {{"status", status}, {"note", "Not *now*"}};
            const QString answer = chat.ask("restock product 1");
            VERIFY_CONTAINS(answer, status);
            VERIFY_CONTAINS(answer, R"(Reason: Not \*now\*)");
            QVERIFY2(!answer.contains("executed") && !answer.contains('|'), qPrintable(answer));
            QCOMPARE(chat.proposed.size(), 1U);
        }
    }

    void anEditAndAPartialListAreMentioned()
    {
        const SampleData data;
        Conversation chat = about(data);
        chat.outcome = json(R"({"edited": true, "params": {"product": 1, "units": 4}, "change_count": 30})");
        const QString answer = chat.ask("restock product 1 units 100");
        VERIFY_CONTAINS(answer, "It was edited first, to product=1, units=4.");
        VERIFY_CONTAINS(answer, "This shows 1 of 30 rows.");
    }

    void sqlThatWritesBecomesAnEditWhereThatIsAllowed()
    {
        SampleData data;
        VERIFY_CONTAINS(about(data).ask("DELETE FROM files"), R"("edits": true)");
        VERIFY_CONTAINS(about(data, true).ask("DELETE FROM files"), "row deleted");
        VERIFY_CONTAINS(about(data, true).ask("update products\nset price = 3 where id = 1"), "| price | 2.5 | 3.0 |");
        QCOMPARE(data.database.value("SELECT count(*) FROM files"), Json(0));
    }
};

BELAY_TEST(ProposalsTest)
#include "proposals_test.moc"
