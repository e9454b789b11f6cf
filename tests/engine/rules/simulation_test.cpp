#include "tests/engine/rules/world.h"
#include "tests/support/testing.h"

#include <QRandomGenerator>

#include <set>

using namespace belay;
using namespace belay::test;

namespace {

/// Plays operators, models, tools and sources against the rules: in any order, with late results, a clock that jumps
/// both ways, and restarts.
class Player
{
public:
    explicit Player(quint32 seed) : m_random(seed) { }

    void move()
    {
        world.now += below(100) == 0 ? -std::chrono::minutes(below(3000)) : std::chrono::minutes(below(90));
        collectSteps();
        if (below(25) == 0) {
            restart();
        } else if (!m_steps.empty() && below(10) < 7) {
            const auto step = m_steps.begin() + below(std::ssize(m_steps));
            std::visit([this](const auto& due) { perform(due); }, *step);
            m_steps.erase(step);
        } else {
            operate();
        }
    }

    World world;
    /// How often each action has really changed its source, whatever the rules were told.
    std::map<ActionId, int> writes;

private:
    int below(qsizetype bound) { return m_random.bounded(static_cast<int>(bound)); }
    void apply(const Input& input) { std::ignore = world.apply(input); }

    void collectSteps()
    {
        if (m_steps.size() > 6)
            return;
        for (const auto& [id, agent] : world.state().agents) {
            for (Step& step : nextSteps(world.state(), agent)) {
                // Like the scheduler. Any other step may be performed twice.
                if (const auto* run = std::get_if<Execute>(&step); !run || m_executing.insert(run->action.id).second)
                    m_steps.push_back(std::move(step));
            }
        }
    }

    /// Only what is stored survives, and an execution that was under way may have reached its source.
    void restart()
    {
        for (const Step& step : std::exchange(m_steps, {})) {
            if (const auto* run = std::get_if<Execute>(&step); run && below(2) == 0)
                write(run->action);
        }
        m_executing.clear();
        State& records = world.log.records;
        std::vector<ActionId> open;
        for (auto& [id, record] : records.actions) {
            if (isOpen(record.action.status))
                open.push_back(reload(record).action.id);
        }
        for (auto& [id, session] : records.sessions)
            reload(session);
        for (auto& [id, agent] : records.agents)
            reload(agent);
        for (const ActionId& id : open) {
            apply(ExecutionInterrupted{id});
            apply(ActionReviewed{id});
        }
    }

    template<class Record>
    static Record& reload(Record& record)
    {
        return record = must(decode<Record>(encode(record)));
    }

    [[nodiscard]] bool hasReceipt(const Action& action) const
    {
        return action.guarantee == Guarantee::ExactlyOnce && writes.contains(action.id);
    }

    void write(const Action& action)
    {
        if (!hasReceipt(action))
            ++writes[action.id];
    }

    void perform(const CallModel& step)
    {
        const std::array<ToolCall, 4> kinds{{{{}, "run_sql"},
                                             {{}, "propose_action"},
                                             {{}, "spawn_agent", {{"agent", "child"}, {"task", "Work."}}},
                                             {{}, "call_tower", {{"message", "Help."}, {"why", "blocked"}}}}};
        ModelReply reply{.text = "Words.", .usage = {.modelCalls = 1}};
        for (int count = below(3); count > 0; --count) {
            reply.toolCalls.push_back(kinds.at(below(std::ssize(kinds))));
            reply.toolCalls.back().id = QString::number(count);
        }
        apply(ModelAnswered{step.id, below(12) == 0 ? Result<ModelReply>(Error{ErrorCode::Model, "Down."}) : reply});
    }

    void perform(const RunTool& step)
    {
        if (step.call.name != "propose_action")
            return apply(ToolAnswered{step.id, step.call.id, ToolOutput{"Rows."}});
        Proposal proposal = World::proposal(below(3));
        proposal.guarantee = below(3) == 0 ? Guarantee::AtMostOnce : Guarantee::ExactlyOnce;
        apply(CallPreviewed{step.id, step.call.id, proposal});
    }

    void perform(const Authorize& step)
    {
        apply(TokenMinted{step.id, "secret"});
        if (below(10) > 0)
            apply(TokenPresented{step.id, "secret"});
    }

    void perform(const Execute& step)
    {
        // A source that finds its receipt gives one of the first three.
        const std::array<Execution, 5> outcomes{execution::Written{}, execution::Unavailable{"Cut off.", true},
                                                execution::Unavailable{"Locked."}, execution::Failed{"Broke."},
                                                execution::Stale{"Moved.", World::proposal().preview}};
        const int outcome = below(hasReceipt(step.action) ? 3 : std::ssize(outcomes));
        if (outcome == 0 || (outcome == 1 && below(2) == 0))
            write(step.action);
        m_executing.erase(step.action.id);
        apply(ExecutionEnded{step.action.id, outcomes.at(outcome)});
    }

