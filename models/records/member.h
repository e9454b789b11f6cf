#pragma once

#include "models/base/timestamp.h"

#include <QStringList>

#include <array>

namespace belay {

enum class MemberRole { Main, Member, Subagent };

constexpr auto enumNames(MemberRole /*tag*/)
{
    return std::array{"main", "member", "subagent"};
}

/// `Waiting` is on a person. `Directing` is idle while its subagents work or wait. A stopped agent is `Done`.
enum class WorkState { Running, Waiting, Directing, Idle, Paused, Done, Failed };

constexpr auto enumNames(WorkState /*tag*/)
{
    return std::array{"running", "waiting", "directing", "idle", "paused", "done", "failed"};
}

/// One agent of a session, as clients see it.
struct Member
{
    QString name;   ///< Unique in the session: a second "reader" is "reader-2".
    QString agent;  ///< Its name in the registry.
    QString parent; ///< The member that started it; empty for the main agent and a crew's members.
    MemberRole role = MemberRole::Main;
    WorkState state = WorkState::Idle;
    bool needsPerson = false; ///< It, or a descendant, has a card or a question open.
    bool paused = false;      ///< It was itself paused, and needs a resume of its own.
    bool stopped = false;
    QString tool; ///< The tool that it is running or waiting on.
    QString model;
    int queued = 0; ///< Messages and commands that it has yet to get.
    std::optional<Timestamp> endedAt;

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("agent", self.agent);
        field("parent", self.parent);
        field("role", self.role);
        field("state", self.state);
        field("needs_person", self.needsPerson);
        field("paused", self.paused);
        field("stopped", self.stopped);
        field("tool", self.tool);
        field("model", self.model);
        field("queued", self.queued);
        field("ended_at", self.endedAt);
    }
};

/// An agent waits for an operator's answer.
struct Question
{
    qint64 number = 0;
    QString agent;
    QString text;
    QStringList options;
    Timestamp askedAt;

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("agent", self.agent);
        field("text", self.text);
        field("options", self.options);
        field("asked_at", self.askedAt);
    }
};

} // namespace belay
