#include "app/programs/cli/dialogue/named_session.h"

#include "app/programs/cli/text/wording.h"

namespace belay {

SessionId namedSession(const Invocation& invocation)
{
    return {invocation.arguments().operands.front()};
}

void reportSession(Invocation& invocation, const Session& session)
{
    invocation.console().print(Line(session.id.text + " is ") + statusOf(session) + ".");
    invocation.finish(encode(session));
}

void carryOn(Invocation& invocation, const Session& session, Cursor transcriptEnd)
{
    if (!invocation.ownsEngine() || session.status != SessionStatus::Running)
        return reportSession(invocation, session);
    Conversation::follow(invocation, session.id, transcriptEnd, Decisions::Ask,
                         [&invocation](const Session& rested) { finishWithSession(invocation, rested); });
}

} // namespace belay
