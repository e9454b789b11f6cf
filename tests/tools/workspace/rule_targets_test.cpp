#include "app/tools/workspace/rule_targets.h"
#include "app/tools/workspace/workspace.h"
#include "tests/support/files.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class RuleTargetsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<Config> load(const Json& rule, const Json& more = Json::object())
    {
        Json config = json(R"({
            "sources": {"ops": {"url": "sqlite:ops.db", "edits": true}},
            "actions": {"transfer": {
                "params": {"depot": {}, "amount": {"type": "integer"}, "urgent": {"type": "boolean"},
                           "by": {"enum": ["air", "road"]}},
                "effects": ["DELETE FROM t"]}}})");
        config.merge_patch(more);
        config["rules"] = Json::array({rule});
        writeFile(configPath(m_folder.path()), toBytes(config));
        return loadConfig(m_folder.path(), {});
    }

    /// A denial, unless `more` says otherwise.
    static Json rule(const char* tool, const char* arguments = "{}", const char* more = "{}")
    {
        Json made = {{"tool", tool}, {"arguments", json(arguments)}, {"decision", "deny"}};
        made.update(json(more));
        return made;
    }

    static constexpr auto allow = R"({"decision": "allow"})";
    static constexpr auto byEffect = R"({"decision": "allow", "effect": {"max_rows": 5, "columns": ["t.c"]}})";
    static constexpr auto withServer = R"({"mcpServers": {"files": {"command": "true"}}})";

