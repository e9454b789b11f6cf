#pragma once

#include "models/records/session.h"

namespace belay {

struct ToolTally
{
    QString tool;
    qint64 calls = 0; ///< Those that have a result.
    qint64 successes = 0;

    static void fields(auto& self, auto field)
    {
        field("tool", self.tool);
        field("calls", self.calls);
        field("successes", self.successes);
    }
};

/// Totals over many sessions.
struct Statistics
{
    qint64 sessions = 0;
    qint64 completedSessions = 0;
    qint64 turns = 0;
    std::vector<ToolTally> tools; ///< The most used first.

    static void fields(auto& self, auto field)
    {
        field("sessions", self.sessions);
        field("completed_sessions", self.completedSessions);
        field("turns", self.turns);
        field("tools", self.tools);
    }
};

/// One session in figures.
struct SessionTally
{
    SessionId id;
    SessionStatus status = SessionStatus::Idle;
    int turns = 0;
    qint64 answers = 0; ///< Its messages for which `isAnswer` holds.
    Timestamp createdAt;
    std::optional<Timestamp> endedAt;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("status", self.status);
        field("turns", self.turns);
        field("answers", self.answers);
        field("created_at", self.createdAt);
        field("ended_at", self.endedAt);
    }
};

} // namespace belay
