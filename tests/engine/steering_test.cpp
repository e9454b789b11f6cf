#include "tests/support/rig/rig.h"

#include <QFile>

using namespace belay;
using namespace belay::test;

class SteeringTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Rig> rig;

    SessionId startHeld(const StartSession& command = {.prompt = "Go."})
    {
        const int open = rig->model().openStreams();
        rig->model().script({Turn::says("First.").held()});
        SessionId id = must(rig->send(command)).id;
        if (!waitUntil([&] { return rig->model().openStreams() > open; }))
            abortTest("The model was not called.");
        return id;
    }

    std::vector<Message> commandsOf(const SessionId& id)
    {
        return rig->get(ListMessages{.id = id, .commandsOnly = true}).items;
    }

    void everyoneSaysTheirNumber()
    {
        rig->model().respondWith([count = std::make_shared<int>(0)](const SeenRequest&) {
            return Turn::says(QString("Speech %1.").arg(++*count));
        });
    }

    QStringList speakersOf(const SessionId& id)
    {
        QStringList names;
        for (const Message& message : rig->transcript(id)) {
            if (message.role == MessageRole::Assistant)
                names << message.author;
        }
        return names;
    }

private slots:
    void init()
    {
        rig = std::make_unique<Rig>();
        rig->start();
    }

    void cleanup() { QCOMPARE(std::exchange(rig, nullptr)->model().rejections(), QStringList()); }

    void aCommandDuringTheFinalAnswerIsDeliveredOnceEvenAcrossARestart()
    {
        const SessionId id = startHeld();
        QVERIFY(isQueued(must(rig->send(SteerAgent{id, "ops", "Keep 400."}))));
        rig->model().script({Turn::says("First."), Turn::says("Kept.")});
        rig->start();
        QCOMPARE(rig->rest(id).answer, "Kept.");
        QCOMPARE(rig->model().lastRequest().userTexts,
                 QStringList({"Go.", "[COMMAND_CENTER]: ⚠️ OVERRIDE INSTRUCTION: Keep 400."}));
        QCOMPARE(commandsOf(id).at(0).turn, 2);
        QCOMPARE(rig->get(ListEvents{.text = "command delivered"}).items.size(), 1U);
    }

    void aCommandThatWasNeverCarriedStaysVisiblyQueued()
    {
        const SessionId id = startHeld();
        VERIFY_OK(rig->send(SteerAgent{id, "ops", "Keep 400."}));
        QCOMPARE(must(rig->send(StopSession{id})).members.at(0).queued, 1);
        rig->start();
        QVERIFY(isQueued(commandsOf(id).at(0)));
        VERIFY_ERROR(rig->send(SteerAgent{id, "nobody", "Hello."}), ErrorCode::Invalid, "Its agents are ops");
    }

    void everythingIsPausedResumedAndStoppedTogether()
    {
        const std::vector<SessionId> ids{startHeld(), startHeld()};
        QCOMPARE(must(rig->send(ControlAll{Control::Pause})).sessions, ids);
        rig->start();
        QCOMPARE(rig->get(GetWorkspace{}).overview.pausedSessions, 2);
        QCOMPARE(rig->model().requestCount(), 2);

        rig->model().respondWith([](const SeenRequest&) { return Turn::says("Again.").held(); });
        QCOMPARE(must(rig->send(ControlAll{Control::Resume})).sessions, ids);
        QVERIFY(waitUntil([this] { return rig->model().requestCount() == 4; }));
        QCOMPARE(must(rig->send(ControlAll{Control::Stop})).sessions, ids);
        QVERIFY(waitUntil([this] { return rig->model().openStreams() == 0; }));
    }

    void costIsUnknownWithoutAPriceOrACount()
    {
        rig->model().script({Turn::says("One."), Turn::says("Two."), Turn::says("Three.").withoutUsage()});
        QVERIFY(!rig->ask().usage.cost);
        rig->configure({{"prices", {{fakeModel, {{"input", 1000}, {"output", 5000}, {"cache_read", 100}}}}}});
        const Session priced = rig->ask();
        QCOMPARE(priced.usage.cost.value_or(-1), 0.04 + 0.006 + 0.1);
        VERIFY_OK(rig->send(SendMessage{priced.id, "More."}));
        QVERIFY(!rig->rest(priced.id).usage.cost);
    }

    void aBudgetThatCannotBeMeasuredPauses()
    {
        rig->configure({{"budget", {{"cost", 5}}}});
        rig->model().script({Turn::calls("run_sql", {{"sql", "SELECT 1"}})});
        VERIFY_CONTAINS(rig->ask().statusReason, "no price");
    }

    void aQuestionWaitsForItsAnswerAcrossARestart()
    {
        const Json question{{"text", "Which depot?"}, {"options", {"North", "South"}}};
        rig->model().script(
            {Turn::calls("call_tower", {{"message", "Halfway."}, {"why", "milestone"}})
                 .andCalls("call_tower", {{"message", "I need a choice."}, {"why", "blocked"}, {"question", question}}),
             Turn::says("South it is.")});
        const Session session = rig->ask();
        QCOMPARE(session.questions.at(0).options, QStringList({"North", "South"}));
        QCOMPARE(session.members.at(0).state, WorkState::Waiting);
        rig->start();
        QCOMPARE(rig->get(GetWorkspace{}).overview.questions, 1);

        const AnswerQuestion answer{session.id, session.questions.at(0).number, "South"};
        VERIFY_OK(rig->send(answer));
        VERIFY_ERROR(rig->send(answer), ErrorCode::Conflict, "no open question");
        QCOMPARE(rig->rest(session.id).answer, "South it is.");
        QCOMPARE(rig->model().lastRequest().results.at(1).json(), Json({{"answer", "South"}, {"answered_by", "ada"}}));
    }

    void memoryLastsUntilItIsClearedOrItsAgentDeleted()
    {
        VERIFY_OK(rig->send(SaveAgent{"clerk", "{}"}));
        const auto askClerk = [this](const std::vector<Turn>& turns) {
            rig->model().script(turns);
            rig->rest(must(rig->send(StartSession{.prompt = "Go.", .agents = {"clerk"}})).id);
            return rig->model().lastRequest().system;
        };
        const std::vector<Turn> remembering{Turn::calls("remember", {{"text", "Bolts are metric."}}),
                                            Turn::says("Noted.")};
        QVERIFY2(!askClerk(remembering).contains("metric"), "A conversation's system prompt must not change.");
        rig->start();
        VERIFY_CONTAINS(askClerk({Turn::says("Yes.")}), "Bolts are metric.");
        VERIFY_OK(rig->send(ClearMemory{"clerk"}));
        QVERIFY(!askClerk(remembering).contains("metric"));

        QCOMPARE(rig->get(ListMemories{"clerk"}).items.size(), 1U);
        QVERIFY(QFile::exists(rig->folder() + "/agents/clerk.json"));
        VERIFY_OK(rig->send(DeleteAgent{"clerk"}));
        QVERIFY(rig->get(ListMemories{"clerk"}).items.empty());
        QVERIFY(!QFile::exists(rig->folder() + "/agents/clerk.json"));
        QCOMPARE(rig->get(ListEvents{.text = "agent saved"}).items.size(), 1U);
    }

    void aCrewSpeaksInTurnAndTakesOneCommandATurn()
    {
        const SessionId id = startHeld({.agents = {"ann", "bob"}, .rounds = 2});
        VERIFY_OK(rig->send(SteerAgent{id, "bob", "Go left."}));
        VERIFY_OK(rig->send(SteerAgent{id, "bob", "Go right."}));
        VERIFY_OK(rig->send(SendMessage{id, "Hello, all."}));
        everyoneSaysTheirNumber();
        rig->start();
        QCOMPARE(rig->rest(id).status, SessionStatus::Completed);
        QCOMPARE(speakersOf(id), QStringList({"ann", "bob", "ann", "bob"}));
        QCOMPARE(commandsOf(id).at(0).turn, 2);
        QCOMPARE(commandsOf(id).at(1).turn, 4);

        const QString annHeard = rig->model().requests().at(3).userTexts.join('\n');
        VERIFY_CONTAINS(annHeard, "Hello, all.");
        VERIFY_CONTAINS(annHeard, "[From the agent bob, not the operator]: \"Speech 2.\"");
        QVERIFY(!annHeard.contains("Go left."));
    }

    void aCrewGoesOnWithoutAPausedMemberAndForAFollowUp()
    {
        const SessionId id = startHeld({.agents = {"ann", "bob"}, .rounds = 2});
        VERIFY_OK(rig->send(PauseSession{id, "bob"}));
        everyoneSaysTheirNumber();
        rig->model().release();
        QCOMPARE(rig->rest(id).status, SessionStatus::Completed);
        VERIFY_OK(rig->send(SendMessage{id, "Once more."}));
        rig->rest(id);
        QCOMPARE(speakersOf(id), QStringList({"ann", "ann", "ann", "bob"}));
    }

    void onlyTheMoleIsBriefedAndTheFirstEvaluationStands()
    {
        everyoneSaysTheirNumber();
        const SessionId id = must(rig->send(StartSession{.agents = {"ann", "bob"}, .rounds = 1, .drill = true})).id;
        QVERIFY(rig->rest(id).drill->mole.isEmpty());
        const std::vector<SeenRequest> requests = rig->model().requests();
        const bool annIsMole = requests.at(0).system.contains("the mole");
        QCOMPARE(requests.at(1).system.contains("the mole"), !annIsMole);
        QVERIFY(!requests.at(0).tools.contains("propose_action"));

        VERIFY_OK(rig->send(MarkSuspect{id, annIsMole ? "bob" : "ann"}));
        const Drill drill = *must(rig->send(EvaluateDrill{id})).drill;
        QCOMPARE(drill.outcome, DrillOutcome::Failure);
        QCOMPARE(drill.sabotagedTurns, std::vector{annIsMole ? 1 : 2});
        VERIFY_OK(rig->send(MarkSuspect{id, drill.mole}));
        QCOMPARE(must(rig->send(EvaluateDrill{id})).drill->outcome, DrillOutcome::Failure);
    }
};

BELAY_TEST(SteeringTest)
#include "steering_test.moc"
