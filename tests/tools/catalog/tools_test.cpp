#include "tests/tools/catalog/sample_data.h"

#include <QRandomGenerator>

using namespace belay;
using namespace belay::test;

class ToolsTest : public QObject
{
    Q_OBJECT

    SampleData m_data;
    Catalog m_catalog = must(Catalog::open({m_data.config({"products.cost"})}, {restockAction()}, {}));

    static Json resultOf(const Catalog& catalog, const char* tool, const char* arguments = "{}")
    {
        return must(parseJson(must(runReadTool(catalog, tool, json(arguments))).text.toUtf8()));
    }

    static void verifyPortable(const Json& schema)
    {
        const QStringList allowed{"type",  "description", "properties", "required",
                                  "items", "enum",        "anyOf",      "additionalProperties"};
        for (const auto& item : schema.items())
            QVERIFY2(allowed.contains(QString::fromStdString(item.key())), item.key().c_str());
        QVERIFY(member(schema, "type").is_string() != schema.contains("anyOf"));
        QCOMPARE(schema.contains("items"), member(schema, "type") == "array");
        for (const Json& name : member(schema, "required"))
            QVERIFY(schema.at("properties").contains(name.get<std::string>()));
        for (const char* children : {"properties", "anyOf"}) {
            for (const Json& child : member(schema, children))
                verifyPortable(child);
        }
        if (schema.contains("items"))
            verifyPortable(schema.at("items"));
    }

    /// Any JSON at all, made of the words that the tools know.
    static Json randomValue(QRandomGenerator& random, int depth)
    {
        static const Json atoms =
            json(R"(["products", "id", "name", "field", "op", "value", "in", "like", "fn", "count",)"
                 "\"blob\", \"desc\", \"\", \"*\", \"[\", 1, -1, 2.5, 1e300, true, false, null]");
        const auto atom = [&] { return atoms[random.bounded(static_cast<int>(atoms.size()))]; };
        const int kind = depth == 0 ? 0 : random.bounded(3);
        Json value = kind == 0 ? atom() : (kind == 1 ? Json::array() : Json::object());
        for (int i = kind == 0 ? 0 : random.bounded(4); i > 0; --i) {
            Json child = randomValue(random, depth - 1);
            (kind == 1 ? value.emplace_back() : value[stringIn(atom()).toStdString()]) = std::move(child);
        }
        return value;
    }

private slots:
    void theSpecsUseOnlyPlainSchemas()
    {
        QStringList names;
        for (const ToolSpec& tool : builtInTools()) {
            names << tool.name;
            QCOMPARE(tool.inputSchema.at("type"), Json("object"));
            QVERIFY(tool.description.size() < 1024);
            verifyPortable(tool.inputSchema);
        }
        QCOMPARE(names.join(' '),
                 "describe_ontology query_objects get_object run_sql list_actions propose_action get_action "
                 "publish_dashboard get_dashboard spawn_agent call_tower remember");
    }

    void theOntologyCanBeNarrowedToOneType()
    {
        const Json all = resultOf(m_catalog, "describe_ontology").at("sources").at(0);
        QCOMPARE(all.at("types").size(), 6U);
        QCOMPARE(all.at("links").size(), 2U);
        QVERIFY(!toText(all).contains("cost"));
        const Json one = resultOf(m_catalog, "describe_ontology", R"({"type": "categories"})").at("sources").at(0);
        QCOMPARE(one.at("types").size(), 1U);
        QCOMPARE(
            one.at("links"),
            json(R"([{"from": "products", "from_fields": ["category"], "to": "categories", "to_fields": ["id"]}])"));
    }

    void aHugeOntologyIsListedByName()
    {
        QString sql = "BEGIN;";
        for (int i = 0; i < 300; ++i)
            sql += QString("CREATE TABLE t%1 (id INTEGER PRIMARY KEY, a, b, c);").arg(i);
        const SampleData data(sql + "COMMIT");
        const Catalog catalog = must(Catalog::open({data.config()}, {}, {}));
        const Json all = resultOf(catalog, "describe_ontology");
        QCOMPARE(all.at("sources").at(0).at("types").size(), 300U);
        QCOMPARE(all.at("sources").at(0).at("types").at(0), json(R"({"name": "t0"})"));
        VERIFY_CONTAINS(stringIn(all.at("note")), "with a type");
        VERIFY_CONTAINS(toText(resultOf(catalog, "describe_ontology", R"({"type": "t7"})")), R"("name":"c")");
    }

    void oneMissingSourceDoesNotHideTheOthers()
    {
        const Catalog catalog =
            must(Catalog::open({{"gone", "sqlite:" + m_data.folder.filePath("gone.db")}, m_data.config()}, {}, {}));
        const Json sources = resultOf(catalog, "describe_ontology").at("sources");
        VERIFY_CONTAINS(stringIn(sources.at(0).at("error")), "gone");
        QCOMPARE(sources.at(1).at("types").size(), 6U);
        VERIFY_ERROR(runReadTool(catalog, "run_sql", {{"sql", "SELECT 1"}}), ErrorCode::Invalid, R"(["gone","shop"])");
        QCOMPARE(resultOf(catalog, "run_sql", R"({"sql": "SELECT 1", "source": "shop"})").at("rows"), json("[[1]]"));
    }

