#pragma once

/// What Belay lets go of: by age, or on request.

#include "models/base/ids.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace belay {

/// For how many days each is kept. Without a number, it is for ever.
struct Retention
{
    std::optional<int> transcriptDays;
    std::optional<int> rowDays;

    [[nodiscard]] bool isSet() const { return transcriptDays || rowDays; }
};

/// What the erasure of an action took with it.
struct Erasure
{
    std::vector<ActionId> actions; ///< It, and the cards that edits, fresh previews and undos tie to it.
    std::vector<SessionId> sessions;
    /// Those of `actions` whose parameters are in their first event, which the audit's chain cannot give up.
    std::vector<ActionId> paramsInAudit;

    static void fields(auto& self, auto field)
    {
        field("actions", self.actions);
        field("sessions", self.sessions);
        field("params_in_audit", self.paramsInAudit);
    }
};

} // namespace belay