private slots:
    void whatCannotExistIsAnError_data()
    {
        QTest::addColumn<Json>("given");
        QTest::addColumn<QString>("expected");
        const auto row = [](const Json& given, const QString& expected) {
            QTest::newRow(toBytes(given).constData()) << given << expected;
        };
        row(rule("transfr"), R"(Did you mean "transfer")");
        row(rule("run_sqll"), R"(Did you mean "run_sql")");
        row(rule("bash", "{}", R"({"agent": "claude-code"})"), R"(Did you mean "Bash")");
        row(rule("Bsah"), "No tool or action");
        row(rule("files__read"), "No tool or action");
        row(rule("transfers_*"), "No tool or action");

        row(rule("transfer", R"({"depott": "A"})"), R"(Did you mean "depot")");
        row(rule("transfer", R"({"params.depott": "A"})"), R"(Did you mean "params.depot")");
        row(rule("transfer", R"({"depot.name": "A"})"), "has the argument");
        row(rule("*", R"({"params.depott": "A"})"), "has the argument");
        row(rule("propose_action", R"({"depot": "A"})"), "has the argument");
        row(rule("propose_action", R"({"action": "edit_rows", "params.depot": "A"})"), "has the argument");
        row(rule("propose_action", R"({"reason": "*"})", allow), "has the argument");
        row(rule("run_sql", R"({"query": "*"})"), "has the argument");
        row(rule("run_shell", R"({"cmd": "*"})"), "has the argument");
        row(rule("Bash", R"({"cmd": "*"})"), "has the argument");

        row(rule("propose_action", R"({"action": "transfr"})"), R"(It takes "transfer", "edit_rows")");
        row(rule("run_sql", R"({"source": "opps"})"), "can never match");
        row(rule("transfer", R"({"by": "sea"})"), "can never match");
        row(rule("transfer", R"({"by": "AIR"})", allow), "can never match");
        row(rule("transfer", R"({"amount": "> 100"})"), "can never match");
        row(rule("transfer", R"({"urgent": "yes"})"), "can never match");
        row(rule("transfer", R"({"depot": {"max": 5}})"), "can never match");
        row(rule("transfer", R"({"amount": {"gt": 100}})"), "must be a value");
        row(rule("transfer", R"({"amount": {"max": "100"}})"), "must be a value");
        row(rule("transfer", R"({"amount": {}})"), "must be a value");
        row(rule("transfer", R"({"params": {"depot": "A"}})"), "join the names with a dot");
        row(rule("transfer", R"({"amount": {"above": 5, "max": 5}})"), "holds no number");
        row(rule("transfer", R"({"depot": ["A", "B"]})"), "one rule for each");

        row(rule("edit_rows", R"({"sql": "UPDATE t SET c = 1 WHERE id = *"})", allow), "never by a pattern");
        row(rule("*", R"({"params.sql": "*"})", allow), "never by a pattern");
        row(rule("Bash", R"({"command": "psql -c DELETE FROM t WHERE id = *"})", allow), "never by a pattern");
        row(rule("edit_rows", "{}", allow), "only by its");
        row(rule("propose_action", R"({"action": "edit_rows"})", allow), "only by its");
        row(rule("run_shell", "{}", byEffect), "changes no rows");
        row(rule("transfer", "{}", R"({"max_per_hour": 5})"), "Only a rule that allows");
        row(rule("run_sql", "{}", R"({"decision": "allow", "max_per_hour": 5})"), "would limit nothing");
    }

    void whatCannotExistIsAnError()
    {
        QFETCH(Json, given);
        QFETCH(QString, expected);
        VERIFY_ERROR(load(given), ErrorCode::Configuration, expected);
        VERIFY_CONTAINS(load(given).error().message, "rules[0]");
    }

    void whatCanExistIsTaken()
    {
        for (const Json& given :
             {rule("*"), rule("trans*", R"({"params.depot": "A*", "amount": {"min": 5, "max": 5}})"),
              rule("transfer", R"({"depot": 7, "amount": "1*", "urgent": true, "by": "AIR"})"),
              rule("propose_action", R"({"action": "transfer", "params.by": "r*", "reason": null})"),
              rule("*", R"({"sql": "*DROP *"})"), rule("*", R"({"file_path": "*.env"})"),
              rule("query_objects", R"({"where.field": "salary", "source": "ops"})"),
              rule("publish_dashboard", R"({"spec.widgets.query.sql": "*pay*"})"),
              rule("mcp__github__*", R"({"repo": "a"})"), rule("NextYearsTool", R"({"x": 1})", R"({"agent": "codex"})"),
              rule("Bash", R"({"command": "git status*"})", allow),
              rule("edit_rows", R"({"sql": "UPDATE *"})", byEffect)})
            VERIFY_OK(load(given));
    }

    void anAllowanceOfRowsGetsAnHourlyLimit()
    {
        const auto limitOf = [this](const Json& given) { return must(load(given)).rules.at(0).maxPerHour.value_or(0); };
        QCOMPARE(limitOf(rule("transfer", "{}", allow)), 20);
        QCOMPARE(limitOf(rule("*", "{}", byEffect)), 20);
        QCOMPARE(limitOf(rule("transfer", "{}", R"({"decision": "allow", "max_per_hour": 300})")), 300);
        QCOMPARE(limitOf(rule("Read", "{}", allow)), 0);
    }

    void serversAndServicesMayHaveAnythingUntilTheyHaveSaidWhat()
    {
        Config config = must(load(rule("files__raed", R"({"pth": "a"})"), json(withServer)));
        VERIFY_ERROR(load(rule("fils__read"), json(withServer)), ErrorCode::Configuration, "No tool or action");
        Offerings offerings;
        offerings.tools["files"] = {{"read", {}, json(R"({"properties": {"path": {"type": "string"}}})")}};
        VERIFY_ERROR(fitRule(config.rules.at(0), config, offerings), ErrorCode::Invalid, "files__read");
        VERIFY_ERROR(fitRule({.tool = "files__*", .arguments = {{"pth", "a"}}}, config, offerings), ErrorCode::Invalid,
                     R"(Did you mean "path")");
        VERIFY_OK(fitRule({.tool = "files__read", .arguments = {{"path", "a"}}}, config, offerings));

        const Json service = {{"sources", {{"far", {{"url", "http://127.0.0.1:9/"}}}}},
                              {"actions", {{"transfer", {{"source", "ops"}}}}}};
        config = must(load(rule("far.refnd", R"({"params.any": 1})"), service));
        offerings.actions["far"] = {{.name = "far.refund"}};
        VERIFY_ERROR(fitRule(config.rules.at(0), config, offerings), ErrorCode::Invalid, "far.refund");
    }
};

BELAY_TEST(RuleTargetsTest)
#include "rule_targets_test.moc"
