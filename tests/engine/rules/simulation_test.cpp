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

    /// From the audit alone, and with none of the engine's own reckoning. Returns how many cards two leads approved.
    static int nothingRunsWithoutTheApprovalsOfItsRules(const Simulator& simulator)
    {
        const std::map<QString, QString> leadsByToken{
            {"lee", "lee"}, {"lee's phone", "lee"}, {"kim", "kim"}, {"max", "max"}};
        std::map<SessionId, std::set<QString>> spoke;
        std::map<ActionId, std::set<QString>> behind;
        std::map<ActionId, std::set<QString>> votes;
        std::set<ActionId> mayRun;
        int byTwo = 0;
        for (const Event& event : simulator.store.events) {
            const ActionId& id = event.actionId;
            const QString lead = leadsByToken.contains(event.actor) ? leadsByToken.at(event.actor) : QString();
            const ActionId replaced{stringIn(member(event.details, "replaces"))};
            switch (event.type) {
            case EventType::SessionStarted:
            case EventType::MessageSent:
            case EventType::CommandQueued:
            case EventType::QuestionAnswered:
                spoke[event.sessionId].insert(lead);
                break;
            case EventType::ActionProposed:
                behind[id] = replaced.isEmpty() ? spoke[event.sessionId] : behind[replaced];
                if (!simulator.hasTeamRules || simulator.store.records.find(id)->action.params["quantity"] == 0)
                    mayRun.insert(id);
                break;
            case EventType::ActionEdited:
                behind[id].insert(lead);
                break;
            case EventType::GlassBroken:
                if (event.actor == "ada" || event.actor == "max")
                    mayRun.insert(id);
                break;
            case EventType::ActionVoted:
            case EventType::ActionApproved:
                if (!lead.isEmpty() && !behind[id].contains(lead) && votes[id].insert(lead).second
                    && votes[id].size() == 2)
                    byTwo += mayRun.insert(id).second && simulator.writes.contains(id) ? 1 : 0;
                break;
            default:
                break;
            }
        }
        for (const auto& [id, times] : simulator.writes) {
            if (!mayRun.contains(id))
                abortTest(id.text + " ran without the approvals that its rule required.");
        }
        return byTwo;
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

    void aCardThatLacksAnApprovalOfItsRuleDoesNotBegin()
    {
        World world;
        world.configuredRules = {{.tool = "set", .approvals = 2}};
        const ActionId id = world.proposed();
        must(world.apply(CommandInput{{"lee", Role::Operator}, ApproveAction{id}}));
        Simulator simulator(1);
        Action& forged = (simulator.store.records.actions[id] = *world.state().find(id)).action;
        forged.status = ActionStatus::Approved;
        forged.phase = Phase::Due;
        forged.decisions.push_back({CardDecision::Kind::Approved, "lee"});
        simulator.restart();
        simulator.runEngine(50);

        VERIFY_CONTAINS(simulator.faults.value(0), id.text + " would get past the approvals that its rules require");
        QCOMPARE(simulator.store.records.find(id)->action.status, ActionStatus::Approved);
    }

    void thePromisesHoldInAnyOrder()
    {
        std::set<EventType> seen;
        std::set<QString> summaries;
        int failedCommits = 0;
        int runsByTwoLeads = 0;
        for (int seed = 1; seed <= seedCount(100); ++seed) {
            Simulator simulator(seed);
            play(simulator);
            everyCallHasOneResultOrIsOpen(simulator.store);
            noTurnBeginsBeforeTheLastHasItsResults(simulator.store);
            nothingRunsTwiceOrUnapproved(simulator);
            runsByTwoLeads += nothingRunsWithoutTheApprovalsOfItsRules(simulator);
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
        QVERIFY(runsByTwoLeads > 0);
        for (const EventType type : {EventType::ActionExecuted, EventType::ActionStale, EventType::ActionHeld,
                                     EventType::ActionWithdrawn, EventType::AgentStopped, EventType::QuestionAnswered,
                                     EventType::CommandDelivered, EventType::ActionExpired, EventType::ActionUnknown,
                                     EventType::ActionResolved, EventType::ActionVoted, EventType::GlassBroken})
            QVERIFY2(seen.contains(type), qPrintable("No seed reached " + nameOf(type)));
    }
};

BELAY_TEST(SimulationTest)
#include "simulation_test.moc"
