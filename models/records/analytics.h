#pragma once

#include "models/base/timestamp.h"
#include "models/records/usage.h"

#include <vector>

namespace belay {

/// How often an agent spoke, either in all or straight after another.
struct SpeechCount
{
    QString agent;
    QString after;
    qint64 messages = 0;

    static void fields(auto& self, auto field)
    {
        field("agent", self.agent);
        field("after", self.after);
        field("messages", self.messages);
    }
};

struct ToolRecord
{
    QString tool;
    qint64 calls = 0; ///< Those that have a result.
    qint64 successes = 0;
    Milliseconds time{0}; ///< Of all calls together, without waiting for a person or a subagent.

    static void fields(auto& self, auto field)
    {
        field("tool", self.tool);
        field("calls", self.calls);
        field("successes", self.successes);
        field("time_ms", self.time);
    }
};

/// What one model, day or turn used.
struct UsageShare
{
    QString name;
    Usage usage;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("usage", self.usage);
    }
};

/// What the agents have done, in one session or in all. Each list has at most 1,000 entries.
struct Analytics
{
    QString title; ///< The session's.
    qint64 sessions = 0;
    qint64 endedSessions = 0;
    qint64 completedSessions = 0;
    qint64 turns = 0;
    Usage usage;
    qint64 approved = 0;
    qint64 rejected = 0;
    std::optional<Milliseconds> timeToApproval; ///< The median, from a proposal to a person's approval.
    std::vector<SpeechCount> agents;            ///< This and the next three have their largest first.
    std::vector<SpeechCount> successions;
    std::vector<ToolRecord> tools;
    std::vector<UsageShare> models;
    std::vector<UsageShare> timeline; ///< A session's latest turns, or else the latest UTC days, oldest first.

    static void fields(auto& self, auto field)
    {
        field("title", self.title);
        field("sessions", self.sessions);
        field("ended_sessions", self.endedSessions);
        field("completed_sessions", self.completedSessions);
        field("turns", self.turns);
        field("usage", self.usage);
        field("approved", self.approved);
        field("rejected", self.rejected);
        field("time_to_approval_ms", self.timeToApproval);
        field("agents", self.agents);
        field("successions", self.successions);
        field("tools", self.tools);
        field("models", self.models);
        field("timeline", self.timeline);
    }
};

} // namespace belay