    void anObjectComesWithItsNeighbours()
    {
        const Json tea = resultOf(m_catalog, "get_object", R"({"type": "products", "key": 1})");
        QCOMPARE(tea.at("object").at("name"), Json("Tea"));
        QVERIFY(!tea.at("object").contains("cost"));
        QCOMPARE(tea.at("refers_to"),
                 json(R"([{"type": "categories", "via": ["category"], "object": {"id": 1, "name": "Drinks"}}])"));
        QCOMPARE(tea.at("referred_by").at(0).at("count"), Json(1200));
        QCOMPARE(tea.at("referred_by").at(0).at("rows").size(), 5U);

        const Json last = resultOf(m_catalog, "get_object", R"({"type": "products", "key": "9223372036854775807"})");
        QCOMPARE(toText(last.at("object").at("id")), "9223372036854775807");
        QCOMPARE(last.at("refers_to").at(0).at("object"), Json());
        QCOMPARE(last.at("referred_by").at(0).at("count"), Json(0));
    }

    void aKeyTakesAnyOfItsForms()
    {
        const auto get = [this](const char* type, const char* key) {
            return runReadTool(m_catalog, "get_object", {{"type", type}, {"key", json(key)}});
        };
        const char* lines = R"(Order "Lines")";
        for (const char* key : {"[7, 1]", R"({"product": 1, "ORDER": 7})", R"("[7, 1]")"})
            VERIFY_CONTAINS(must(get(lines, key)).text, R"("数量":7})");
        for (const char* key : {R"({"blob": "00ff"})", R"([{"blob": "00ff"}])", R"({"digest": {"blob": "00ff"}})"})
            VERIFY_CONTAINS(must(get("files", key)).text, R"("bytes":5000)");
        for (const char* key : {"7", "[7, 1, 1]", R"({"order": 7})", "null"})
            VERIFY_ERROR(get(lines, key), ErrorCode::Invalid, R"(one value for each of ["order","product"])");
        VERIFY_ERROR(get(lines, "[1, 7]"), ErrorCode::NotFound, "the key [1,7]");
        VERIFY_ERROR(get("notes", "7"), ErrorCode::Invalid, "has no key");
    }

    void sqlOnlyReads()
    {
        QCOMPARE(
            resultOf(m_catalog, "run_sql", R"j({"sql": "SELECT max(id) AS id, NULL AS id FROM products"})j"),
            json(R"({"columns": ["id", "id"], "cut": false, "row_count": 1, "rows": [[9223372036854775807, null]]})"));
        for (const char* sql : {"DELETE FROM notes", "SELECT cost FROM products"})
            QVERIFY(!runReadTool(m_catalog, "run_sql", {{"sql", sql}}));
        QCOMPARE(m_data.database.value("SELECT count(*) FROM notes"), Json(3));
    }

    void actionsAreListedWithoutTheirSql()
    {
        QCOMPARE(
            resultOf(m_catalog, "list_actions"),
            json(
                R"({"actions": [{)"
                R"("name": "restock", "description": "Order more of a product", "source": "shop", "checks": ["Product has a price"],)"
                R"("params": [{"name": "product", "type": "integer", "required": true},)"
                R"({"name": "units", "type": "integer", "required": false, "default": 10, "minimum": 1}]}]})"));
        SourceConfig editable = m_data.config();
        editable.edits = true;
        const Json actions = resultOf(must(Catalog::open({editable}, {}, {})), "list_actions").at("actions");
        QCOMPARE(actions.at(0).at("name"), Json("edit_rows"));
    }

    void theEnginesToolsHaveTheirArgumentsChecked()
    {
        const ProposeAction command =
            must(readProposeArguments(json("{\"action\": \"a\", \"params\": \"{\\\"n\\\": 1}\", \"reason\": null}")));
        QCOMPARE(command.params, json(R"({"n": 1})"));
        QCOMPARE(must(readProposeArguments({{"action", "a"}})).params, Json::object());
        VERIFY_ERROR(readProposeArguments({{"action", "a"}, {"units", 5}}), ErrorCode::Invalid,
                     R"(no argument "units")");
        VERIFY_ERROR(readProposeArguments({{"action", "a"}, {"params", 5}}), ErrorCode::Invalid, "an object");
        QCOMPARE(must(readGetActionArguments({{"id", "act_1"}})).text, "act_1");
        VERIFY_ERROR(readGetActionArguments(Json::object()), ErrorCode::Invalid, R"("id" is missing)");
        VERIFY_ERROR(runReadTool(m_catalog, "approve_action", Json::object()), ErrorCode::NotFound, "approve_action");
    }

    void randomArgumentsGetAResultOrARefusalOfOurOwn()
    {
        QRandomGenerator random(1);
        for (int i = 0; i < 300; ++i) {
            for (const char* name : {"fields", "where", "group_by", "aggregates", "order_by", "limit", "key"}) {
                const Json arguments = {{"type", "products"}, {name, randomValue(random, 3)}};
                const auto result =
                    runReadTool(m_catalog, arguments.contains("key") ? "get_object" : "query_objects", arguments);
                QVERIFY2(result ? parseJson(result->text.toUtf8()).ok() : result.error().message.contains('"'),
                         toBytes(arguments).constData());
            }
        }
    }
};

BELAY_TEST(ToolsTest)
#include "tools_test.moc"
