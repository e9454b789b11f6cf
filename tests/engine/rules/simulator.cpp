#include "tests/engine/rules/simulator.h"

#include "tests/support/testing.h"

#include <QCoreApplication>

namespace belay::test {
namespace {

// Qt's message handler takes no context.
QStringList* loggedFaults = nullptr;
QtMessageHandler earlierHandler = nullptr;

void keepFaults(QtMsgType type, const QMessageLogContext& context, const QString& text)
{
    if (type == QtCriticalMsg)
        *loggedFaults << text;
    else
        earlierHandler(type, context, text);
}

} // namespace

Simulator::Simulator(quint32 seed) : hasTeamRules(seed % 2 == 0), m_random(seed)
{
    if (hasTeamRules) {
        m_configuration.configuredRules = {{.name = "all", .tool = "set", .decision = Verdict::Allow},
                                           {.name = "two",
                                            .tool = "set",
                                            .arguments = {{"quantity", {{"above", 0}}}},
                                            .approvals = 2,
                                            .from = "leads"}};
    }
    loggedFaults = &faults;
    earlierHandler = qInstallMessageHandler(keepFaults);
    restart();
}

Simulator::~Simulator()
{
    qInstallMessageHandler(earlierHandler);
}

void Simulator::move()
{
    m_now += below(100) == 0 ? -std::chrono::minutes(below(3000)) : std::chrono::minutes(below(90));
    if (below(30) == 0)
        store.failuresToCome = 1 + below(3);
    if (below(25) == 0) {
        restart();
    } else if (!m_tasks.empty() && below(10) < 7) {
        const auto chosen = m_tasks.begin() + below(std::ssize(m_tasks));
        const Task task = std::move(*chosen);
        m_tasks.erase(chosen);
        task.finish();
    } else {
        operate();
    }
    m_engine->nudge();
    runEngine(below(8));
}

void Simulator::restart()
{
    for (const Task& task : std::exchange(m_tasks, {})) {
        if (task.executes && below(2) == 0)
            write(*task.executes);
    }
    m_engine = std::make_unique<Engine>(Engine::Parts{.store = store,
                                                      .readers = m_readers,
                                                      .configuration = m_configuration,
                                                      .workers = *this,
                                                      .clock = [this] { return m_now; },
                                                      .randomText = [this](int /*length*/) { return newText(); },
                                                      .randomBelow = [this](int bound) { return below(bound); }});
    QObject::connect(m_engine.get(), &Engine::updated, m_engine.get(),
                     [this](const std::shared_ptr<const Update>& update) {
                         for (const Event& event : update->events)
                             publishedHashes << event.hash;
                     });
    must(m_engine->recover());
}

void Simulator::runEngine(int rounds)
{
    for (; rounds > 0; --rounds)
        QCoreApplication::sendPostedEvents();
}

void Simulator::start(const CallModel& step, Report report, Stream /*stream*/)
{
    // Its own card, if it has one that waits.
    const QString card = step.agent.calls.empty() ? QString() : step.agent.calls.front().actionId.text;
    const std::array<ToolCall, 7> kinds{{{{}, "run_sql"},
                                         {{}, "propose_action", {{"replaces", card}}},
                                         {{}, "withdraw_action", {{"id", card}}},
                                         {{}, "get_action", {{"id", card}, {"wait_seconds", 600}}},
                                         {{}, "propose_action"},
                                         {{}, "spawn_agent", {{"agent", "child"}, {"task", "Work."}}},
                                         {{}, "call_tower", {{"message", "Help."}, {"why", "blocked"}}}}};
    ModelReply reply{.text = "Words.", .usage = {.modelCalls = 1}};
    for (int count = below(3); count > 0; --count) {
        reply.toolCalls.push_back(kinds.at(below(std::ssize(kinds))));
        reply.toolCalls.back().id = QString::number(count);
    }
    reportLater(std::move(report),
                ModelAnswered{step.id, below(12) == 0 ? Result<ModelReply>(Error{ErrorCode::Model, "Down."}) : reply});
}

void Simulator::start(const RunTool& step, std::stop_token /*stop*/, Report report)
{
    if (step.call.name != "propose_action")
        return reportLater(std::move(report), ToolAnswered{step.id, step.call.id, ToolOutput{"Rows."}});
    Proposal proposal = World::proposal(below(3));
    proposal.guarantee = below(3) == 0 ? Guarantee::AtMostOnce : Guarantee::ExactlyOnce;
    const ProposalTerms terms{.dryRun = below(12) == 0,
                              .replaces = {stringIn(member(step.call.arguments, "replaces"))}};
    reportLater(std::move(report), CallPreviewed{step.id, step.call.id, proposal, terms});
}

void Simulator::start(const Execute& step, std::stop_token /*stop*/, Report report)
{
    const Action& action = step.action;
    if (store.records.find(action.id)->action.status != ActionStatus::Executing)
        faults << action.id.text + " was started before that was stored.";
    m_tasks.push_back({[this, action, report = std::move(report)] {
                           report(ExecutionEnded{action.id, execute(action)});
                       },
                       action});
}

void Simulator::preview(const Asker& /*asker*/, const Intent& /*intent*/, Callback<Proposal> done)
{
    m_tasks.push_back({[done = std::move(done)] { done(World::proposal()); }});
}

void Simulator::check(const Asker& /*asker*/, const Json& /*spec*/, Callback<DashboardSpec> /*done*/)
{
    abortTest("The simulation saves no dashboards.");
}

void Simulator::answer(const Actor& /*actor*/, const Query& /*query*/, Callback<Json> /*done*/)
{
    abortTest("The simulation asks no queries.");
}

void Simulator::reportLater(Report report, Input result)
{
    const Task task{[report = std::move(report), result = std::move(result)] { report(result); }};
    m_tasks.insert(m_tasks.end(), below(10) == 0 ? 2U : 1U, task);
}

bool Simulator::hasReceipt(const Action& action) const
{
    return action.guarantee == Guarantee::ExactlyOnce && writes.contains(action.id);
}

void Simulator::write(const Action& action)
{
    if (!hasReceipt(action))
        ++writes[action.id];
}

Execution Simulator::execute(const Action& action)
{
    // A source that finds its receipt gives one of the first three.
    const std::array<Execution, 5> outcomes{execution::Written{}, execution::Unavailable{"Cut off.", true},
                                            execution::Unavailable{"Locked."}, execution::Failed{"Broke."},
                                            execution::Stale{"Moved.", World::proposal().preview}};
    const int outcome = below(hasReceipt(action) ? 3 : std::ssize(outcomes));
    if (outcome == 0 || (outcome == 1 && below(2) == 0))
        write(action);
    return outcomes.at(outcome);
}

void Simulator::operate()
{
    const State& state = store.records;
    const std::vector<SessionId> sessions = state.sessionIds();
    if (sessions.size() < 2)
        return submit(
            StartSession{.prompt = "Go.", .agents = sessions.empty() ? QStringList() : QStringList{"a", "b"}});
    const Session& session = *state.find(sessions.at(below(std::ssize(sessions))));
    const SessionId& id = session.id;
    const QString anyone = session.members.at(below(std::ssize(session.members))).name;
    const QString whom = below(2) == 0 ? anyone : QString();
    const ActionId any =
        state.actions.empty() ? ActionId{} : std::next(state.actions.begin(), below(std::ssize(state.actions)))->first;
    const ActionId card = session.pendingActions.empty() ? any : session.pendingActions.front();
    const qint64 question = session.questions.empty() ? 0 : session.questions.front().number;
    // An open one might yet be written before the command is decided, which would make the operator a liar.
    const ActionId ended = any.isEmpty() || isOpen(state.find(any)->action.status) ? ActionId{} : any;
    const ActionStatus truth = writes.contains(ended) ? ActionStatus::Executed : ActionStatus::Failed;
    const std::vector<Command> commands{ResolveAction{ended, truth, "I looked."},
                                        ApproveAction{card},
                                        ApproveAction{card},
                                        ApproveAction{.id = card, .note = "Fine."},
                                        CommentOnAction{any, "Hm."},
                                        CommentOnAction{card, "Why?", true},
                                        CommentOnAction{card, "Why?", true},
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
    if (hasTeamRules && below(3) == 0)
        return submit(below(15) == 0 ? ApproveAction{.id = card, .breakGlass = "Now."} : ApproveAction{card});
    submit(commands.at(below(std::ssize(commands))));
}

Actor Simulator::senderOf(const Command& command)
{
    const QStringList leads{"leads"};
    const std::array<Actor, 8> people{
        {{"ada", Role::Admin},
         {"lee", Role::Operator, {}, leads},
         {"lee's phone", Role::Operator, "lee", leads},
         {"kim", Role::Operator, {}, leads},
         {"max", Role::Admin, {}, leads},
         {"olga", Role::Operator},
         {"mel", Role::Member, {}, leads},
         {.name = "newcomer", .role = Role::Operator, .groups = leads, .since = 1'000'000}}};
    // Whoever speaks to a session approves none of its later cards, so the leads seldom do.
    const bool isAnybody = hasTeamRules && (std::holds_alternative<ApproveAction>(command) || below(8) == 0);
    return people.at(isAnybody ? below(std::ssize(people)) : 0);
}

void Simulator::submit(const Command& command)
{
    const auto* approval = std::get_if<ApproveAction>(&command);
    const ActionId approved = approval ? approval->id : ActionId{};
    const Actor sender = senderOf(command);
    m_engine->submit(sender, {newText()}, command, [this, approved](const Result<Json>& reply) {
        if (reply && !approved.isEmpty() && store.records.find(approved)->action.decisions.empty()
            && store.records.find(approved)->action.approvals.empty())
            faults << "The approval of " + approved.text + " was acknowledged before it was stored.";
    });
}

} // namespace belay::test
