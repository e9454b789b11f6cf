#include "models/base/digest.h"
#include "models/presentation/team_wording.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

namespace {

constexpr auto teamRules = R"({"rules": [
    {"name": "small", "tool": "take", "who": "support", "arguments": {"amount": {"max": 5}}, "decision": "allow"},
    {"name": "large", "tool": "take", "arguments": {"amount": {"above": 5}}, "decision": "ask", "approvals": 2,
     "from": "leads"}]})";

constexpr auto effectRules = R"({"rules": [
    {"name": "deletions", "tool": "*", "effect": {"ops": ["delete"], "tables": ["Holds"]}, "decision": "ask",
     "approvals": 1},
    {"name": "bulk", "tool": "*", "effect": {"min_rows": 3, "tables": ["stock"]}, "decision": "ask", "approvals": 1},
    {"name": "notes", "tool": "*", "who": "support", "effect": {"columns": ["stock.note"]}, "decision": "deny"}]})";

constexpr auto holdsSchema =
    "CREATE TABLE holds (id INTEGER PRIMARY KEY, item TEXT); INSERT INTO holds VALUES (1, 'bolts');"
    "CREATE TRIGGER release AFTER UPDATE ON stock WHEN new.quantity = 0 "
    "BEGIN DELETE FROM holds WHERE item = new.item; END";

} // namespace

class ApproversTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;
    Actor dana;
    Actor lee;
    Actor kim;
    Actor max;

    Actor hire(const QString& name, Role role, const QStringList& groups = {}, const QString& person = {})
    {
        return actorOf(must(rig->send(AddToken{name, role, digestOf(name.toUtf8()), person, groups})));
    }

    auto as(const Actor& actor, const auto& command) { return sendTo(*rig->host().connect(actor), command); }
    Action take(const Actor& actor, int amount)
    {
        return must(as(actor, ProposeAction{"take", {{"item", "nuts"}, {"amount", amount}}}));
    }
    Result<Action> edit(const Actor& actor, const QString& sql)
    {
        return as(actor, ProposeAction{"edit_rows", {{"sql", sql}}});
    }
    Action card(const ActionId& id) { return rig->get(GetAction{id}); }
    Action cardOf(const SessionId& id) { return card(rig->rest(id).pendingActions.at(0)); }

    Action ended(const ActionId& id)
    {
        if (!waitUntil([&] { return !isOpen(card(id).status); }))
            abortTest("The action did not end.");
        return card(id);
    }

    Action approvedByLeads(const ActionId& id)
    {
        must(as(lee, ApproveAction{id}));
        must(as(kim, ApproveAction{id}));
        return ended(id);
    }

    Actor signIn(const QString& name, const QStringList& groups, const QString& subject = "id 1")
    {
        const Actor fresh{.name = name, .role = Role::Operator, .groups = groups, .via = Road::SignIn};
        return actorOf(must(as(fresh, AddOwnToken{digestOf(newSecret().toUtf8()), 1h, subject})));
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->configure(json(teamRules));
        rig->start();
        dana = hire("dana", Role::Member, {"support"});
        lee = hire("lee", Role::Operator, {"leads"});
        kim = hire("kim", Role::Operator, {"leads"});
        max = hire("max", Role::Operator, {"leads"});
    }

    void cleanup()
    {
        QCOMPARE(rig->get(VerifyAudit{}).problem, "");
        rig.reset();
    }

    void aSmallOneRunsAtOnceOnlyForWhoeverTheRuleNames()
    {
        QCOMPARE(ended(take(dana, 5).id).decidedBy(), "rule:small");
        const Action own = take(lee, 4);
        QCOMPARE(own.status, ActionStatus::Proposed);
        QVERIFY(own.needs.empty());
        QCOMPARE(must(as(lee, ApproveAction{own.id})).approvals.at(0).by.name, "lee");

        rig->model().script({Turn::calls("propose_action", taking("bolts", 1)), Turn::says("Done."),
                             Turn::calls("propose_action", taking("bolts", 2))});
        const SessionId id = must(as(dana, StartSession{.prompt = "Take one."})).id;
        QCOMPARE(rig->rest(id).status, SessionStatus::Completed);
        QCOMPARE(rig->quantityOf("bolts"), 9);
        must(as(lee, SendMessage{id, "And two more."}));
        QCOMPARE(cardOf(id).status, ActionStatus::Proposed);
    }

    void whoeverSendsAHookItsBodyCannotApproveWhatComesOfIt()
    {
        const Json job = {
            {"hook", true}, {"action", "take"}, {"params", {{"item", "nuts"}}}, {"from", {{"amount", "amount"}}}};
        rig->configure({{"automations", {{"job", job}}}});
        const AddToken leesHook{.tokenName = "lee-hook",
                                .role = Role::Hook,
                                .digest = digestOf("lee-hook"),
                                .person = "lee",
                                .automation = "job"};
        const Action large =
            cardOf(must(as(actorOf(must(rig->send(leesHook))), RunAutomation{"job", toText({{"amount", 50}})})).id);
        VERIFY_ERROR(as(lee, ApproveAction{large.id}), ErrorCode::Forbidden, "did not ask for it");
        QCOMPARE(large.needs.at(0).people, QStringList({"kim", "max"}));
    }

    void norCanWhoeverPressedRunNow()
    {
        const Json job = {{"schedule", "0 0 1 7 *"},
                          {"timezone", "UTC"},
                          {"action", "take"},
                          {"params", {{"item", "nuts"}, {"amount", 50}}}};
        rig->configure({{"automations", {{"job", job}}}});
        const Action large = cardOf(must(as(lee, RunAutomation{"job"})).id);
        VERIFY_ERROR(as(lee, ApproveAction{large.id}), ErrorCode::Forbidden, "did not ask for it");
    }

    void aLargeOneWaitsForTwoLeadsAcrossARestart()
    {
        const Actor leesPhone = hire("lee-phone", Role::Operator, {"leads"}, "Lee");
        const Actor olga = hire("olga", Role::Operator);
        const Action large = take(dana, 50);
        QCOMPARE(TeamWording::needs(large), "Needs 2 of leads");
        VERIFY_ERROR(as(olga, ApproveAction{large.id}), ErrorCode::Forbidden, "needs one of leads");
        VERIFY_ERROR(as(lee, ApproveAction{.id = large.id, .digest = "other"}), ErrorCode::Conflict, "not the card");

        const Action half = must(as(lee, ApproveAction{.id = large.id, .digest = large.digest}));
        QCOMPARE(half.status, ActionStatus::Proposed);
        QCOMPARE(half.needs.at(0).people, QStringList({"kim", "max"}));
        QVERIFY(!isMine(half));
        rig->start();
        VERIFY_ERROR(as(leesPhone, ApproveAction{large.id}), ErrorCode::Forbidden, "already");
        QVERIFY(must(queryOf(*rig->host().connect(lee), ListActions{.mine = true})).items.empty());
        QCOMPARE(must(queryOf(*rig->host().connect(kim), ListActions{.mine = true})).items.size(), 1U);
        QCOMPARE(rig->quantityOf("nuts"), 100);

        must(as(kim, ApproveAction{large.id}));
        VERIFY_CONTAINS(TeamWording::toRequester(ended(large.id)), "is done. Approved by lee and kim.");
        QCOMPARE(rig->quantityOf("nuts"), 50);
        QCOMPARE(rig->trail(large.id), QStringList({"proposed", "voted", "approved", "executed"}));
    }

    void whoeverAskedSteeredOrEditedCannotApprove()
    {
        rig->model().script({Turn::says("How many?"), Turn::calls("propose_action", taking("nuts", 50))});
        const SessionId id = rig->rest(must(as(lee, StartSession{.prompt = "Take some."})).id).id;
        must(as(kim, SteerAgent{id, "ops", "Fifty."}));
        const Action first = cardOf(id);
        VERIFY_CONTAINS(TeamWording::lines(first).at(0).text, "Too few are eligible, only max");
        must(as(max, ApproveAction{first.id}));

        const Action second = must(as(max, EditAction{first.id, {{"amount", 60}}}));
        QVERIFY(second.approvals.empty());
        VERIFY_CONTAINS(TeamWording::lines(second).at(0).text, "Nobody is eligible");
        for (const Actor& lead : {lee, kim, max})
            VERIFY_ERROR(as(lead, ApproveAction{second.id}), ErrorCode::Forbidden, "did not ask");
        QCOMPARE(card(second.id).status, ActionStatus::Proposed);
    }

    void aReasonForRejectingSteersTheNextCardButNotOneAskedForAnew()
    {
        rig->model().script({Turn::calls("propose_action", taking("nuts", 50)),
                             Turn::calls("propose_action", taking("nuts", 99)), Turn::says("As you like."),
                             Turn::calls("propose_action", taking("nuts", 98))});
        const SessionId id = must(as(dana, StartSession{.prompt = "Take some."})).id;
        must(as(lee, RejectAction{cardOf(id).id, "Make it 99."}));
        const Action advised = cardOf(id);
        QCOMPARE(advised.needs.at(0).people, QStringList({"kim", "max"}));
        must(as(kim, RejectAction{advised.id}));
        rig->rest(id);
        must(as(dana, SendMessage{id, "Then 98."}));
        QCOMPARE(cardOf(id).needs.at(0).people, QStringList({"kim", "lee", "max"}));
    }

    void whoeverIsAddedOrPromotedLaterCannotApprove()
    {
        hire("vic", Role::Viewer, {"leads"});
        const Action large = take(dana, 50);
        for (const Actor& late : {hire("new", Role::Admin, {"leads"}), hire("vic2", Role::Operator, {"leads"}, "vic"),
                                  hire("as-kim", Role::Operator, {"leads"}, "kim"), signIn("sol", {"leads"})})
            VERIFY_ERROR(as(late, ApproveAction{large.id}), ErrorCode::Forbidden, "after the card was made");
        must(rig->send(RevokeToken{"max"}));
        QCOMPARE(card(large.id).needs.at(0).people, QStringList({"kim", "lee"}));
    }

    void signingInAgainOrPairingAPhoneIsNoPromotion()
    {
        const Actor before = signIn("sol", {"leads"});
        must(as(before, EndOwnToken{}));
        const Action large = take(dana, 50);
        const Actor renamed = signIn("sunny", {"leads"});
        QCOMPARE(renamed.name, "sol");
        must(as(renamed, ApproveAction{large.id}));
        const Actor phone = actorOf(must(as(lee, AddOwnToken{digestOf("phone"), 1h})));
        must(as(phone, ApproveAction{large.id}));
        QCOMPARE(TeamWording::approvers(ended(large.id)), "sol and lee");

        const Action next = take(dana, 40);
        VERIFY_ERROR(as(signIn("sol", {"leads", "audit"}), ApproveAction{next.id}), ErrorCode::Forbidden, "after");
        for (const char* taken : {"Sol", "leads"}) {
            const Actor other{.name = taken, .role = Role::Operator, .via = Road::SignIn};
            VERIFY_ERROR(as(other, AddOwnToken{digestOf("other"), 1h, "id 2"}), ErrorCode::Conflict, "belongs to");
        }
        must(rig->send(RevokeToken{"lee"}));
        QCOMPARE(std::ranges::count(rig->get(ListTokens{}).items, "lee", &AccessToken::person), 0);
    }

    void theOwnersTokenAndTheMachinesAccountsAreOnePerson()
    {
        must(rig->send(AddRule{{.tool = "edit_rows", .approvals = 1}}));
        const Actor account{.name = "root", .role = Role::Admin, .isOwner = true};
        const Actor owner{.name = ownerName, .role = Role::Admin, .isOwner = true};
        const ActionId id = must(edit(account, "UPDATE stock SET note = 'x'")).id;
        VERIFY_ERROR(as(owner, ApproveAction{id}), ErrorCode::Forbidden, "did not ask");
    }

    void aStalePreviewClearsTheVotesAndOneRejectionEndsIt()
    {
        const Action large = take(dana, 50);
        rig->shop().run("UPDATE stock SET quantity = 90 WHERE item = 'nuts'");
        const Action fresh = card(approvedByLeads(large.id).replacedBy);
        QVERIFY(fresh.approvals.empty());
        QCOMPARE(fresh.belongsTo, "dana");
        QCOMPARE(must(as(lee, ApproveAction{fresh.id})).status, ActionStatus::Proposed);
        must(as(max, RejectAction{fresh.id, "Too many."}));
        VERIFY_ERROR(as(kim, ApproveAction{fresh.id}), ErrorCode::Conflict, "rejected");
        VERIFY_CONTAINS(TeamWording::toRequester(card(fresh.id)), "was rejected by max. Too many.");
    }

    void noAllowanceTokenOrUndoGetsRoundIt()
    {
        must(rig->send(AddRule{{.name = "all", .tool = "take", .decision = Verdict::Allow}}));
        rig->model().script({Turn::calls("propose_action", taking("nuts", 50)), Turn::says("Done.")});
        const ActionId id = cardOf(must(as(dana, StartSession{.prompt = "Take."})).id).id;
        VERIFY_ERROR(as(lee, ApproveAction{id, Allowance::Session}), ErrorCode::Conflict, "would win");
        must(as(lee, ApproveAction{.id = id, .tokenDigest = digestOf("secret")}));
        VERIFY_ERROR(as(lee, ExecuteAction{id, "secret"}), ErrorCode::Unauthorized, "wrong");
        must(as(kim, ApproveAction{id}));
        ended(id);

        const Action undo = must(as(max, UndoAction{id}));
        VERIFY_ERROR(as(max, ApproveAction{undo.id}), ErrorCode::Forbidden, "did not ask");
        QCOMPARE(approvedByLeads(undo.id).status, ActionStatus::Executed);
        QCOMPARE(must(as(max, UndoAction{undo.id})).needs.at(0).rule, "large");
    }

    void aRuleForAgentsStillKeepsOneForPeopleFromAllowing()
    {
        must(rig->send(AddRule{{.tool = "take", .arguments = {{"item", "nuts"}}, .decision = Verdict::Deny}}));
        QCOMPARE(take(dana, 1).status, ActionStatus::Proposed);
    }

    void everyMatchingRuleMustBeMetAndEndingOneFreesNoCard()
    {
        const Actor fin = hire("fin", Role::Operator);
        const ActionId id = take(dana, 50).id;
        must(rig->send(AddRule{{.name = "finance", .tool = "take", .from = "fin"}}));
        must(rig->send(RevokeRule{"finance"}));
        QCOMPARE(TeamWording::needs(card(id)), "Needs 2 of leads and fin");
        must(as(lee, ApproveAction{id}));
        QCOMPARE(must(as(kim, ApproveAction{id})).status, ActionStatus::Proposed);
        VERIFY_ERROR(as(max, ApproveAction{id}), ErrorCode::Forbidden, "finance");
        must(as(fin, ApproveAction{id}));
        QCOMPARE(ended(id).status, ActionStatus::Executed);
    }

    void aRuleThatComesAfterAnApprovalStopsWhatHasNotBegun()
    {
        const ActionId id = take(lee, 1).id;
        must(as(lee, ApproveAction{.id = id, .tokenDigest = digestOf("secret")}));
        must(rig->send(AddRule{{.name = "second", .tool = "take", .approvals = 1}}));
        VERIFY_CONTAINS(must(as(lee, ExecuteAction{id, "secret"})).note, "came after its approval");
        QCOMPARE(rig->quantityOf("nuts"), 100);
    }

    void aRuleCanDemandARoad()
    {
        const Actor sol = signIn("sol", {});
        must(rig->send(AddRule{{.tool = "take", .via = {Road::SignIn}}}));
        const ActionId id = take(sol, 1).id;
        Actor inSlack = sol;
        inSlack.via = Road::Slack;
        for (const Actor& other : {inSlack, lee})
            VERIFY_ERROR(as(other, ApproveAction{id}), ErrorCode::Forbidden, "only after signing in");
        QCOMPARE(must(as(sol, ApproveAction{id})).approvals.at(0).via, Road::SignIn);
        QCOMPARE(ended(id).status, ActionStatus::Executed);
    }

    void anEffectCountsWhatTriggersDo()
    {
        rig->shop().run(holdsSchema);
        rig->configure(json(effectRules));
        const auto needsOf = [this](const QString& sql) {
            QStringList rules;
            for (const ApprovalNeed& need : must(edit(lee, sql)).needs)
                rules << need.rule;
            return rules;
        };
        QCOMPARE(needsOf("UPDATE stock SET quantity = 1 WHERE item <> 'nuts'"), QStringList());
        QCOMPARE(needsOf("UPDATE stock SET quantity = 0 WHERE item = 'bolts'"), QStringList{"deletions"});
        QCOMPARE(needsOf("UPDATE stock SET quantity = 2"), QStringList{"bulk"});
        QCOMPARE(must(edit(dana, "UPDATE stock SET note = 'x' WHERE item = 'nuts'")).decidedBy(), "rule:notes");
        QCOMPARE(must(edit(dana, "UPDATE stock SET quantity = 7 WHERE item = 'nuts'")).status, ActionStatus::Proposed);
    }

    void anImportAndAPartAreJudgedByTheirOwnRows()
    {
        rig->configure(json(effectRules));
        const QByteArray sheet = "item,quantity\nbolts,1\nnuts,2\nscrews,3\n";
        const ImportPlan plan = rig->get(PlanImport{"shop", "stock", "stock.csv", sheet.toBase64()});
        const Action import = must(as(lee, plan.proposal.value()));
        VERIFY_ERROR(as(lee, ApproveAction{import.id}), ErrorCode::Forbidden, "bulk");

        must(rig->send(AddRule{{.name = "any", .tool = "edit_rows", .approvals = 1}}));
        const ActionId whole = must(edit(lee, "UPDATE stock SET quantity = 7")).id;
        const Action part = must(as(kim, EditAction{.id = whole, .exclude = {{"stock", {{"item", "nuts"}}}}}));
        for (const Actor& behind : {lee, kim})
            VERIFY_ERROR(as(behind, ApproveAction{part.id}), ErrorCode::Forbidden, "\"any\" needs somebody");
    }

    void onlyAnAdminBreaksTheGlassAndEverybodyHears()
    {
        const auto bystander = rig->host().connect(hire("bo", Role::Member));
        QString heard;
        connect(bystander.get(), &Connection::updated, this, [&heard](const Update& update) {
            for (const Event& event : update.events)
                heard += event.actionId.text + TeamWording::glassBroken(event);
        });
        const ActionId id = rig->propose("nuts", 50).id;
        VERIFY_ERROR(as(lee, ApproveAction{.id = id, .breakGlass = "Now."}), ErrorCode::Forbidden, "break the glass");
        VERIFY_ERROR(rig->send(ApproveAction{.id = id, .breakGlass = " "}), ErrorCode::Invalid, "reason");
        must(rig->send(ApproveAction{.id = id, .breakGlass = "The line stands still."}));
        QCOMPARE(ended(id).status, ActionStatus::Executed);
        QCOMPARE(rig->trail(id), QStringList({"proposed", "broken", "approved", "executed"}));
        QTRY_COMPARE(heard, "ada broke the glass to approve take past its rules: The line stands still.");
    }

    void aVoteThatIsPutIntoTheStoreFailsTheAudit()
    {
        const ActionId id = take(dana, 50).id;
        const auto setVotes = [&](const char* votes) {
            rig->stop();
            Database(rig->storePath())
                .run(QString("UPDATE actions SET record = json_set(record, '$.action.approvals', %1)").arg(votes));
            rig->start();
        };
        setVotes("json_array(json_object('by', 'lee'))");
        VERIFY_CONTAINS(rig->get(VerifyAudit{}).problem, "decision of action " + id.text);
        setVotes("json_array()");
    }

    void aRuleIsTriedAgainstTheCardsOfItsDays()
    {
        take(lee, 1);
        rig->advanceClock(std::chrono::days(31));
        const ActionId small = take(lee, 2).id;
        const ActionId large = take(lee, 20).id;
        take(kim, 3);
        const Rule rule{.tool = "take", .decision = Verdict::Allow, .who = "lee"};
        const RuleTrials trials = rig->get(TryRule{rule});
        QCOMPARE(trials.examined, 3);
        QCOMPARE(trials.items.size(), 2U);
        QCOMPARE(trials.items[0].action.id, large);
        QCOMPARE(trials.items[0].overruledBy, "large");
        QCOMPARE(trials.items[1].action.id, small);
        QCOMPARE(trials.items[1].overruledBy, "");
        QCOMPARE(rig->get(TryRule{rule, 60}).items.size(), 3U);
        QCOMPARE(rig->get(ListRules{}).items.size(), 2U);
        VERIFY_ERROR(queryOf(rig->connection(), TryRule{{.tool = "taek"}}), ErrorCode::Invalid, "take");
    }

    void aRuleThatMakesNoSenseIsRefused()
    {
        const auto add = [this](const Rule& rule) { return rig->send(AddRule{rule}); };
        VERIFY_ERROR(add({.tool = "take", .decision = Verdict::Allow, .approvals = 1}), ErrorCode::Invalid,
                     "that asks");
        VERIFY_ERROR(add({.tool = "take", .approvals = 0}), ErrorCode::Invalid, "from 1");
        VERIFY_ERROR(add({.tool = "take", .from = "lead*"}), ErrorCode::Invalid, "no pattern");
        VERIFY_ERROR(add({.tool = "take", .effect = RuleEffect{}}), ErrorCode::Invalid, "must have");
        VERIFY_ERROR(add({.tool = "take", .effect = RuleEffect{5}}), ErrorCode::Invalid, "min_rows");
    }
};

BELAY_TEST(ApproversTest)
#include "approvers_test.moc"
