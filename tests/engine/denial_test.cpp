#include "models/base/codec.h"
#include "tests/support/rig/rig.h"

#include <QRegularExpression>

using namespace belay;
using namespace belay::test;

/// Rules that deny come before any preview, and each preview leaves a trace.
class DenialTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;
    std::unique_ptr<Connection> bot;

    std::vector<Event> eventsOf(EventType type)
    {
        std::vector<Event> events = rig->get(ListEvents{.order = Order::OldestFirst, .limit = maxPageSize}).items;
        std::erase_if(events, [type](const Event& event) { return event.type != type; });
        return events;
    }

    /// From now on a preview could only fail, and would be in the audit.
    void breakTheSource() { rig->shop().run("ALTER TABLE stock RENAME TO gone"); }

    void start()
    {
        bot.reset();
        rig->start();
        bot = rig->host().connect({"bot", Role::Agent});
    }

    QString resultOf(const QString& tool, const Json& arguments)
    {
        rig->model().script({Turn::calls(tool, arguments), Turn::says("Done.")});
        rig->ask();
        return rig->model().lastRequest().results.back().text;
    }

    QString resultOf(const CallTicket& ticket)
    {
        CallState state;
        if (!waitUntil([&] { return (state = must(queryOf(*bot, GetCall{ticket.id, ticket.call}))).done; }))
            abortTest("The call did not end.");
        return state.result;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->configure(json(R"({"actions": {"take": {"params": {"amount": {"default": 7}}}}})"));
        start();
    }

    void cleanup()
    {
        bot.reset();
        rig.reset();
    }

    void aDenialHoldsHoweverItIsSpeltAndOnEveryRoad_data()
    {
        QTest::addColumn<Json>("rule");
        QTest::addColumn<Json>("call");
        const auto row = [](const char* tool, const char* arguments, const Json& call) {
            QTest::addRow("%s %s", tool, arguments)
                << Json{{"name", "no"}, {"tool", tool}, {"arguments", json(arguments)}, {"decision", "deny"}} << call;
        };
        const Json taken = {{"action", "take"}, {"params", {{"item", "nuts"}}}, {"reason", "For fun."}};
        const Json deleted = {{"action", "edit_rows"}, {"params", {{"sql", "DELETE FROM stock"}}}};
        row("take", "{}", taken);
        row("take", R"({"item": "nuts"})", taken);
        row("take", R"({"params.item": "nuts"})", taken);
        row("ta*", R"({"params.item": "NUTS", "amount": 7})", taken);
        row("*", R"({"params.amount": {"above": 5}})", taken);
        row("propose_action", R"({"action": "take", "params.amount": 7})", taken);
        row("propose_action", R"({"reason": "*fun*"})", taken);
        row("*", R"({"sql": "*delete *"})", deleted);
        row("edit_rows", R"({"source": "shop"})", deleted);
    }

    void aDenialHoldsHoweverItIsSpeltAndOnEveryRoad()
    {
        QFETCH(Json, rule);
        QFETCH(Json, call);
        rig->configure({{"rules", Json::array({rule})}});
        breakTheSource();
        VERIFY_CONTAINS(resultOf("propose_action", call), "Denied by the rule");
        Json wrapped = call;
        wrapped["params"] = toText(call["params"]);
        VERIFY_CONTAINS(resultOf("propose_action", wrapped), "Denied by the rule");
        VERIFY_CONTAINS(resultOf(must(sendTo(*bot, CallTool{{GuestKind::Mcp, "editor"}, "propose_action", call}))),
                        "Denied by the rule");
        const Action direct = must(sendTo(*bot, must(decode<ProposeAction>(call))));
        QCOMPARE(direct.status, ActionStatus::Rejected);
        QCOMPARE(direct.decidedBy(), "rule:no");
        QCOMPARE(eventsOf(EventType::CallDenied).size(), 3U);
        QCOMPARE(eventsOf(EventType::PreviewDropped).size(), 0U);
    }

    void aDeniedReadCannotHideBehindADefaultOrAString()
    {
        rig->configure(json(R"({"rules": [{"tool": "run_sql", "arguments": {"source": "shop"}, "decision": "deny"},
            {"tool": "query_objects", "arguments": {"where.field": "note"}, "decision": "deny"}]})"));
        VERIFY_CONTAINS(resultOf("run_sql", {{"sql", "SELECT 1"}}), "Denied by the rule");
        const Json where = json(R"([{"field": "note", "op": "is_null"}])");
        VERIFY_CONTAINS(resultOf("query_objects", {{"type", "stock"}, {"where", toText(where)}}), "Denied by the rule");
        VERIFY_CONTAINS(resultOf("query_objects", {{"type", "stock"}}), "bolts");
    }

    void anEditOfAnAgentsCardIsDeniedBeforeItsPreview()
    {
        rig->configure(
            json(R"({"rules": [{"tool": "take", "arguments": {"params.item": "bolts"}, "decision": "deny"}]})"));
        const Action card = must(sendTo(*bot, ProposeAction{"take", {{"item", "nuts"}}}));
        breakTheSource();
        VERIFY_ERROR(rig->send(EditAction{card.id, {{"item", "bolts"}}}), ErrorCode::Conflict, "Denied by the rule");
        QCOMPARE(rig->get(GetAction{card.id}).status, ActionStatus::Proposed);
        QCOMPARE(eventsOf(EventType::PreviewDropped).size(), 0U);
    }

    void aCallThatWasHeldBackMeetsTheRulesThatCameMeanwhile_data()
    {
        QTest::addColumn<QString>("how");
        for (const char* how : {"command", "file", "restart"})
            QTest::newRow(how) << how;
    }

    void aCallThatWasHeldBackMeetsTheRulesThatCameMeanwhile()
    {
        QFETCH(QString, how);
        const GuestName client{GuestKind::Mcp, "editor"};
        must(sendTo(*bot, VisitGuest{client}));
        const SessionId id = rig->get(ListSessions{}).items.at(0).id;
        must(rig->send(PauseSession{id}));
        const CallTicket ticket = must(sendTo(*bot, CallTool{client, "propose_action", taking("nuts", 1)}));
        breakTheSource();
        if (how == "restart") {
            bot.reset();
            rig->stop();
        }
        if (how == "command")
            must(rig->send(AddRule{{.tool = "take", .decision = Verdict::Deny}}));
        else
            rig->configure(json(R"({"rules": [{"tool": "take", "decision": "deny"}]})"));
        if (how == "restart")
            start();
        must(rig->send(ResumeSession{id}));
        VERIFY_CONTAINS(resultOf(ticket), "Denied by the rule");
        QCOMPARE(eventsOf(EventType::PreviewDropped).size(), 0U);
    }

    void aPreviewThatMakesNoCardIsAuditedWithoutItsWords()
    {
        const auto editing = [](const char* sql) { return Json{{"action", "edit_rows"}, {"params", {{"sql", sql}}}}; };
        for (const Json& call : {taking("screws", 99), editing("DELETE FROM stock WHERE item = 'xyzzy'"),
                                 editing("UPDATE stock SET item = 'screws'"), editing("DROP TABLE stock")}) {
            const std::size_t before = eventsOf(EventType::PreviewDropped).size();
            resultOf("propose_action", call);
            const Result<Action> direct = sendTo(*bot, must(decode<ProposeAction>(call)));
            QVERIFY(!direct);
            const std::vector<Event> events = eventsOf(EventType::PreviewDropped);
            QCOMPARE(events.size(), before + 2);
            QCOMPARE(events[before].actor, "ops");
            QVERIFY(!events[before].sessionId.isEmpty());
            QCOMPARE(events.back().actor, "bot");
            QCOMPARE(events.back().details, events[before].details);
            QCOMPARE(events.back().details["outcome"], Json(nameOf(direct.error().code)));
            QCOMPARE(events.back().details["source"], Json("shop"));
            QVERIFY(!toText(encode(events)).contains(QRegularExpression("screws|xyzzy|DROP|needed")));
        }
    }

    void soIsOneForAnEditAnUndoOrARepetitionButNotOneThatBecameACard()
    {
        const Action done = rig->approve(rig->propose("bolts", 1).id);
        const Action card = rig->propose("screws", 1);
        QVERIFY(!rig->send(ProposeAction{"take", {{"item", 5}}}));
        QCOMPARE(eventsOf(EventType::PreviewDropped).size(), 0U);
        QVERIFY(!rig->send(EditAction{card.id, {{"amount", 99}}}));
        rig->shop().run("DELETE FROM stock WHERE item = 'bolts'");
        QVERIFY(!rig->send(UndoAction{done.id}));

        const Turn again = Turn::calls("propose_action", taking("nuts", 1));
        rig->model().script({again, again, Turn::says("Done.")});
        const Session session = rig->ask();
        must(rig->send(RejectAction{session.pendingActions.at(0)}));
        QCOMPARE(rig->rest(session.id).answer, "Done.");
        QStringList seen;
        for (const Event& event : eventsOf(EventType::PreviewDropped))
            seen << event.actor + ' ' + stringIn(event.details["action"]) + ' ' + stringIn(event.details["outcome"]);
        QCOMPARE(seen, QStringList({"ada take check_failed", "ada undo conflict", "ops take unused"}));
    }
};

BELAY_TEST(DenialTest)
#include "denial_test.moc"
