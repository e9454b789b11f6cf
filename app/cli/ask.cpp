#include "app/cli/ask.h"

#include "app/cli/conversation.h"

namespace belay {
namespace {

void converse(Invocation& invocation, const SessionId& id, Cursor after)
{
    Conversation::follow(invocation, id, after, Decisions::Ask,
                         [&invocation](const Session& session) { finishWithSession(invocation, session); });
}

void followUp(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments();
    for (const Option& option : agentOptions()) {
        if (arguments.has(option.name))
            return invocation.failUsage(QString("--%1 applies only to a new session.").arg(option.name));
    }
    if (!invocation.openConnection())
        return;
    const SendMessage message{{arguments.value("session")}, arguments.operands.front()};
    findTranscriptEnd(invocation, message.id, [&invocation, message](Cursor end) {
        invocation.send(message, [&invocation, end](const Session& session) { converse(invocation, session.id, end); });
    });
}

void ask(Invocation& invocation)
{
    if (invocation.arguments().has("session"))
        return followUp(invocation);
    startRequestedSession(invocation, [&invocation](const Session& session) { converse(invocation, session.id, {}); });
}

} // namespace

std::vector<Option> agentOptions()
{
    return {{"agent", "NAME", "The agent; by default ops"},
            {"model", "REF", "The model for this session, as PROVIDER/MODEL or mock"},
            {"llm", "auto|mock|live", "mock forces the offline model; live never falls back to it"}};
}

void startRequestedSession(Invocation& invocation, std::function<void(Session)> started)
{
    const Arguments& arguments = invocation.arguments();
    StartSession start{.prompt = arguments.operands.value(0), .model = arguments.value("model")};
    if (arguments.has("agent"))
        start.agents << arguments.value("agent");
    if (!invocation.readChoice("llm", start.llm) || !invocation.openConnection())
        return;
    const Callback<Session> next = invocation.then(std::move(started));
    invocation.connection().send(start, &invocation, [&invocation, next](const Result<Session>& session) {
        // Only the engine knows the agents and models that the options may name.
        if (!session && session.error().code == ErrorCode::Invalid)
            return invocation.failUsage(session.error().message);
        next(session);
    });
}

Verbs askVerbs()
{
    std::vector<Option> options = agentOptions();
    options.push_back({"session", "ID", "Follow up in this session"});
    return {{.name = "ask",
             .operands = {"PROMPT..."},
             .summary = "Ask an agent a question, or for a change",
             .options = options,
             .run = ask,
             .details = "At a terminal each proposal is shown for you to approve, reject or edit. Without one, "
                        "proposals are named and left pending for \"belay actions\"."}};
}

} // namespace belay
