#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

using namespace belay;
using namespace belay::test;

class SpendingTest : public QObject
{
    Q_OBJECT

    struct LimitedWorld : World
    {
        [[nodiscard]] Limits limits() const override { return configured; }
        Limits configured;
    } world;
    SessionId id;

    [[nodiscard]] const Session& session() const { return *world.state().find(id); }

    void start(const Budget& budget = {})
    {
        id = std::get<SessionId>(must(world.command(StartSession{.prompt = "Go.", .budget = budget})));
    }

    /// Sixteen grandchildren never finish, and between them stay under the limit of one agent for 800 calls. Returns
    /// the calls made.
    int runAway(const Usage& usage, int most = 600)
    {
        int calls = 0;
        for (bool goesOn = true; goesOn && calls < most;) {
            goesOn = false;
            for (const AgentId& member : agentsOf(session())) {
                const Agent& agent = *world.state().find(member);
                if (!agent.thinking)
                    continue;
                ModelReply reply{.usage = usage};
                for (int task = 0; task < 4 && agent.path.size() < 3; ++task)
                    reply.toolCalls.push_back(
                        {QString::number(task), "spawn_agent", {{"agent", "helper"}, {"task", "Go."}}});
                if (reply.toolCalls.empty())
                    reply.toolCalls = {{"0", "call_tower", {{"message", "Still at it."}, {"why", "milestone"}}}};
                must(world.apply(ModelAnswered{{member, agent.turn}, reply}));
                ++calls;
                goesOn = true;
            }
        }
        return calls;
    }

private slots:
    void init() { world = {}; }

    void aWholeTreePausesAt500CallsAndResumingAllowsAsManyAgain()
    {
        start();
        const Usage uncounted{.modelCalls = 1, .uncountedCalls = 1};
        QCOMPARE(runAway(uncounted), 500);
        QCOMPARE(session().status, SessionStatus::Paused);
        VERIFY_CONTAINS(session().statusReason, "500 model calls");
        world.configured.modelCalls = 100;
        must(world.command(ResumeSession{id}));
        QCOMPARE(runAway(uncounted), 500);
        QCOMPARE(session().status, SessionStatus::Paused);
    }

    void itPausesAtFiveMillionTokens()
    {
        start();
        const Usage dear{.inputTokens = 900'000, .outputTokens = 100'000, .modelCalls = 1};
        const int first = runAway(dear);
        QVERIFY2(first >= 5 && first < 25, "Only the calls under way may overrun it.");
        VERIFY_CONTAINS(session().statusReason, "5,000,000 tokens");
        must(world.command(ControlAll{Control::Resume}));
        QVERIFY(runAway(dear) >= 5);
        VERIFY_CONTAINS(session().statusReason, "5,000,000 tokens");
    }

    void aPauseByHandGivesNothingBackButANewRequestCountsAfresh()
    {
        world.configured.requestCalls = 30;
        start();
        const int early = runAway({.modelCalls = 1}, 3);
        must(world.command(PauseSession{id}));
        must(world.command(ResumeSession{id}));
        QCOMPARE(early + runAway({.modelCalls = 1}), 30);
        must(world.command(StopSession{id}));
        must(world.command(SendMessage{id, "Again."}));
        QCOMPARE(runAway({.modelCalls = 1}), 30);
    }

    void aBudgetTakesThePlaceOfTheDefaultButNotOfALimitThatIsSet()
    {
        start({.modelCalls = 520});
        QCOMPARE(runAway({.modelCalls = 1}), 520);
        QVERIFY(session().overBudget);

        world.configured.requestCalls = 30;
        start({.modelCalls = 520});
        QCOMPARE(runAway({.modelCalls = 1}), 30);
    }
};

BELAY_TEST(SpendingTest)
#include "spending_test.moc"
