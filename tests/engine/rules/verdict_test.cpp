#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class VerdictTest : public QObject
{
    Q_OBJECT

    /// What becomes of a coding agent's call under these rules.
    static QString verdictOn(const Json& rules, const QString& tool, const Json& arguments)
    {
        World world;
        world.configuredRules = must(decode<std::vector<Rule>>(rules));
        must(world.command(CallTool{{GuestKind::Codex}, tool, arguments}, Role::Agent));
        if (world.state().actions.empty())
            return "deny";
        return world.state().actions.begin()->second.action.status == ActionStatus::Approved ? "allow" : "ask";
    }

    static Json rule(const char* decision, const char* tool, const Json& arguments = {})
    {
        return {{"name", decision}, {"decision", decision}, {"tool", tool}, {"arguments", arguments}};
    }

private slots:
    void patterns_data()
    {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("text");
        QTest::addColumn<bool>("matches");
        const auto row = [](const char* pattern, const char* text, bool matches) {
            QTest::addRow("%s on %s", pattern, text) << pattern << text << matches;
        };
        row("*", "", true);
        row("a", "ab", false);
        row("a*", "a", true);
        row("a*a", "a", false);
        row("*__*", "files__read", true);
        row("a*b*c", "abbcbc", true);
        row("a*b*c", "acb", false);
        row("a**c", "abc", true);
        row("a.c", "abc", false);
        row("[a]?", "[a]?", true);
    }

    void patterns()
    {
        QFETCH(QString, pattern);
        QFETCH(QString, text);
        QTEST(matchesPattern(pattern, text), "matches");
    }

    void theStrictestRuleDecidesInAnyOrderAndTheDefaultIsToAsk()
    {
        const auto verdict = [](const Json& rules) { return verdictOn(rules, "Bash", Json::object()); };
        QCOMPARE(verdict(Json::array()), "ask");
        QCOMPARE(verdict(Json::array({rule("allow", "Ba*")})), "allow");
        QCOMPARE(verdict(Json::array({rule("allow", "Edit")})), "ask");
        QCOMPARE(verdict(Json::array({rule("allow", "Bash"), rule("ask", "*")})), "ask");
        QCOMPARE(verdict(Json::array({rule("deny", "*"), rule("allow", "Bash")})), "deny");
        QCOMPARE(verdict(Json::array({rule("allow", "Bash"), rule("ask", "Bash"), rule("deny", "*")})), "deny");
    }

    void whatIsKeptFromQueriesIsKeptFromFind()
    {
        const Json rules = Json::array({rule("allow", "*"), rule("deny", "query_objects", {{"type", "staff*"}})});
        QCOMPARE(verdictOn(rules, "find", {{"text", "Ann"}}), "deny");
        QCOMPARE(verdictOn(rules, "find", {{"text", "Ann"}, {"type", "staff"}}), "deny");
        QCOMPARE(verdictOn(rules, "find", {{"text", "Ann"}, {"type", "clients"}}), "allow");
    }

    void aStarThatAllowsCoversNoSecondCommandAndNoParentFolder_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("plain") << "git log a..b"
                               << "allow";
        for (const char* rest : {"a; rm b", "a && rm b", "a | sh", "`rm b`", "$X", "a > b", "a\nrm b", "../b", "a/.."})
            QTest::newRow(rest) << QString("git ") + rest << "ask";
        QTest::newRow("case") << "GIT log"
                              << "ask";
    }

    void aStarThatAllowsCoversNoSecondCommandAndNoParentFolder()
    {
        QFETCH(QString, command);
        QTEST(verdictOn(Json::array({rule("allow", "Bash", {{"command", "git *"}})}), "Bash", {{"command", command}}),
              "verdict");
    }

    void aDenialIsReadWidelyAndAnAllowanceNarrowly()
    {
        const Json denying = Json::array({rule("deny", "*", {{"path", "rm -rf *"}})});
        QCOMPARE(verdictOn(denying, "T", {{"path", " RM  -rf /; true"}}), "deny");
        QCOMPARE(verdictOn(denying, "T", {{"path", Json::array({"ls", "rm -rf a"})}}), "deny");
        QCOMPARE(verdictOn(denying, "T", Json::object()), "ask");

        const Json edits = json(R"({"edits": [{"text": "a"}, {"text": "a secret"}]})");
        QCOMPARE(verdictOn(Json::array({rule("deny", "*", {{"edits.text", "*secret*"}})}), "T", edits), "deny");
        QCOMPARE(verdictOn(Json::array({rule("allow", "*", {{"edits.text", "a"}})}), "T", edits), "ask");

        const Json allowing = Json::array({rule("allow", "*", {{"in.paths", "notes/*"}, {"count", 5}})});
        const auto with = [&allowing](const Json& paths, const Json& count) {
            return verdictOn(allowing, "T", {{"in", {{"paths", paths}}}, {"count", count}, {"in.paths", "notes/a"}});
        };
        QCOMPARE(with(Json::array({"notes/a", "notes/b"}), 5), "allow");
        QCOMPARE(with(Json::array({"notes/a", "keys/b"}), 5), "ask");
        QCOMPARE(with(Json::array(), 5), "ask");
        QCOMPARE(with("notes/a", 50), "ask");
    }

    void aRangeComparesNumbersAndErrsTowardsAPerson()
    {
        const Json rules = Json::array(
            {rule("allow", "T", {{"n", {{"min", 1}, {"below", 50}}}}), rule("deny", "T", {{"n", {{"above", 100}}}})});
        const auto with = [&rules](const Json& number) { return verdictOn(rules, "T", {{"n", number}}); };
        for (const Json& number : json(R"([1, 49.9, "7", [1, 2]])"))
            QCOMPARE(with(number), "allow");
        for (const Json& number : json(R"([0, 50, 100, null, [1, 60]])"))
            QCOMPARE(with(number), "ask");
        for (const Json& number : json(R"([100.5, "1e3", "lots", [1, 101]])"))
            QCOMPARE(with(number), "deny");
    }

    void aStoredRuleThatAllowsSqlByAPatternAllowsNothing()
    {
        const Json rules = Json::array({rule("allow", "T", {{"query", "DELETE FROM t WHERE id = *"}})});
        QCOMPARE(verdictOn(rules, "T", {{"query", "DELETE FROM t WHERE id = 1 OR true"}}), "ask");
    }

    void aRuleNamesAGuestByItsKindOrItsToken()
    {
        for (const auto& [agent, verdict] : {std::pair("codex", "allow"), {"ada", "allow"}, {"claude-code", "ask"}}) {
            Json allowing = rule("allow", "*");
            allowing["agent"] = agent;
            QCOMPARE(verdictOn(Json::array({allowing}), "Bash", Json::object()), verdict);
        }
    }
};

BELAY_TEST(VerdictTest)
#include "verdict_test.moc"
