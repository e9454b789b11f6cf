#pragma once

#include <QString>
#include <array>
#include <optional>
#include <vector>

namespace belay {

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

/// What only the engine knows of a member. It is empty for all but a drill's mole.
struct SecretRole
{
    std::optional<Sabotage> sabotage;
    std::vector<int> sabotagedTurns;

    /// The paragraph that follows the member's system prompt, if any.
    [[nodiscard]] QString briefing() const;

    static void fields(auto& self, auto field)
    {
        field("sabotage", self.sabotage);
        field("sabotaged_turns", self.sabotagedTurns);
    }
};

} // namespace belay
