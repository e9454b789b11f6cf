#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

/// What rules that allow cover, and for how long.
class AllowanceTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;
    SessionId session;
    int serial = 0;

    /// Whether a rule approves it. A card that is left is rejected.
    bool runsUnasked(const QString& sql)
    {
        const Session rested = say(sql);
        for (const ActionId& card : rested.pendingActions)
            must(rig->send(RejectAction{card}));
        waitForTheEnd();
        const Action last = rig->get(ListActions{}).items.front();
        if (last.params["sql"] != Json(sql))
            abortTest("It was not proposed: " + sql);
        return last.decidedBy().startsWith("rule:");
    }

    Session say(const QString& sql)
    {
        rig->model().script({Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", sql}}}}),
                             Turn::says("Done.")});
        if (!session.isEmpty())
            return rig->rest(must(rig->send(SendMessage{session, "More."})).id);
        Session first = rig->ask();
        session = first.id;
        return first;
    }

    void waitForTheEnd()
    {
        if (!waitUntil([this] { return rig->get(GetSession{session}).status == SessionStatus::Completed; }))
            abortTest("The session did not end.");
    }

    void allow(const QString& sql, Allowance allowance = Allowance::Session)
    {
        must(rig->send(ApproveAction{say(sql).pendingActions.at(0), allowance}));
        waitForTheEnd();
    }

    /// As a token with the agent role, one after another. Returns how many a rule approved.
    int noteTimes(int count)
    {
        const auto bot = rig->host().connect({"bot", Role::Agent});
        int approved = 0;
        while (count-- > 0) {
            const QString sql = QString("UPDATE stock SET note = 'n%1' WHERE item = 'nuts'").arg(++serial);
            const Action action = must(sendTo(*bot, ProposeAction{"edit_rows", {{"sql", sql}}}));
            if (action.status != ActionStatus::Proposed
                && waitUntil([&] { return rig->get(GetAction{action.id}).status == ActionStatus::Executed; }))
                ++approved;
        }
        return approved;
    }

    static Json noting(const Json& more = Json::object())
    {
        Json rule =
            json(R"({"tool": "edit_rows", "decision": "allow", "effect": {"max_rows": 5, "columns": ["stock.note"]}})");
        rule.update(more);
        return rule;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
        session = {};
    }

    void cleanup() { rig.reset(); }

    void anAllowanceFromACardOfSqlCoversOnlyTheLike_data()
    {
        QTest::addColumn<bool>("always");
        QTest::newRow("session") << false;
        QTest::newRow("always") << true;
    }

    void anAllowanceFromACardOfSqlCoversOnlyTheLike()
    {
        QFETCH(bool, always);
        rig->shop().run(
            "CREATE TABLE other (item TEXT PRIMARY KEY, note TEXT); INSERT INTO other VALUES ('nuts', NULL)");
        allow("UPDATE stock SET note = 'a' WHERE item = 'nuts'", always ? Allowance::Always : Allowance::Session);
        rig->start();
        QVERIFY(runsUnasked("UPDATE stock SET note = 'b' WHERE item = 'bolts'"));
        for (const char* sql :
             {"DELETE FROM stock", "DELETE FROM stock WHERE item = 'nuts'",
              "INSERT INTO stock (item, quantity) VALUES ('pins', 1)",
              "UPDATE stock SET note = 'c' WHERE quantity = 10",
              "UPDATE stock SET note = 'c', quantity = 0 WHERE item = 'nuts'", "UPDATE other SET note = 'c'"})
            QVERIFY2(!runsUnasked(sql), sql);
    }

    void itCoversNeitherAnotherKindOfChangeNorWhatOnlyATriggerDid()
    {
        rig->shop().run("CREATE TABLE log (id INTEGER PRIMARY KEY, item TEXT);"
                        "CREATE TRIGGER t AFTER INSERT ON stock BEGIN INSERT INTO log (item) VALUES (new.item); END");
        allow("INSERT INTO stock (item, quantity) VALUES ('pins', 1)");
        QVERIFY(runsUnasked("INSERT INTO stock (item, quantity) VALUES ('nails', 1)"));
        for (const char* sql :
             {"DELETE FROM stock WHERE item = 'pins'", "UPDATE stock SET note = 'a' WHERE item = 'pins'",
              "INSERT INTO log (item) VALUES ('forged')"})
            QVERIFY2(!runsUnasked(sql), sql);
    }

    void noRuleWithoutAnEffectAllowsSql()
    {
        rig->configure(json(
            R"({"rules": [{"tool": "*", "decision": "allow"}, {"tool": "propose_action", "decision": "allow"}]})"));
        QVERIFY(!runsUnasked("DELETE FROM stock WHERE item = 'nuts'"));
        VERIFY_ERROR(rig->send(AddRule{{.tool = "edit_rows",
                                        .arguments = {{"sql", "DELETE FROM stock WHERE rowid = *"}},
                                        .decision = Verdict::Allow}}),
                     ErrorCode::Invalid, "never by a pattern");
    }

    void aRuleForRowsAllowsTwentyInAnHourAndThenAsks()
    {
        rig->configure({{"rules", Json::array({noting()})}});
        QCOMPARE(noteTimes(12), 12);
        rig->advanceClock(40min);
        QCOMPARE(noteTimes(10), 8);
        VERIFY_CONTAINS(rig->get(ListActions{}).items.front().remarks.join(' '), "limit of 20 calls an hour");

        // Neither a restart nor a new name and place starts it afresh.
        rig->configure(
            {{"rules", Json::array({{{"tool", "run_shell"}, {"decision", "deny"}}, noting({{"name", "notes"}})})}});
        rig->start();
        QCOMPARE(noteTimes(1), 0);
        QCOMPARE(rig->get(ListRules{}).items.size(), 2U);
        rig->advanceClock(21min);
        QCOMPARE(noteTimes(14), 12);
    }

    void callsThatComeTogetherCannotOverrunItAndAnotherRuleMayStillAllow()
    {
        rig->configure(json(R"({"rules": [{"tool": "take", "decision": "allow", "max_per_hour": 1},
            {"tool": "*", "arguments": {"params.amount": {"max": 5}}, "decision": "allow", "max_per_hour": 1}]})"));
        rig->model().script({Turn::calls("propose_action", taking("nuts", 1))
                                 .andCalls("propose_action", taking("bolts", 1))
                                 .andCalls("propose_action", taking("screws", 1))});
        QCOMPARE(rig->ask().pendingActions.size(), 1U);
        QCOMPARE(rig->quantityOf("nuts") + rig->quantityOf("bolts") + rig->quantityOf("screws"), 118);
    }
};

BELAY_TEST(AllowanceTest)
#include "allowance_test.moc"
