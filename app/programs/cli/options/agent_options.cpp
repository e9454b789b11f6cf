#include "app/programs/cli/options/agent_options.h"

#include "app/programs/cli/options/budget_options.h"
#include "models/base/limits.h"

namespace belay {

std::vector<Option> agentOptions()
{
    std::vector<Option> options{{"agent", "NAME", "The agent; by default ops"},
                                {"model", "REF", "The model for this session, as PROVIDER/MODEL or mock"},
                                {"llm", "auto|mock|live", "mock forces the offline model; live never falls back to it"},
                                {"agents", "A,B,C", "A crew that speaks in turn, instead of one agent"},
                                {"rounds", "N", "How often each of a crew speaks; by default 10"},
                                {"drill", "", "One of the crew is a secret mole, and nothing can be changed"}};
    std::ranges::move(budgetOptions(), std::back_inserter(options));
    return options;
}

void startRequestedSession(Invocation& invocation, std::function<void(Session)> started)
{
    const Arguments& arguments = invocation.arguments();
    StartSession start{.prompt = arguments.operands.value(0),
                       .agents = arguments.values("agent") + arguments.list("agents"),
                       .model = arguments.value("model"),
                       .drill = arguments.has("drill")};
    if (arguments.has("agent") && arguments.has("agents"))
        return invocation.failUsage("Give either --agent or --agents, not both.");
    if (start.agents.isEmpty() && (start.drill || arguments.has("rounds") || arguments.has("agents")))
        return invocation.failUsage("Name the crew, as in --agents planner,hacker,safecracker.");
    std::optional<qint64> rounds;
    if (!invocation.readNumber("rounds", 1, maxRounds, rounds) || !invocation.readChoice("llm", start.llm)
        || (namesABudget(arguments) && !readBudget(invocation, start.budget.emplace())) || !invocation.openConnection())
        return;
    if (rounds)
        start.rounds = static_cast<int>(*rounds);
    const Callback<Session> next = invocation.then(std::move(started));
    invocation.connection().send(start, &invocation, [&invocation, next](const Result<Session>& session) {
        // Only the engine knows the agents and models that the options may name.
        if (!session && session.error().code == ErrorCode::Invalid)
            return invocation.failUsage(session.error().message);
        next(session);
    });
}

} // namespace belay
