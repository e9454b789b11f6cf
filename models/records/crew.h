#pragma once

#include "models/base/timestamp.h"

#include <optional>

namespace belay {

/// Agents that speak in turn over a shared transcript.
struct Crew
{
    int rounds = 0;
    int speeches = 0; ///< Turns to speak that have been given or skipped; a round has one for each member.
    bool external = false;
    std::optional<Timestamp> nextSpeechAt;

    static void fields(auto& self, auto field)
    {
        field("rounds", self.rounds);
        field("speeches", self.speeches);
        field("external", self.external);
        field("next_speech_at", self.nextSpeechAt);
    }
};

} // namespace belay
