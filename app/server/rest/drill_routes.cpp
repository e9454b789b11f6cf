#include "app/server/rest/session_command.h"

namespace belay {

std::vector<Route> gameRoutes()
{
    constexpr auto noDrill = "It is no drill.";
    return {
        sessionCommand<MarkSuspect>("/sessions/{id}/suspect", "Mark a drill's suspect", "",
                                    {{"agent", "One of the crew.", true}}, noDrill),
        sessionCommand<EvaluateDrill>("/sessions/{id}/evaluate", "Evaluate a drill",
                                      "Judges the suspect and reveals the mole. The first evaluation stands.", {},
                                      noDrill),
        sessionCommand<RevealMole>("/sessions/{id}/reveal", "Reveal a drill's mole", "", {}, noDrill),
    };
}

} // namespace belay
