#pragma once

/// What the `sessions` verbs share.

#include "app/programs/cli/dialogue/conversation.h"

namespace belay {

SessionId namedSession(const Invocation& invocation);

/// Says how the session stands, and ends the invocation with it.
void reportSession(Invocation& invocation, const Session& session);
/// Another process's engine goes on by itself. This one's works only while the command lasts, so it follows the
/// session.
void carryOn(Invocation& invocation, const Session& session, Cursor transcriptEnd);

/// Sends a command that may set the named session going. The connection must be open.
template<class C>
void sendAndCarryOn(Invocation& invocation, const C& command)
{
    findTranscriptEnd(invocation, command.id, [&invocation, command](Cursor end) {
        invocation.send(command, [&invocation, end](const Session& session) { carryOn(invocation, session, end); });
    });
}

} // namespace belay
