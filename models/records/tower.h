#pragma once

#include "models/base/ids.h"
#include "models/records/member.h"

#include <vector>

namespace belay {

/// What a row of the tower stands for. Those from `Herdr` on are a Herdr's.
enum class RowRole {
    Session,
    Main,
    Member,
    Subagent,
    Proposal,
    HeadTower,
    Tower,
    Herdr,
    Workspace,
    ChildWorkspace,
    Tab,
    Agent,
};

constexpr auto enumNames(RowRole /*tag*/)
{
    return std::array{"session", "main",  "member",    "subagent",        "proposal", "head_tower",
                      "tower",   "herdr", "workspace", "child_workspace", "tab",      "agent"};
}

constexpr bool isOtherTower(RowRole role)
{
    return role == RowRole::HeadTower || role == RowRole::Tower;
}

struct TowerRow
{
    QString id; ///< Unique in the tower, and the same in every reading.
    RowRole role = RowRole::Session;
    QString name;
    WorkState state = WorkState::Idle;
    bool reachable = true; ///< If not, the state is `Failed` and `detail` says why.
    QString tool;
    QString detail;
    SessionId sessionId;
    ActionId actionId;
    std::vector<TowerRow> children;

    friend bool operator==(const TowerRow&, const TowerRow&) = default;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("role", self.role);
        field("name", self.name);
        field("state", self.state);
        field("reachable", self.reachable);
        field("tool", self.tool);
        field("detail", self.detail);
        field("session_id", self.sessionId);
        field("action_id", self.actionId);
        field("children", self.children);
    }
};

/// Who is working and who needs a person. It never holds a token.
struct Tower
{
    QString name;
    WorkState state = WorkState::Idle; ///< The most urgent of the rows that can be reached.
    bool hasLink = false;              ///< Whether `GetReadOnlyLink` has one to give.
    std::vector<TowerRow> work;        ///< This workspace's proposals and sessions.
    std::vector<TowerRow> others;      ///< Other towers, the head first, and then Herdr.

    friend bool operator==(const Tower&, const Tower&) = default;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("state", self.state);
        field("has_link", self.hasLink);
        field("work", self.work);
        field("others", self.others);
    }
};

} // namespace belay
