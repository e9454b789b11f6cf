#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/options/agent_options.h"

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
                        "proposals are named and left pending for \"belay actions\". So it is with an agent's "
                        "questions, and \"belay sessions answer\"."}};
}

} // namespace belay
