#include "tests/support/models/conversation.h"
#include "tests/support/rig/rig.h"

#include <QDir>
#include <QRegularExpression>

using namespace belay;
using namespace belay::test;

class AgentLoopTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    static Turn counting() { return Turn::calls("run_sql", {{"sql", "SELECT count(*) FROM stock"}}); }

    SessionId startHeld(const Turn& turn)
    {
        rig->model().script({turn.held()});
        SessionId id = must(rig->send(StartSession{.prompt = "First."})).id;
        if (!waitUntil([this] { return rig->model().openStreams() == 1; }))
            abortTest("The model was not called.");
        return id;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList()); }

    void anAgentUsesToolsAndTakesAFollowUp()
    {
        rig->model().script({counting(), Turn::says("Three."), Turn::says("Still three.")});
        const Session first = rig->ask("How many?");
        QCOMPARE(first.status, SessionStatus::Completed);
        QCOMPARE(first.answer, "Three.");
        QCOMPARE(rig->model().lastRequest().results.at(0).json()["rows"], json("[[3]]"));

        VERIFY_OK(rig->send(SendMessage{first.id, "And now?"}));
        const Session second = rig->rest(first.id);
        QCOMPARE(second.answer, "Still three.");
        QCOMPARE(second.currentTurn, 3);
        QCOMPARE(second.usage.inputTokens, 3 * fakeInputTokens);
        QCOMPARE(rig->model().lastRequest().userTexts, QStringList({"How many?", "And now?"}));
    }

    void theDayAndTheAskerLeaveWhatIsCachedAlone()
    {
        rig->model().script({Turn::says("One."), Turn::calls("describe_ontology"), Turn::says("Two.")});
        const SessionId id = rig->ask("Today?").id;
        const SeenRequest first = rig->model().lastRequest();
        VERIFY_CONTAINS(first.headings.value(0), QRegularExpression(R"(^\[\w+day \d{4}-\d\d-\d\d, asked by ada\]$)"));

        rig->advanceClock(std::chrono::hours(48));
        const auto other = rig->host().connect({.name = "sam", .role = Role::Operator});
        VERIFY_OK(sendTo(*other, SendMessage{id, "And now?"}));
        rig->rest(id);
        const SeenRequest last = rig->model().lastRequest();
        QCOMPARE(last.body.at("system"), first.body.at("system"));
        QCOMPARE(last.body.at("tools"), first.body.at("tools"));
        QCOMPARE(last.headings.value(0), first.headings.value(0));
        VERIFY_CONTAINS(last.headings.value(1), "asked by sam");
        QVERIFY(last.headings.value(1).section(',', 0, 0) != first.headings.value(0).section(',', 0, 0));
        QCOMPARE(last.results.at(0).json()["asked_by"], Json("sam"));
    }

    void aToolThatWasNotGivenIsRefused()
    {
        const ActionId id = rig->propose("bolts", 5).id;
        rig->model().script({Turn::calls("approve_action", {{"id", id.text}}), Turn::says("Sorry.")});
        rig->ask();
        VERIFY_CONTAINS(rig->model().lastRequest().results.at(0).text, "not given the tool");
        QVERIFY(!rig->model().lastRequest().tools.contains("approve_action"));
        QCOMPARE(rig->get(GetAction{id}).status, ActionStatus::Proposed);
    }

    void brokenArgumentsRunNothing()
    {
        rig->model().script(
            {Turn::calls("propose_action", toText(taking("bolts", 5)).chopped(9)), Turn::says("Oops.")});
        QCOMPARE(rig->ask().answer, "Oops.");
        QVERIFY(rig->model().lastRequest().results.at(0).isError);
        QVERIFY(rig->get(ListActions{}).items.empty());
    }

    void textStreamsBeforeItIsStored()
    {
        QString draft;
        const QObject context;
        connect(&rig->connection(), &Connection::streamed, &context, [&draft](const std::vector<Delta>& deltas) {
            for (const Delta& delta : deltas)
                draft = draft.left(delta.offset) + delta.text;
        });
        const SessionId id = startHeld(Turn::says("Größe: 三 rows so far"));
        QVERIFY(waitUntil([&draft] { return draft == "Größe: 三 rows so far"; }));
        QCOMPARE(rig->transcript(id).size(), 1U);
        rig->model().release();
        QCOMPARE(rig->rest(id).answer, draft);
    }

    void aMessageDuringTheAnswerWaitsForTheNextTurn()
    {
        const SessionId id = startHeld(Turn::says("One."));
        VERIFY_OK(rig->send(SendMessage{id, "Second."}));
        QVERIFY(isQueued(rig->transcript(id).back()));
        rig->model().script({Turn::says("Two.")});
        rig->model().release();
        QCOMPARE(rig->rest(id).answer, "Two.");
        QCOMPARE(rig->model().lastRequest().userTexts, QStringList({"First.", "Second."}));
    }

    void stoppingAbortsTheStream()
    {
        const SessionId id = startHeld(counting());
        QCOMPARE(must(rig->send(StopSession{id})).status, SessionStatus::Stopped);
        QVERIFY(waitUntil([this] { return rig->model().openStreams() == 0; }));
        QCOMPARE(rig->transcript(id).size(), 1U);
    }

    void stoppingWithdrawsTheCardAndEveryCallGetsOneResult()
    {
        rig->model().script(
            {counting().andCalls("list_actions").andCalls("propose_action", taking("bolts", 5)), Turn::says("Fine.")});
        const Session session = rig->ask();
        VERIFY_OK(rig->send(StopSession{session.id}));
        VERIFY_ERROR(rig->send(ApproveAction{session.pendingActions.at(0)}), ErrorCode::Conflict, "withdrawn");

        rig->start();
        VERIFY_OK(rig->send(SendMessage{session.id, "Carry on."}));
        QCOMPARE(rig->rest(session.id).answer, "Fine.");
        QCOMPARE(rig->model().lastRequest().results.size(), 3U);
        QCOMPARE(rig->quantityOf("bolts"), 10);
    }

    void aPauseHoldsAnApprovalAcrossARestart()
    {
        rig->model().script({Turn::calls("propose_action", taking("bolts", 5)), Turn::says("Done.")});
        const Session session = rig->ask();
        VERIFY_OK(rig->send(PauseSession{session.id}));
        QCOMPARE(rig->approve(session.pendingActions.at(0)).phase, Phase::Held);
        rig->start();
        QCOMPARE(rig->get(GetAction{session.pendingActions.at(0)}).status, ActionStatus::Approved);
        QCOMPARE(rig->quantityOf("bolts"), 10);

        VERIFY_OK(rig->send(ResumeSession{session.id}));
        QCOMPARE(rig->rest(session.id).answer, "Done.");
        QCOMPARE(rig->quantityOf("bolts"), 5);
    }

    void retriesAreVisibleAndAFailedRunCanBeResumed()
    {
        rig->configure({{"providers", {{"fake", {{"retries", 2}}}}}});
        rig->model().script({Turn::fails(429), Turn::fails(529), Turn::fails(529, "Overloaded.")});
        const Session failed = rig->ask();
        QCOMPARE(failed.status, SessionStatus::Failed);
        VERIFY_CONTAINS(failed.statusReason, "Overloaded.");
        QCOMPARE(rig->get(ListEvents{.text = "model retried"}).items.size(), 2U);

        rig->model().script({Turn::says("Back.")});
        VERIFY_OK(rig->send(ResumeSession{failed.id}));
        QCOMPARE(rig->rest(failed.id).answer, "Back.");
    }

    void reasoningReturnsUnchangedAfterARestart_data() { addApiRows(); }

    void reasoningReturnsUnchangedAfterARestart()
    {
        QFETCH(QString, api);
        rig = std::make_unique<Rig>(*enumNamed<ModelApi>(api));
        rig->start();
        rig->model().script({Turn::calls("propose_action", taking("bolts", 5)).withReasoning(), Turn::says("Done.")});
        const Session session = rig->ask();
        rig->start();
        rig->approve(session.pendingActions.at(0));
        QCOMPARE(rig->rest(session.id).answer, "Done.");
        QVERIFY(rig->model().lastRequest().signaturesReturned > 0);
    }

    void theModelLearnsThatALargeChangeRan()
    {
        rig->configure({{"providers", {{"fake", {{"context_tokens", 4096}}}}}});
        const QString sql = "UPDATE stock SET note = '" + QString(9'000, 'x') + "'";
        rig->model().script({Turn::calls("propose_action", {{"action", "edit_rows"}, {"params", {{"sql", sql}}}}),
                             Turn::says("Done.")});
        const Session session = rig->ask();
        rig->approve(session.pendingActions.at(0));
        rig->rest(session.id);
        const auto result = rig->model().lastRequest().results.at(0);
        QVERIFY2(result.text.startsWith("{\"status\":\"executed\""), qPrintable(result.text));
        QCOMPARE(result.json()["change_count"], Json(3));
        QVERIFY(result.json().contains("excerpt"));
    }

    void aHugeResultIsStoredWholeAndExcerptedForTheModel()
    {
        rig->configure({{"providers", {{"fake", {{"context_tokens", 8000}}}}}});
        const QString endless(3'000'000, 'x');
        rig->configure({{"actions", {{"take", {{"description", endless}}}}}});
        QDir(rig->folder()).mkpath("agents");
        writeFile(rig->folder() + "/agents/ops.json", R"({"tools": ["list_actions"], "add_base_tools": false})");
        rig->model().script({Turn::calls("list_actions"), Turn::says("Long.")});
        const Session session = rig->ask();
        QCOMPARE(session.answer, "Long.");
        QVERIFY(rig->model().lastRequest().results.at(0).text.size() < 32'000);
        QVERIFY(rig->model().lastRequest().results.at(0).json().contains("excerpt"));

        QString whole;
        ReadMessage query{rig->transcript(session.id).at(2).seq};
        do {
            const TextPage page = rig->get(query);
            whole += page.text;
            query.after = page.next;
        } while (query.after);
        QVERIFY(stringIn(must(parseJson(whole.toUtf8()))["actions"][0]["description"]) == endless);
    }

    void theLimitOnModelCallsPausesTheRun()
    {
        rig->configure({{"limits", {{"model_calls", 3}}}});
        rig->model().respondWith([](const SeenRequest&) { return counting(); });
        const Session session = rig->ask();
        QCOMPARE(session.status, SessionStatus::Paused);
        VERIFY_CONTAINS(session.statusReason, "3 model calls");
        VERIFY_OK(rig->send(ResumeSession{session.id}));
        QCOMPARE(rig->rest(session.id).usage.modelCalls, 6);
    }

    void theSameFailureThreeTimesPausesTheRun()
    {
        rig->model().respondWith([](const SeenRequest&) {
            return Turn::calls("run_sql", {{"sql", "SELECT * FROM nowhere"}});
        });
        const SessionId id = rig->ask().id;
        rig->start();
        VERIFY_CONTAINS(rig->rest(id).statusReason, "looping");
        QCOMPARE(rig->model().requestCount(), 3);

        rig->model().script({Turn::says("Found it.")});
        VERIFY_OK(rig->send(SteerAgent{id, "ops", "The table is called stock."}));
        VERIFY_OK(rig->send(ResumeSession{id}));
        QCOMPARE(rig->rest(id).answer, "Found it.");
    }

    void anEngineForOneCommandWakesOnlyWhatThatNames()
    {
        const SessionId id = startHeld(Turn::says("Lost."));
        rig->start(Scope::Requested);
        rig->model().script({Turn::says("Another."), Turn::says("Found.")});
        QCOMPARE(rig->ask().answer, "Another.");
        QCOMPARE(rig->model().requestCount(), 2);

        VERIFY_OK(rig->send(ResumeSession{id}));
        QCOMPARE(rig->rest(id).answer, "Found.");
    }

    void aRestartRepeatsTheCallThatWasCutOff()
    {
        const SessionId id = startHeld(Turn::says("Lost."));
        rig->model().script({Turn::says("Found.")});
        rig->start();
        const Session session = rig->rest(id);
        QCOMPARE(session.answer, "Found.");
        QCOMPARE(session.currentTurn, 1);
    }
};

BELAY_TEST(AgentLoopTest)
#include "agent_loop_test.moc"
