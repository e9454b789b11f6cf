#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class StandingTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    Session take(const char* item, int amount, const SessionId& within = {})
    {
        rig->model().script({Turn::calls("propose_action", taking(item, amount)), Turn::says("Done.")});
        return within.isEmpty() ? rig->ask() : rig->rest(must(rig->send(SendMessage{within, "More."})).id);
    }

    SeenResult lastResult() { return rig->model().requests().back().results.back(); }

    QStringList actorsOf(EventType type)
    {
        QStringList actors;
        for (const Event& event : rig->get(ListEvents{.limit = maxPageSize}).items) {
            if (event.type == type)
                actors << event.actor;
        }
        return actors;
    }

    Action proposeAsAgent(const char* sql)
    {
        const auto bot = rig->host().connect({"bot", Role::Agent});
        return must(sendTo(*bot, ProposeAction{"edit_rows", {{"sql", sql}}}));
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aRuleApprovesUnderItsOwnName()
    {
        rig->configure(json(R"({"rules": [
            {"name": "few bolts", "tool": "propose_action", "arguments": {"params.item": "bolts"}, "decision": "allow"}]})"));
        QCOMPARE(take("bolts", 3).status, SessionStatus::Completed);
        QCOMPARE(rig->quantityOf("bolts"), 7);
        QCOMPARE(actorsOf(EventType::ActionApproved), QStringList{"rule:few bolts"});
        QCOMPARE(take("nuts", 3).pendingActions.size(), 1U);
    }

    void aDeniedCallNeverRunsAndASubagentCannotMakeIt()
    {
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "agent": "ops", "decision": "deny"}]})"));
        const Turn reading = Turn::calls("run_sql", {{"sql", "SELECT 1"}});
        rig->model().script({reading, Turn::calls("spawn_agent", {{"agent", "reader"}, {"task", "Read."}}), reading,
                             Turn::says("I may not."), Turn::says("Nor may I.")});
        QCOMPARE(rig->ask().answer, "Nor may I.");
        QCOMPARE(actorsOf(EventType::CallDenied), QStringList({"rule:rules[0]", "rule:rules[0]"}));
        QVERIFY(rig->model().requests().at(3).results.back().isError);
        VERIFY_CONTAINS(rig->model().requests().at(3).results.back().text, "Denied by the rule");
    }

    void aRuleCanMakeEvenAReadWaitForAPerson()
    {
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "decision": "ask"}]})"));
        rig->model().script({Turn::calls("run_sql", {{"sql", "SELECT 6 * 7"}}), Turn::says("Read.")});
        const Session session = rig->ask();
        QCOMPARE(session.pendingActions.size(), 1U);
        VERIFY_ERROR(rig->send(ApproveAction{session.pendingActions.front(), Allowance::Session}), ErrorCode::Conflict,
                     "ask each time");
        rig->start();
        QCOMPARE(rig->approve(session.pendingActions.front()).status, ActionStatus::Executed);
        QCOMPARE(rig->rest(session.id).answer, "Read.");
        VERIFY_CONTAINS(lastResult().text, "42");
    }

    void anAllowanceForASessionHoldsOnlyThereAndUntilItIsRevoked()
    {
        const Session first = take("nuts", 1);
        const auto bob = rig->host().connect({"bob", Role::Operator});
        VERIFY_OK(sendTo(*bob, ApproveAction{first.pendingActions.front(), Allowance::Session}));
        QVERIFY(waitUntil([&] { return rig->get(GetSession{first.id}).status == SessionStatus::Completed; }));
        QCOMPARE(take("nuts", 2, first.id).status, SessionStatus::Completed);
        QCOMPARE(rig->quantityOf("nuts"), 97);

        const Rule rule = rig->get(ListRules{}).items.at(0);
        QCOMPARE(rule.createdBy, "bob");
        rig->model().script({Turn::calls("propose_action", taking("nuts", 3))});
        QCOMPARE(rig->ask().pendingActions.size(), 1U);
        VERIFY_OK(sendTo(*bob, RevokeRule{rule.name}));
        QCOMPARE(take("nuts", 4, first.id).pendingActions.size(), 1U);
    }

    void onlyAnAdminAllowsAlwaysAndThatOutlastsARestart()
    {
        const Session first = take("nuts", 1);
        const ApproveAction always{first.pendingActions.front(), Allowance::Always};
        VERIFY_ERROR(sendTo(*rig->host().connect({"bob", Role::Operator}), always), ErrorCode::Forbidden, "outlasts");
        QCOMPARE(rig->get(GetAction{always.id}).status, ActionStatus::Proposed);
        VERIFY_OK(rig->send(always));
        QVERIFY(waitUntil([&] { return rig->get(GetSession{first.id}).status == SessionStatus::Completed; }));

        rig->start();
        QCOMPARE(take("nuts", 2).status, SessionStatus::Completed);
        const Rule rule = rig->get(ListRules{}).items.at(0);
        QCOMPARE(describeRule(rule), "allow take for ops, 20 times an hour");
        VERIFY_ERROR(sendTo(*rig->host().connect({"bob", Role::Operator}), RevokeRule{rule.name}), ErrorCode::Forbidden,
                     "outlasts");
    }

    void aRuleByEffectSeesIndirectChangesAndEnds()
    {
        must(rig->send(AddRule{{.tool = "edit_rows",
                                .decision = Verdict::Allow,
                                .effect = RuleEffect{2, {"stock.note"}},
                                .expiresAt = currentTime() + 1h}}));
        QCOMPARE(proposeAsAgent("UPDATE stock SET note = 'a'").status, ActionStatus::Proposed);
        QCOMPARE(proposeAsAgent("UPDATE stock SET note = 'b', quantity = 1 WHERE item = 'nuts'").status,
                 ActionStatus::Proposed);
        QCOMPARE(proposeAsAgent("DELETE FROM stock WHERE item = 'nuts'").status, ActionStatus::Proposed);
        const Action allowed = proposeAsAgent("UPDATE stock SET note = 'c' WHERE quantity = 10");
        QVERIFY(waitUntil([&] { return rig->get(GetAction{allowed.id}).status == ActionStatus::Executed; }));

        rig->shop().run("CREATE TRIGGER t AFTER UPDATE OF note ON stock WHEN new.note = 'd' "
                        "BEGIN UPDATE stock SET quantity = 0 WHERE item = 'bolts'; END");
        QCOMPARE(proposeAsAgent("UPDATE stock SET note = 'd' WHERE item = 'nuts'").status, ActionStatus::Proposed);
        rig->advanceClock(61min);
        QCOMPARE(proposeAsAgent("UPDATE stock SET note = 'e' WHERE item = 'nuts'").status, ActionStatus::Proposed);
        QVERIFY(rig->get(ListRules{}).items.empty());
    }

    void aLaterDenialStopsACardAndAHeldApproval()
    {
        rig->model().script(
            {Turn::calls("propose_action", taking("nuts", 1)).andCalls("propose_action", taking("bolts", 1)),
             Turn::says("Done.")});
        const Session session = rig->ask();
        must(rig->send(PauseSession{session.id}));
        QCOMPARE(rig->approve(session.pendingActions.at(0)).phase, Phase::Held);
        must(rig->send(AddRule{{.name = "freeze", .tool = "take", .decision = Verdict::Deny}}));
        VERIFY_ERROR(rig->send(ApproveAction{session.pendingActions.at(1)}), ErrorCode::Conflict, "freeze");
        must(rig->send(ResumeSession{session.id}));
        QVERIFY(waitUntil(
            [&] { return rig->get(GetAction{session.pendingActions.at(0)}).status == ActionStatus::Withdrawn; }));
        QCOMPARE(rig->quantityOf("nuts") + rig->quantityOf("bolts"), 110);
    }

    void rulesBindATokenWithTheAgentRoleButNoOperator()
    {
        rig->configure(json(R"({"rules": [{"name": "no", "tool": "*", "decision": "deny"}]})"));
        const Action denied = proposeAsAgent("DELETE FROM stock");
        QCOMPARE(denied.status, ActionStatus::Rejected);
        QCOMPARE(denied.decidedBy(), "rule:no");
        QCOMPARE(rig->approve(rig->propose("nuts", 1).id).status, ActionStatus::Executed);
        VERIFY_ERROR(rig->send(RevokeRule{"no"}), ErrorCode::Conflict, "belay.json");
    }
};

BELAY_TEST(StandingTest)
#include "standing_test.moc"
