#include "tests/support/rig/rig.h"
#include "tests/support/windows/window_driver.h"

using namespace belay;
using namespace belay::test;

#define VERIFY_SAID(window, part)                                                                                      \
    QVERIFY2(waitUntil([&] { return (window).bylines("transcript").join('\n').contains(part); }),                      \
             qPrintable((window).bylines("transcript").join('\n')))

class LiveControlTest : public QObject
{
    Q_OBJECT

    static constexpr int crowd = 200;

    static Json spawning(const QString& agent, const QString& task) { return {{"agent", agent}, {"task", task}}; }

    static int countOf(Rig& rig, SessionStatus status)
    {
        const std::vector<Session> sessions = rig.get(ListSessions{.limit = maxPageSize}).items;
        return static_cast<int>(std::ranges::count(sessions, status, &Session::status));
    }

private slots:
    void aCommandShowsAsQueuedAndThenAsDelivered()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("I will take 9 bolts.").held(), Turn::says("Then I take only 2.")});
        WindowDriver window(rig.connection());
        window.say("Plan the order");
        QVERIFY(waitUntil([&] { return rig.model().openStreams() == 1; }));
        window.choose("recipient", "ops");
        window.say("Keep 8 bolts in stock");
        VERIFY_SAID(window, "ada to ops, Command queued");
        window.photograph("steer-queued");
        rig.model().release();
        VERIFY_SAID(window, "ada to ops, Command delivered at turn 2");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        VERIFY_CONTAINS(rig.model().lastRequest().userTexts.back(), "Keep 8 bolts in stock");
        QCOMPARE(window.text("composer"), "");
    }

    void aGrandchildsCardShowsItsWholePath()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::calls("spawn_agent", spawning("buyer", "Get four bolts.")),
                            Turn::calls("spawn_agent", spawning("clerk", "Take them from the stock.")),
                            Turn::calls("propose_action", taking("bolts", 4)), Turn::says("Taken."),
                            Turn::says("Bought."), Turn::says("We have them.")});
        WindowDriver window(rig.connection());
        window.say("We need bolts");
        VERIFY_SHOWS(window, "cardOrigin", "Written by ops/buyer/clerk");
        VERIFY_SHOWS(window, "memberFacts", "1 waiting for you  ·  2 directing");
        VERIFY_SAID(window, "clerk, subagent of buyer");
        window.photograph("subagents");
        window.press("approve");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QCOMPARE(rig.quantityOf("bolts"), 6);
    }

    void oneMemberIsPausedResumedAndStopped()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::calls("spawn_agent", spawning("reader", "Read it all.")),
                            Turn::says("Page one").held(), Turn::says("It was stopped.")});
        WindowDriver window(rig.connection());
        window.say("Go");
        QVERIFY(waitUntil([&] { return rig.model().requestCount() == 2; }));
        window.choose("memberFilter", "reader");
        window.choose("recipient", "reader");
        window.waitForPages("transcript");
        QVERIFY(!window.rows("transcript").contains("Go"));
        window.press("pauseMember");
        VERIFY_SHOWS(window, "memberFacts", "Paused");
        window.photograph("member-paused");
        window.press("resumeMember");
        VERIFY_SHOWS(window, "memberFacts", "Working");
        window.press("stopMember");
        VERIFY_SHOWS(window, "memberFacts", "Stopped");
        VERIFY_SHOWS(window, "sessionStatus", "Done");

        window.say("Meant for the reader alone");
        VERIFY_SHOWS(window, "sessionRefusal", "reader has ended");
        QCOMPARE(window.text("composer"), "Meant for the reader alone");
    }

    void aQuestionIsAnsweredByItsButtonOrInWords()
    {
        Rig rig;
        rig.start();
        const Json choice =
            json(R"({"question": {"text": "Which <b>depot</b>?", "options": ["North", "South & East"]}})");
        rig.model().script({Turn::calls("call_tower", choice).held(),
                            Turn::calls("call_tower", json(R"({"question": {"text": "How many?"}})")),
                            Turn::says("Sent.")});
        WindowDriver window(rig.connection());
        window.say("Send bolts");
        QVERIFY(waitUntil([&] { return rig.model().openStreams() == 1; }));
        window.fill("composer", "still typing");
        const QWidget* focus = window.window().focusWidget();
        rig.model().release();
        VERIFY_SHOWS(window, "questionText", "Which <b>depot</b>?");
        VERIFY_SHOWS(window, "sessionStatus", "Needs you");
        QVERIFY(waitUntil([&] { return window.waiting() == 1; }));
        window.press("goToInbox");
        VERIFY_SHOWS(window, "inboxQuestions", "1 question");
        window.press("goToQuestion");
        window.find("questionText");
        QCOMPARE(window.window().focusWidget(), focus);
        window.photograph("question");

        window.press("answerOption2");
        VERIFY_SHOWS(window, "questionText", "How many?");
        QCOMPARE(rig.model().lastRequest().results.back().json()["answer"], Json("South & East"));
        window.fill("freeAnswer", "Seven");
        window.key(Qt::Key_Return);
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        QCOMPARE(rig.model().lastRequest().results.back().json()["answer"], Json("Seven"));
        QVERIFY(!window.shown("questionText") && window.waiting() == 0);
        QCOMPARE(window.text("composer"), "still typing");
    }

    void aSessionOverItsBudgetGoesOnWithAHigherOne()
    {
        Rig rig;
        rig.configure(json(R"({"prices": {"fake/model": {"input": 1000, "output": 5000}}})"));
        rig.start();
        rig.model().script({Turn::calls("run_sql", {{"sql", "SELECT 1"}}), Turn::says("One.")});
        WindowDriver window(rig.connection());
        window.fill("composer", "Count");
        window.press("configureSession");
        window.fill("budgetCost", "0,15");
        window.press("confirm");
        VERIFY_SHOWS(window, "dialogRefusal", "no comma");
        window.fill("budgetCost", "0.15");
        window.press("confirm");
        VERIFY_SHOWS(window, "sessionStatus", "Over budget");
        VERIFY_SHOWS(window, "sessionFacts", "120 tokens  ·  cost 0.20  ·  budget cost 0.15");
        window.press("resumeAll");
        VERIFY_SHOWS(window, "controlNotice", "needs a higher budget");
        window.photograph("over-budget");

        window.press("raiseBudget");
        QCOMPARE(window.find<QWidget>("budgetCost").property("text").toString(), "0.15");
        window.fill("budgetTokens", "10,000");
        window.fill("budgetCost", "");
        window.photograph("budget-dialog");
        window.press("confirm");
        VERIFY_SHOWS(window, "sessionStatus", "Done");
        VERIFY_SHOWS(window, "sessionFacts", "cost 0.40  ·  budget 10,000 tokens");
    }

    void stoppingEverythingAsksFirst()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says("Working").held()});
        WindowDriver window(rig.connection());
        window.say("Go");
        VERIFY_SHOWS(window, "sessionStatus", "Working");
        window.press("stopAll");
        window.press("cancel");
        QCOMPARE(countOf(rig, SessionStatus::Running), 1);
        window.press("stopAll");
        window.press("confirm");
        VERIFY_SHOWS(window, "sessionStatus", "Stopped");
    }

    void pauseWorksBesideALongAuditAHugeMessageAndLiveStreams()
    {
        Rig rig;
        rig.start();
        rig.model().script({Turn::says(QString("word ").repeated(1'000'000))});
        const SessionId huge = rig.ask("Everything, please").id;
        rig.stop();
        Database(rig.storePath())
            .run("WITH RECURSIVE n(i) AS (SELECT max(seq) + 1 FROM events UNION ALL SELECT i + 1 FROM n WHERE i < "
                 "100000) "
                 "INSERT INTO events (seq, time, type, severity, actor, session, action, summary, details, hash) "
                 "SELECT i, time, type, severity, actor, session, action, summary, details, hash FROM n, events WHERE "
                 "seq = 1");
        rig.start();
        rig.model().respondWith([](const SeenRequest& /*request*/) { return Turn::says("Still counting").held(); });

        constexpr int streams = 20;
        WindowDriver window(rig.connection());
        window.clickRow("towerTree", 0);
        VERIFY_OK(rig.send(SendMessage{huge, "Go on"}));
        for (int started = 1; started < streams; ++started)
            VERIFY_OK(rig.send(StartSession{.prompt = "Count"}));
        QVERIFY(waitUntil([&] { return rig.model().openStreams() == streams; }));
        QVERIFY(waitUntil([&] { return window.rows("transcript").contains("Still counting"); }));

        window.press("pauseSession");
        VERIFY_SHOWS(window, "sessionStatus", "Paused");
        QCOMPARE(countOf(rig, SessionStatus::Running), streams - 1);
        QVERIFY(waitUntil([&] { return window.rows("activity").value(0).contains("Session paused"); }));
        QVERIFY(rig.get(ListEvents{.order = Order::NewestFirst, .limit = 1}).items.at(0).seq > 100'000);
        QVERIFY2(window.rows("activity").size() < 2'000, "The log must hold pages, not the whole audit.");
    }

    void theWindowAnswersWhileHundredsOfAgentsStream_data()
    {
        QTest::addColumn<int>("sessions");
        QTest::newRow("sessions") << crowd;
        QTest::newRow("subagents") << 1;
    }

    void theWindowAnswersWhileHundredsOfAgentsStream()
    {
        QFETCH(const int, sessions);
        Rig rig;
        rig.start();
        rig.model().respondWith([](const SeenRequest& request) {
            if (request.endsWithResults)
                return Turn::says("Finished.");
            if (!request.userTexts.front().contains("Fan out"))
                return Turn::says(QString("The **stock** holds bolts, nuts and screws. ").repeated(20)).held();
            Turn turn;
            for (int child = 0; child < crowd; ++child)
                turn = turn.andCalls("spawn_agent", spawning("reader", "Read the stock."));
            return turn;
        });
        WindowDriver window(rig.connection());
        window.say(sessions == 1 ? "Fan out" : "Read");
        VERIFY_SHOWS(window, "sessionStatus", "Working");
        for (int started = 1; started < sessions; ++started)
            rig.connection().send(StartSession{.prompt = "Read"}, this, [](const Result<Session>& /*reply*/) {});
        QVERIFY(waitUntil([&] { return rig.model().requestCount() >= crowd && rig.model().openStreams() == crowd; }));
        QVERIFY(waitUntil([&] { return window.rows("transcript").filter("screws").size() == crowd / sessions; }));
        VERIFY_SHOWS(window, "workingCount", QString("%1 working").arg(sessions));
        window.photograph(QString("crowd-") + QTest::currentDataTag());

        window.press("pauseAll");
        VERIFY_SHOWS(window, "workingCount", QString("%1 paused").arg(sessions));
        QCOMPARE(countOf(rig, SessionStatus::Paused), sessions);
        rig.model().release();
        window.press("resumeAll");
        VERIFY_SHOWS(window, "workingCount", "None working");
        QCOMPARE(countOf(rig, SessionStatus::Completed), sessions);
        QCOMPARE(rig.model().rejections(), QStringList());
    }
};

BELAY_TEST(LiveControlTest)
#include "live_control_test.moc"
