#pragma once

/// What may have led an agent to a card. It is read from the transcript, so it goes when that is erased.

#include "models/records/agent_info.h"

#include <vector>

namespace belay {

/// A tool's result that an agent of the session was given.
struct Reading
{
    qint64 seq = 0; ///< Of its message, for `ReadMessage`.
    QString agent;
    Timestamp time;
    QString tool;
    QString arguments; ///< In one line, shortened.
    QString summary;
    bool isError = false;
    QString excerpt; ///< One line from its start, or around what was searched for.

    static void fields(auto& self, auto field)
    {
        field("seq", self.seq);
        field("agent", self.agent);
        field("time", self.time);
        field("tool", self.tool);
        field("arguments", self.arguments);
        field("summary", self.summary);
        field("is_error", self.isError);
        field("excerpt", self.excerpt);
    }
};

/// Each list is oldest first.
struct Trace
{
    static constexpr std::size_t mostReads = 200;

    std::vector<Reading> reads;
    bool cut = false;             ///< The session goes back further than was read.
    std::vector<Memory> recalled; ///< The notes from earlier sessions that its agents were given.
    std::vector<Memory> kept;     ///< The notes that they kept during the card's request.

    static void fields(auto& self, auto field)
    {
        field("reads", self.reads);
        field("cut", self.cut);
        field("recalled", self.recalled);
        field("kept", self.kept);
    }
};

} // namespace belay
