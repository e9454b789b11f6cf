#include "tests/engine/rules/simulator.h"
#include "tests/support/testing.h"

#include <set>

using namespace belay;
using namespace belay::test;

class SimulationTest : public QObject
{
    Q_OBJECT

    static void everyCallHasOneResultOrIsOpen(const MemoryStore& kept)
    {
        std::map<std::tuple<SessionId, int, QString>, int> unanswered;
        for (const auto& [seq, message] : kept.messages) {
            for (const ToolCall& call : message.toolCalls)
                ++unanswered[{message.sessionId, message.turn, call.id}];
            if (message.role == MessageRole::Tool)
                --unanswered[{message.sessionId, message.turn, message.callId}];
        }
        for (const auto& [id, agent] : kept.records.agents) {
            for (const OpenCall& open : agent.calls)
                unanswered[{agent.sessionId, agent.turn, open.call.id}] -= open.setAside ? 0 : 1;
        }
        for (const auto& [call, count] : unanswered)
            QCOMPARE(count, 0);
    }

    /// As every provider demands.
    static void noTurnBeginsBeforeTheLastHasItsResults(const MemoryStore& kept)
    {
        std::map<std::pair<SessionId, QString>, qsizetype> unanswered;
        for (const auto& [seq, message] : kept.messages) {
            qsizetype& count = unanswered[{message.sessionId, message.agent}];
            if (message.role == MessageRole::Assistant)
                QCOMPARE(std::exchange(count, std::ssize(message.toolCalls)), 0);
            count -= message.role == MessageRole::Tool ? 1 : 0;
        }
    }

    static void nothingRunsTwiceOrUnapproved(const Simulator& simulator)
    {
        const MemoryStore& kept = simulator.store;
        std::map<ActionId, int> approvals;
        for (const Event& event : kept.events) {
            if (event.type == EventType::ActionApproved)
                QCOMPARE(++approvals[event.actionId], 1);
            if (event.type == EventType::ActionExecuted)
                QCOMPARE(std::exchange(approvals[event.actionId], 2), 1);
        }
        for (const auto& [id, times] : simulator.writes) {
            QCOMPARE(times, 1);
            QVERIFY(approvals[id] > 0);
            const ActionStatus status = kept.records.find(id)->action.status;
            QVERIFY2(status == ActionStatus::Executed || status == ActionStatus::Executing
                         || status == ActionStatus::Unknown,
                     qPrintable("An action that ran is " + nameOf(status)));
        }
        for (const auto& [id, record] : kept.records.actions)
            QVERIFY(record.action.status != ActionStatus::Executed || simulator.writes.contains(id));
    }

    static void noMessageIsLostAndNoCardIsOrphaned(const MemoryStore& kept)
    {
        qsizetype inInboxes = 0;
        std::set<ActionId> awaited;
        for (const auto& [id, agent] : kept.records.agents) {
            inInboxes += std::ssize(agent.inbox);
            for (const OpenCall& open : agent.calls)
                awaited.insert(open.actionId);
        }
        QCOMPARE(std::ranges::count_if(kept.messages, [](const auto& entry) { return isQueued(entry.second); }),
                 inInboxes);
        for (const auto& [id, record] : kept.records.actions)
            QCOMPARE(awaited.contains(id), isOpen(record.action.status));
    }

    static void theAuditIsWhatClientsWereTold(const Simulator& simulator)
    {
        QStringList hashes;
        for (const Event& event : simulator.store.events) {
            hashes << event.hash;
            QCOMPARE(event.seq, hashes.size());
        }
        QCOMPARE(simulator.publishedHashes, hashes);
    }

    static void play(Simulator& simulator)
    {
        for (int move = 0; move < 400; ++move)
            simulator.move();
    }

private slots:
    void aSeedAlwaysGivesTheSameAudit()
    {
        const auto headOf = [](quint32 seed) {
            Simulator simulator(seed);
            play(simulator);
            return simulator.store.events.back().hash;
        };
        const QString head = headOf(1);
        QCOMPARE(headOf(1), head);
        QVERIFY(headOf(2) != head);
    }

    void aCardThatNobodyApprovedIsRefusedAndLoggedOnce()
    {
        World world;
        const ActionId id = world.proposed();
        Simulator simulator(1);
        Action& forged = (simulator.store.records.actions[id] = *world.state().find(id)).action;
        forged.status = ActionStatus::Approved;
        forged.phase = Phase::Due;
        simulator.restart();
        simulator.runEngine(50);

        QCOMPARE(simulator.faults.size(), 1);
        VERIFY_CONTAINS(simulator.faults.front(), id.text + " would begin without an approval");
        QCOMPARE(simulator.store.records.find(id)->action.status, ActionStatus::Approved);
    }

    void thePromisesHoldInAnyOrder()
    {
        std::set<EventType> seen;
        std::set<QString> summaries;
        int failedCommits = 0;
        for (int seed = 1; seed <= seedCount(100); ++seed) {
            Simulator simulator(seed);
            play(simulator);
            everyCallHasOneResultOrIsOpen(simulator.store);
            noTurnBeginsBeforeTheLastHasItsResults(simulator.store);
            nothingRunsTwiceOrUnapproved(simulator);
            noMessageIsLostAndNoCardIsOrphaned(simulator.store);
            theAuditIsWhatClientsWereTold(simulator);
            QVERIFY2(simulator.faults.isEmpty() && !QTest::currentTestFailed(),
                     qPrintable(QString("Seed %1. %2").arg(seed).arg(simulator.faults.value(0))));
            failedCommits += simulator.store.failures;
            for (const Event& event : simulator.store.events) {
                seen.insert(event.type);
                summaries.insert(event.summary.section(": ", 1));
            }
        }
        for (const char* summary : {"its agent has answered", "Its agent replaced it.", "Its agent withdrew it."})
            QVERIFY2(summaries.contains(summary), summary);
        QVERIFY(failedCommits > 0);
        for (const EventType type :
             {EventType::ActionExecuted, EventType::ActionStale, EventType::ActionHeld, EventType::ActionWithdrawn,
              EventType::AgentStopped, EventType::QuestionAnswered, EventType::CommandDelivered,
              EventType::ActionExpired, EventType::ActionUnknown, EventType::ActionResolved})
            QVERIFY2(seen.contains(type), qPrintable("No seed reached " + nameOf(type)));
    }
};

BELAY_TEST(SimulationTest)
#include "simulation_test.moc"
