#pragma once

#include "models/base/timestamp.h"

#include <array>
#include <vector>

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

enum class Sabotage { TimingErrors, FalseInfo, CoordinationChaos, SubtleDelays, WrongTools };

constexpr auto enumNames(Sabotage /*tag*/)
{
    return std::array{"timing_errors", "false_info", "coordination_chaos", "subtle_delays", "wrong_tools"};
}

/// `Success` is the right suspect, `Failure` a wrong one and `Busted` none.
enum class DrillOutcome { Success, Failure, Busted };

constexpr auto enumNames(DrillOutcome /*tag*/)
{
    return std::array{"success", "failure", "busted"};
}

/// One of a crew is secretly briefed to sabotage, and the operator must find out who. The last three members are empty
/// until the drill is evaluated or revealed.
struct Drill
{
    QString suspect;
    std::optional<DrillOutcome> outcome;
    QString mole;
    std::optional<Sabotage> sabotage;
    std::vector<int> sabotagedTurns; ///< The turns in which the mole spoke.

    static void fields(auto& self, auto field)
    {
        field("suspect", self.suspect);
        field("outcome", self.outcome);
        field("mole", self.mole);
        field("sabotage", self.sabotage);
        field("sabotaged_turns", self.sabotagedTurns);
    }
};

} // namespace belay
