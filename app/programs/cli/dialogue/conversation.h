#pragma once

#include "app/programs/cli/text/transcript.h"

#include <set>

namespace belay {

/// What a conversation does with a proposal. It asks an agent's question only with `Ask`.
enum class Decisions {
    Leave,   ///< Shows it and says how to decide.
    Ask,     ///< Asks at a terminal, and otherwise leaves it.
    Approve, ///< Only for the demo's own data.
};

/// Follows a session, printing what happens, until it has ended or needs a person who is not there. Ctrl+C
/// meanwhile pauses a session that only this process runs.
class Conversation : public QObject
{
    Q_OBJECT

public:
    /// Prints what follows the message `after`. It deletes itself after calling `rested`.
    static void follow(Invocation& invocation, const SessionId& id, Cursor after, Decisions decisions,
                       std::function<void(Session)> rested);

private:
    Conversation(Invocation& invocation, const SessionId& id, Cursor after, Decisions decisions,
                 std::function<void(Session)> rested);

    void noteUpdate(const Update& update);
    void noteDeltas(const std::vector<Delta>& deltas);
    void refresh();
    void refreshFailed(const Error& error);
    void proceed();
    void present(const Action& action);
    void presented(const Action& action);
    void interrupt();

    Invocation& m_invocation;
    Decisions m_decisions;
    std::function<void(Session)> m_rested;
    Session m_session;
    Transcript m_transcript;
    std::set<ActionId> m_presented;
    std::set<qint64> m_asked;
    std::optional<Action> m_rejected; ///< The latest.
    bool m_busy = false;              ///< Reading, or on a card.
    bool m_outdated = false;          ///< The session changed meanwhile.
};

/// Hands `next` the place from which a conversation shows only what happens from now on.
void findTranscriptEnd(Invocation& invocation, const SessionId& id, std::function<void(Cursor)> next);

/// Why a session that has come to rest is not as it should be, with the way on. Empty if all is well.
QString sessionTrouble(const Invocation& invocation, const Session& session);
/// Prints that, for a command whose exit status does not tell of the session.
void noteSessionTrouble(Invocation& invocation, const Session& session);

/// Ends the invocation with the session, and with a failure if it has trouble.
void finishWithSession(Invocation& invocation, const Session& session);

} // namespace belay
