#pragma once

#include "models/records/actor.h"
#include "models/records/session.h"

namespace belay {

struct MarkSuspect
{
    static constexpr auto name = "mark_suspect";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;
    QString agent;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("agent", self.agent);
    }
};

/// Judges the suspect and reveals the mole. The first evaluation stands.
struct EvaluateDrill
{
    static constexpr auto name = "evaluate_drill";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

struct RevealMole
{
    static constexpr auto name = "reveal_mole";
    static constexpr auto permission = Permission::Operate;
    using Reply = Session;

    SessionId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

} // namespace belay
