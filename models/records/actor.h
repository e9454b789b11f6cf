#pragma once

#include "models/base/timestamp.h"

#include <QString>

#include <array>

namespace belay {

enum class Role { Viewer, Agent, Operator, Admin };

constexpr auto enumNames(Role /*tag*/)
{
    return std::array{"viewer", "agent", "operator", "admin"};
}

/// What a request needs from the role that sends it.
enum class Permission {
    Read,        ///< Sessions, transcripts and the audit.
    ReadActions, ///< Every role has it, but an agent sees only its own actions, without hidden columns.
    Propose,
    Operate, ///< Run and control sessions, and decide.
    Administer,
};

constexpr bool allows(Role role, Permission permission)
{
    switch (permission) {
    case Permission::Read:
        return role != Role::Agent;
    case Permission::ReadActions:
        return true;
    case Permission::Propose:
        return role != Role::Viewer;
    case Permission::Operate:
        return role == Role::Operator || role == Role::Admin;
    case Permission::Administer:
        return role == Role::Admin;
    }
    return false;
}

/// Who is at the other end of a connection. It comes from authentication, never from a request.
struct Actor
{
    QString name;
    Role role = Role::Viewer;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("role", self.role);
    }
};

/// A named token that lets a client use the server.
struct AccessToken
{
    QString name;
    Role role = Role::Viewer;
    QString digest;
    Timestamp createdAt;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("role", self.role);
        field("digest", self.digest);
        field("created_at", self.createdAt);
    }
};

} // namespace belay
