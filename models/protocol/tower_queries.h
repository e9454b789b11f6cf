#pragma once

/// What a client can read of who is working, here and in other towers.

#include "models/base/result.h"
#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/tower.h"

namespace belay {

struct GetTower
{
    static constexpr auto name = "get_tower";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Host;
    using Reply = Tower;

    /// Leaves `others` out. Towers ask this of each other, so that no reading goes round in a circle.
    bool local = false;
    /// With a name here, the reply does not wait for the others. They are followed, and their changes announced by
    /// `Update::towerChanged`, until that name leaves or the connection is lost.
    QString watcher;

    static void fields(auto& self, auto field)
    {
        field("local", self.local);
        field("watcher", self.watcher);
    }
};

struct LeaveTower
{
    static constexpr auto name = "leave_tower";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Host;
    using Reply = Done;

    QString watcher;

    static void fields(auto& self, auto field) { field("watcher", self.watcher); }
};

struct TowerLink
{
    QString link; ///< Holds a token.

    static void fields(auto& self, auto field) { field("link", self.link); }
};

/// A link to this workspace with the role `viewer`.
struct GetReadOnlyLink
{
    static constexpr auto name = "get_read_only_link";
    static constexpr auto permission = Permission::Operate;
    static constexpr auto answerer = Answerer::Host;
    using Reply = TowerLink;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

/// Another tower's link as `belay.json` has it. It may be an admin's there, so only an admin gets it here.
struct GetTowerLink
{
    static constexpr auto name = "get_tower_link";
    static constexpr auto permission = Permission::Administer;
    static constexpr auto answerer = Answerer::Host;
    using Reply = TowerLink;

    QString tower;

    static void fields(auto& self, auto field) { field("tower", self.tower); }
};

struct Pairing
{
    QString link; ///< Works once. The browser that follows it becomes whoever asked.
    Timestamp expiresAt;

    static void fields(auto& self, auto field)
    {
        field("link", self.link);
        field("expires_at", self.expiresAt);
    }
};

/// It ends the pairing that the same client asked for before.
struct PairPhone
{
    static constexpr auto name = "pair_phone";
    static constexpr auto permission = Permission::Propose;
    static constexpr auto answerer = Answerer::Host;
    using Reply = Pairing;

    static void fields(auto& /*self*/, auto /*field*/) { }
};

} // namespace belay
