#include "app/tools/catalog/usable_tools.h"
#include "models/base/name_lookup.h"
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
        const QStringList allowed{"type",  "description", "properties",          "required",
                                  "items", "enum",        "additionalProperties"};
        for (const auto& item : schema.items())
            QVERIFY2(allowed.contains(QString::fromStdString(item.key())), item.key().c_str());
        QVERIFY(member(schema, "type").is_string());
        QCOMPARE(schema.contains("items"), member(schema, "type") == "array");
        for (const Json& name : member(schema, "required"))
            QVERIFY(schema.at("properties").contains(name.get<std::string>()));
        for (const Json& child : member(schema, "properties"))
            verifyPortable(child);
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
                 "describe_ontology find query_objects get_object run_sql list_actions propose_action get_action "
                 "withdraw_action publish_dashboard get_dashboard spawn_agent call_tower remember");
    }

    void aRequestCarriesOnlyWhatTheWorkspaceCanUse()
    {
        const auto offered = [](const Config& config) { return builtInToolsFor(namesOf(builtInTools()), config); };
        QCOMPARE(namesOf(offered({})).join(' '), "spawn_agent call_tower remember");

        Config config{.sources = {m_data.config()}};
        const QList<ToolSpec> readOnly = offered(config);
        QVERIFY(namesOf(readOnly).filter("action").isEmpty());
        QVERIFY(!toText(readOnly.at(namesOf(readOnly).indexOf("publish_dashboard")).inputSchema).contains("actions"));
        const ToolSpec sql = readOnly.at(namesOf(readOnly).indexOf("run_sql"));
        VERIFY_CONTAINS(sql.description, "The dialect is SQLite.");
        QVERIFY(!sql.inputSchema.at("properties").contains("source"));

        config.sources = {{.name = "crm", .url = "https://crm.test"}, {.name = "erp", .url = "https://erp.test"}};
        const QList<ToolSpec> remote = offered(config);
        QVERIFY(namesOf(remote).contains("propose_action") && !namesOf(remote).contains("run_sql"));
        QVERIFY(remote.front().inputSchema.at("properties").contains("source"));
    }

    void theOntologyCanBeNarrowedToSomeTypes()
    {
        const Json all = resultOf(m_catalog, "describe_ontology").at("sources").at(0);
        QCOMPARE(all.at("types").size(), 6U);
        QVERIFY(!toText(all).contains("cost"));
        const Json some = resultOf(m_catalog, "describe_ontology", R"({"type": ["categories", "notes"]})");
        QCOMPARE(some.at("sources").at(0).at("types").size(), 2U);
        QCOMPARE(some.at("sources").at(0).at("types").at("categories"),
                 Json({{"fields", Json::array({"id INTEGER; generated key", "name TEXT"})},
                       {"referred_by", {{"products", Json::array({"category"})}}},
                       {"rows", 2}}));
    }

    void everyOneOfThousandsOfTablesCanBeReached()
    {
        QString sql =
            "PRAGMA writable_schema = ON; BEGIN; CREATE TABLE ledger (refund_reason /* Why money went back */);";
        // Written into the schema directly, since SQLite reads all of it again for each CREATE.
        for (int i = 1; i < 2000; ++i) {
            sql +=
                QString("INSERT INTO sqlite_schema VALUES ('view', '%1', '%1', 0, 'CREATE VIEW %1 AS SELECT 1 AS id');")
                    .arg("warehouse_report_" + QString::number(i));
        }
        const SampleData data(sql + "COMMIT");
        const Catalog catalog = must(Catalog::open({data.config()}, {}, {.queryTime = std::chrono::minutes(2)}));
        const auto described = [&catalog](const Json& arguments) {
            const QString text = must(runReadTool(catalog, "describe_ontology", arguments)).text;
            return text.size() < 24 * kibibyte ? json(qUtf8Printable(text))["sources"][0] : Json();
        };
        Json names = Json::object();
        for (Json page = 1; !page.is_null();) {
            const Json source = described({{"page", page}});
            names.update(source.at("types"));
            page = member(source, "next_page");
        }
        QCOMPARE(names.size(), 2000U);
        for (const char* words : {"refund", "MONEY", "legder"})
            QCOMPARE(described({{"search", words}})["types"]["ledger"]["fields"].size(), 1U);
        QCOMPARE(described({{"search", "warehouse report 1999"}})["types"]["warehouse_report_1999"]["view"],
                 Json("SELECT 1 AS id"));
    }

    void aResultFitsAModelsWindow()
    {
        const auto rowsOf = [this](int count, int characters) {
            const QString sql = QString("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %1) "
                                        "SELECT i, replace(hex(zeroblob(%2)), '00', 'é') FROM n")
                                    .arg(count)
                                    .arg(characters);
            const QByteArray text = must(runReadTool(m_catalog, "run_sql", {{"sql", sql}})).text.toUtf8();
            return text.size() < 41 * kibibyte ? must(parseJson(text)) : Json();
        };
        const Json few = rowsOf(100, 9000);
        QCOMPARE(few.at("cut"), Json(false));
        QCOMPARE(few.at("rows").at(99).at(1), Json({{"text_start", QString(80, u'é')}, {"characters", 9000}}));
        VERIFY_CONTAINS(stringIn(few.at("note")), "shortened");
        const Json many = rowsOf(900, 100);
        QCOMPARE(many.at("cut"), Json(true));
        QCOMPARE(many.at("row_count"), Json(many.at("rows").size()));
        QCOMPARE(stringIn(rowsOf(1, 9000).at("rows").at(0).at(1)).size(), 9000);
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
