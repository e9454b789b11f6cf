#include "models/base/digest.h"
#include "models/client/guest_call.h"
#include "tests/support/rig/rig.h"

using namespace belay;
using namespace belay::test;
using namespace std::chrono_literals;

class GuestTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;
    const GuestName client{GuestKind::Mcp, "editor"};
    const GuestName coder{GuestKind::ClaudeCode, "s1"};

    template<class C>
    Result<typename C::Reply> asBot(const C& command, const QString& name = "bot")
    {
        return sendTo(*rig->host().connect({name, Role::Agent}), command);
    }

    CallState stateOf(const CallTicket& ticket)
    {
        return must(queryOf(*rig->host().connect({"bot", Role::Agent}), GetCall{ticket.id, ticket.call}));
    }

    /// Once it has ended, or has a card that is up to someone else.
    CallState settled(const CallTicket& ticket)
    {
        CallState state;
        const bool rests = waitUntil([&] {
            state = stateOf(ticket);
            return state.done
                || (state.action
                    && (state.action->status == ActionStatus::Proposed || state.action->phase == Phase::HandedOver));
        });
        if (!rests)
            abortTest("The call went nowhere.");
        return state;
    }

    CallTicket gatedRead()
    {
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "decision": "ask"}]})"));
        return must(asBot(CallTool{client, "run_sql", {{"sql", "SELECT 6 * 7"}}}));
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { rig.reset(); }

    void aGuestReadsAsAModelDoesAndOnlyItsOwnCalls()
    {
        const CallTicket ticket = must(asBot(CallTool{client, "query_objects", {{"type", "stock"}}}));
        VERIFY_CONTAINS(settled(ticket).result, "bolts");
        QVERIFY(!settled(ticket).result.contains("7700"));
        VERIFY_ERROR(queryOf(*rig->host().connect({"eve", Role::Agent}), GetCall{ticket.id, ticket.call}),
                     ErrorCode::NotFound, "no session");
        VERIFY_ERROR(asBot(ReleaseCall{ticket.id, ticket.call}, "eve"), ErrorCode::NotFound, "no session");
        for (const char* tool : {"spawn_agent", "remember", "approve_action", "run_shell"})
            VERIFY_ERROR(asBot(CallTool{client, tool}), ErrorCode::NotFound, "no tool");
    }

    void aRetryFindsTheSameCallUntilItsResultIsCollected()
    {
        const CallTicket ticket = gatedRead();
        const ActionId card = settled(ticket).action->id;
        rig->start();
        QCOMPARE(gatedRead().call, ticket.call);
        rig->approve(card);
        rig->advanceClock(8h);
        QCOMPARE(gatedRead().call, ticket.call);
        VERIFY_CONTAINS(settled(ticket).result, "42");
        VERIFY_CONTAINS(settled(must(asBot(CallTool{client, "get_action", {{"id", card.text}}}))).result, "42");

        must(asBot(ReleaseCall{ticket.id, ticket.call, Release::Collected}));
        QVERIFY(gatedRead().call != ticket.call);
    }

    void aCancelledCallNeverRuns()
    {
        const CallTicket ticket = gatedRead();
        const ActionId card = settled(ticket).action->id;
        must(asBot(ReleaseCall{ticket.id, ticket.call, Release::Cancelled}));
        VERIFY_ERROR(rig->send(ApproveAction{card}), ErrorCode::Conflict, "cancelled");
        QCOMPARE(rig->trail(card), QStringList({"proposed", "withdrawn"}));
    }

    void aPauseHoldsAGuestsCallsAndAStopRefusesThem()
    {
        const CallTool read{client, "run_sql", {{"sql", "SELECT 6 * 7"}}};
        const SessionId id = must(asBot(read)).id;
        must(rig->send(PauseSession{id}));
        must(asBot(VisitGuest{client, Presence::Gone}));
        const CallTicket held = must(asBot(read));
        QCOMPARE(rig->rest(id).members.at(0).state, WorkState::Paused);
        QVERIFY(!stateOf(held).done);
        must(rig->send(ResumeSession{id}));
        VERIFY_CONTAINS(settled(held).result, "42");

        must(rig->send(StopSession{id}));
        VERIFY_ERROR(asBot(read), ErrorCode::Refused, "stopped");
        VERIFY_ERROR(rig->send(SendMessage{id, "Hello."}), ErrorCode::Conflict, "runs elsewhere");
        must(rig->send(ResumeSession{id}));
        VERIFY_OK(asBot(read));
        QVERIFY(rig->model().requests().empty());
    }

    void aRuleThatComesDuringAPauseHoldsForTheCallsThatWaited()
    {
        must(asBot(VisitGuest{client}));
        const SessionId id = rig->get(ListSessions{}).items.at(0).id;
        must(rig->send(PauseSession{id}));
        const CallTicket denied = must(asBot(CallTool{client, "run_sql", {{"sql", "SELECT 6 * 7"}}}));
        const CallTicket asked = must(asBot(CallTool{client, "list_actions"}));
        must(rig->send(AddRule{{.tool = "run_sql", .decision = Verdict::Deny}}));
        must(rig->send(AddRule{{.tool = "list_actions", .decision = Verdict::Ask}}));
        must(rig->send(ResumeSession{id}));
        VERIFY_CONTAINS(settled(denied).result, "Denied by the rule");
        QVERIFY(!settled(asked).done);
    }

    void whatAGuestLeftWaitingEndsWithItButForItsCards()
    {
        const CallTicket card = must(asBot(CallTool{client, "propose_action", taking("nuts", 1)}));
        QVERIFY(settled(card).action);
        must(rig->send(AddRule{{.tool = "take", .decision = Verdict::Allow, .sessionId = card.id}}));
        const CallTicket question =
            must(asBot(CallTool{client, "call_tower", {{"message", "Which?"}, {"why", "blocked"}}}));
        must(rig->send(PauseSession{card.id}));
        const CallTicket held = must(asBot(CallTool{client, "propose_action", taking("nuts", 2)}));
        must(asBot(VisitGuest{client, Presence::Gone}));
        QVERIFY(stateOf(question).done && stateOf(held).done && !stateOf(card).done);
        QVERIFY(rig->get(ListRules{}).items.empty());
    }

    void revokingATokenWithdrawsItsGuestsCards()
    {
        must(rig->send(AddToken{"bot", Role::Agent, digestOf("secret")}));
        const Action card = *settled(gatedRead()).action;
        must(rig->send(RevokeToken{"bot"}));
        QCOMPARE(rig->get(GetAction{card.id}).status, ActionStatus::Withdrawn);
        QCOMPARE(rig->get(GetSession{card.sessionId}).status, SessionStatus::Completed);
    }

    void aSilentGuestLeavesAndTakesItsAllowancesAlong()
    {
        const CallTicket ticket = must(asBot(CallTool{client, "propose_action", taking("nuts", 1)}));
        must(rig->send(ApproveAction{settled(ticket).action->id, Allowance::Session}));
        QVERIFY(waitUntil([&] { return stateOf(ticket).done; }));
        QCOMPARE(rig->get(ListRules{}).items.size(), 1U);
        rig->advanceClock(31min);
        QVERIFY(waitUntil([&] { return rig->get(GetSession{ticket.id}).status == SessionStatus::Completed; }));
        QVERIFY(rig->get(ListRules{}).items.empty());
    }

    void aCodingAgentsCardStaysApprovedUntilItReports()
    {
        const CallTicket ticket = must(asBot(CallTool{coder, "Bash", {{"command", "make"}}, "use-1"}));
        const ActionId card = settled(ticket).action->id;
        QCOMPARE(rig->approve(card).phase, Phase::HandedOver);
        rig->start();
        QCOMPARE(rig->get(GetAction{card}).status, ActionStatus::Approved);
        must(asBot(ReportCall{coder, "use-1", true}, "eve"));
        must(asBot(ReportCall{coder, "use-2", true}));
        QCOMPARE(rig->get(GetAction{card}).status, ActionStatus::Approved);
        must(asBot(ReportCall{coder, "use-1", true, "Built."}));
        QCOMPARE(rig->trail(card), QStringList({"proposed", "approved", "executed"}));
    }

    void whatIsNeverReportedIsUnknownAndItsTwinNeedsAPerson()
    {
        rig->configure(json(R"({"rules": [{"tool": "Bash", "decision": "allow"}]})"));
        const CallTool make{coder, "Bash", {{"command", "make"}}, "use-1"};
        const ActionId first = settled(must(asBot(make))).action->id;
        must(asBot(VisitGuest{coder, Presence::Gone}));
        QCOMPARE(rig->get(GetAction{first}).status, ActionStatus::Unknown);

        rig->start();
        const Action twin = *settled(must(asBot(make))).action;
        QCOMPARE(twin.status, ActionStatus::Proposed);
        VERIFY_CONTAINS(twin.remarks.join(' '), "Possible duplicate: " + first.text);
        must(rig->send(ResolveAction{first, ActionStatus::Failed, "It never ran."}));
        QCOMPARE(settled(must(asBot(make))).action->phase, Phase::HandedOver);
    }

    void aCodingAgentsSubagentsShowWithTheirTools()
    {
        GuestName helper = coder;
        helper.subagent = "Explore/1";
        const CallTicket ticket = must(asBot(CallTool{helper, "Grep", Json::object(), "use-1"}));
        const Session session = rig->get(GetSession{ticket.id});
        QCOMPARE(session.members.at(0).state, WorkState::Directing);
        QCOMPARE(session.members.at(1).tool, "Grep");
        QCOMPARE(settled(ticket).action->proposedBy, "claude-code:bot/Explore-1");
        must(rig->send(StopSession{ticket.id, "Explore-1"}));
        QCOMPARE(settled(ticket).action->status, ActionStatus::Withdrawn);
    }

    void anApprovalWithATokenRunsOnceAndOnlyWithThatToken()
    {
        const auto approveWith = [this](const char* token) {
            return must(rig->send(ApproveAction{.id = rig->propose("nuts", 1).id, .tokenDigest = digestOf(token)})).id;
        };
        const ActionId id = approveWith("first");
        rig->start();
        VERIFY_ERROR(asBot(ExecuteAction{id, "second"}), ErrorCode::Unauthorized, "wrong");
        QCOMPARE(rig->quantityOf("nuts"), 100);
        VERIFY_OK(asBot(ExecuteAction{id, "first"}));
        VERIFY_ERROR(asBot(ExecuteAction{id, "first"}), ErrorCode::Unauthorized, "used");
        QVERIFY(waitUntil([&] { return rig->get(GetAction{id}).status == ActionStatus::Executed; }));

        const ActionId late = approveWith("second");
        rig->advanceClock(6min);
        QVERIFY(!asBot(ExecuteAction{late, "second"}));
        QCOMPARE(rig->get(GetAction{late}).status, ActionStatus::Expired);
        QCOMPARE(rig->quantityOf("nuts"), 99);
    }

    void aLongResultArrivesWhole()
    {
        const auto bot = rig->host().connect({"bot", Role::Agent});
        const QString endless(750'000, u'é');
        rig->configure({{"actions", {{"take", {{"description", endless}}}}}});
        GuestCall call(*bot, {client, "list_actions"}, nullptr);
        std::optional<Json> result;
        connect(&call, &GuestCall::finished, this, [&result](const Result<Json>& given) { result = must(given); });
        QVERIFY(waitUntil([&result] { return result.has_value(); }));
        const QString text = stringIn(result->at("content").at(0).at("text"));
        QVERIFY(stringIn(must(parseJson(text.toUtf8())).at("actions").at(0).at("description")) == endless);
    }

    void anAnnouncementThatRanOutDoesNotHideALaterOne()
    {
        const Json arguments = {{"sql", "SELECT 1"}};
        CallTool hooked{coder, "mcp__belay__run_sql", arguments};
        hooked.guest.subagent = "helper";
        hooked.handling = Handling::Forwarded;
        must(asBot(hooked));
        rig->advanceClock(11min);
        const CallTicket announced = must(asBot(hooked));
        QCOMPARE(must(asBot(CallTool{client, "run_sql", arguments})).id.text, announced.id.text);
    }
};

BELAY_TEST(GuestTest)
#include "guest_test.moc"
