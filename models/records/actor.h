#pragma once

#include "models/base/timestamp.h"

#include <QStringList>

#include <array>

namespace belay {

/// `Hook` is no person: it only starts one automation.
enum class Role { Viewer, Agent, Member, Operator, Admin, Hook };

constexpr auto enumNames(Role /*tag*/)
{
    return std::array{"viewer", "agent", "member", "operator", "admin", "hook"};
}

/// What a request needs from the role that sends it.
enum class Permission {
    Read,        ///< The audit, and whatever else tells of everybody's work.
    Browse,      ///< Data, dashboards and sessions. A member sees only their own sessions.
    ReadActions, ///< An agent or a member sees only its own actions, without hidden columns.
    Propose,
    Publish,  ///< Dashboards, which everybody then sees.
    Converse, ///< Start sessions, and speak to and control them. A member only their own.
    Operate,  ///< Decide, and control everybody's work.
    RunAutomations,
    Administer,
};

constexpr bool allows(Role role, Permission permission)
{
    const bool operates = role == Role::Operator || role == Role::Admin;
    switch (permission) {
    case Permission::Read:
        return operates || role == Role::Viewer;
    case Permission::Browse:
        return operates || role == Role::Viewer || role == Role::Member;
    case Permission::ReadActions:
        return role != Role::Hook;
    case Permission::Propose:
        return operates || role == Role::Agent || role == Role::Member;
    case Permission::Publish:
        return operates || role == Role::Agent;
    case Permission::Converse:
        return operates || role == Role::Member;
    case Permission::Operate:
        return operates;
    case Permission::RunAutomations:
        return operates || role == Role::Hook;
    case Permission::Administer:
        return role == Role::Admin;
    }
    return false;
}

constexpr bool seesHiddenColumns(Role role)
{
    return allows(role, Permission::Read);
}

/// How somebody has shown who they are. `Token` includes an account on the workspace's own machine.
enum class Road { Token, SignIn, Slack };

constexpr auto enumNames(Road /*tag*/)
{
    return std::array{"token", "sign_in", "slack"};
}

/// Such as "after signing in".
QString roadInWords(Road road);

constexpr auto ownerName = "owner";

/// Somebody as rules count them, whichever token they use.
struct Person
{
    QString name;
    QStringList groups;
    /// Whoever can read the workspace's files has the owner's token too, so they all count as one person.
    bool isOwner = false;

    /// Every name under which they can act.
    [[nodiscard]] QStringList aliases() const;
    [[nodiscard]] bool isSameAs(const Person& other) const;
    [[nodiscard]] bool isIn(const QString& personOrGroup) const;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("groups", self.groups);
        field("is_owner", self.isOwner);
    }
};

/// Who is at the other end of a connection. It comes from authentication, never from a request.
struct Actor
{
    QString name;
    Role role = Role::Viewer;
    QString person; ///< Empty if that is its name.
    QStringList groups;
    Road via = Road::Token;
    QString token;    ///< The name of the token that it showed, if it showed one.
    qint64 since = 0; ///< See AccessToken::since.
    bool isOwner = false;
    QString automation;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("role", self.role);
        field("person", self.person);
        field("groups", self.groups);
        field("via", self.via);
        field("token", self.token);
        field("since", self.since);
        field("is_owner", self.isOwner);
        field("automation", self.automation);
    }
};

/// A named token that lets a client use the server.
struct AccessToken
{
    QString name;
    Role role = Role::Viewer;
    QString digest;
    Timestamp createdAt;
    QString person; ///< Empty if that is its name.
    QStringList groups;
    std::optional<Timestamp> expiresAt;
    std::optional<Timestamp> lastUsedAt; ///< To within a minute.
    QString addedBy;
    Road via = Road::Token;
    QString subject; ///< For a sign-in, the issuer and its id for the person.
    QString parent;  ///< The token with which its person made it. It ends with that one.
    /// When its person got these rights, in the count that numbers actions. It approves no earlier card for a rule.
    qint64 since = 0;
    bool isOwner = false;
    QString automation; ///< The one that a `Hook` may start.

    /// By signing in or by pairing a phone, and not by an admin.
    [[nodiscard]] bool isSelfMade() const { return !subject.isEmpty() || !parent.isEmpty(); }

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("role", self.role);
        field("digest", self.digest);
        field("created_at", self.createdAt);
        field("person", self.person);
        field("groups", self.groups);
        field("expires_at", self.expiresAt);
        field("last_used_at", self.lastUsedAt);
        field("added_by", self.addedBy);
        field("via", self.via);
        field("subject", self.subject);
        field("parent", self.parent);
        field("since", self.since);
        field("is_owner", self.isOwner);
        field("automation", self.automation);
    }
};

Person personOf(const Actor& actor);
/// The name of a token that its person made means nothing, so its actor has that person's name.
Actor actorOf(const AccessToken& token);
bool hasExpired(const AccessToken& token, Timestamp now);

} // namespace belay