    void operate()
    {
        const std::vector<SessionId> sessions = world.state().sessionIds();
        if (sessions.size() < 2)
            return apply(CommandInput{
                {"ada", Role::Admin},
                StartSession{.prompt = "Go.", .agents = sessions.empty() ? QStringList() : QStringList{"a", "b"}}});
        const Session session = *world.state().find(sessions.at(below(2)));
        const SessionId& id = session.id;
        const QString anyone = session.members.at(below(std::ssize(session.members))).name;
        const QString whom = below(2) == 0 ? anyone : QString();
        const auto& actions = world.state().actions;
        const ActionId latest =
            actions.empty() ? ActionId{} : std::next(actions.begin(), below(std::ssize(actions)))->first;
        const ActionId card = session.pendingActions.empty() ? latest : session.pendingActions.front();
        const qint64 question = session.questions.empty() ? 0 : session.questions.front().number;
        const ActionStatus truth = writes.contains(latest) ? ActionStatus::Executed : ActionStatus::Failed;
        const std::vector<Command> commands{ResolveAction{latest, truth, "I looked."},
                                            ApproveAction{card},
                                            ApproveAction{card},
                                            RejectAction{card},
                                            EditAction{card, Json::object()},
                                            PauseSession{id, whom},
                                            ResumeSession{id, whom},
                                            ResumeSession{id},
                                            StopSession{id, whom},
                                            SendMessage{id, "More."},
                                            SteerAgent{id, anyone, "Turn."},
                                            AnswerQuestion{id, question, "Yes."},
                                            DeleteAgent{"child"}};
        std::ignore = world.command(commands.at(below(std::ssize(commands))));
        apply(SessionReviewed{id});
        apply(ActionReviewed{latest});
    }

    QRandomGenerator m_random;
    std::vector<Step> m_steps;
    std::set<ActionId> m_executing;
};

} // namespace

class SimulationTest : public QObject
{
    Q_OBJECT

    static void everyCallHasOneResultOrIsOpen(const World& world)
    {
        std::map<std::tuple<SessionId, int, QString>, int> unanswered;
        for (const Message& message : world.log.messages) {
            for (const ToolCall& call : message.toolCalls)
                ++unanswered[{message.sessionId, message.turn, call.id}];
            if (message.role == MessageRole::Tool)
                --unanswered[{message.sessionId, message.turn, message.callId}];
        }
        for (const auto& [id, agent] : world.state().agents) {
            for (const OpenCall& open : agent.calls)
                --unanswered[{agent.sessionId, agent.turn, open.call.id}];
        }
        for (const auto& [call, count] : unanswered)
            QCOMPARE(count, 0);
    }

    static void nothingRunsTwiceOrUnapproved(const Player& player)
    {
        const World& world = player.world;
        std::map<ActionId, int> approvals;
        for (const Event& event : world.log.events) {
            if (event.type == EventType::ActionApproved)
                QCOMPARE(++approvals[event.actionId], 1);
            if (event.type == EventType::ActionExecuted)
                QCOMPARE(std::exchange(approvals[event.actionId], 2), 1);
        }
        for (const auto& [id, times] : player.writes) {
            QCOMPARE(times, 1);
            QVERIFY(approvals[id] > 0);
            const ActionStatus status = world.action(id).status;
            QVERIFY2(status == ActionStatus::Executed || status == ActionStatus::Executing
                         || status == ActionStatus::Unknown,
                     qPrintable("An action that ran is " + nameOf(status)));
        }
        for (const auto& [id, record] : world.state().actions)
            QVERIFY(record.action.status != ActionStatus::Executed || player.writes.contains(id));
    }

    static void noMessageIsLostAndNoCardIsOrphaned(const World& world)
    {
        qsizetype inInboxes = 0;
        std::set<ActionId> awaited;
        for (const auto& [id, agent] : world.state().agents) {
            inInboxes += std::ssize(agent.inbox);
            for (const OpenCall& open : agent.calls)
                awaited.insert(open.actionId);
        }
        QCOMPARE(std::ranges::count_if(world.log.messages, isQueued), inInboxes);
        for (const auto& [id, record] : world.state().actions)
            QCOMPARE(awaited.contains(id), isOpen(record.action.status));
    }

private slots:
    void thePromisesHoldInAnyOrder()
    {
        std::set<EventType> seen;
        for (int seed = 1; seed <= seedCount(100) && !QTest::currentTestFailed(); ++seed) {
            Player player(seed);
            for (int move = 0; move < 400; ++move)
                player.move();
            everyCallHasOneResultOrIsOpen(player.world);
            nothingRunsTwiceOrUnapproved(player);
            noMessageIsLostAndNoCardIsOrphaned(player.world);
            for (const Event& event : player.world.log.events)
                seen.insert(event.type);
        }
        for (const EventType type :
             {EventType::ActionExecuted, EventType::ActionStale, EventType::ActionHeld, EventType::ActionWithdrawn,
              EventType::AgentStopped, EventType::QuestionAnswered, EventType::CommandDelivered,
              EventType::ActionExpired, EventType::ActionUnknown, EventType::ActionResolved})
            QVERIFY2(seen.contains(type), qPrintable("No seed reached " + nameOf(type)));
    }
};

BELAY_TEST(SimulationTest)
#include "simulation_test.moc"
