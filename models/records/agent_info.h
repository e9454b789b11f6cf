#pragma once

#include "models/base/ids.h"
#include "models/base/timestamp.h"

#include <QStringList>

#include <array>

namespace belay {

/// Where an agent's definition was found.
enum class AgentKind { Registered, File, Default };

constexpr auto enumNames(AgentKind /*tag*/)
{
    return std::array{"registered", "file", "default"};
}

/// An agent of the registry.
struct AgentInfo
{
    QString name;
    AgentKind kind = AgentKind::Default;
    QString persona;
    QString systemMessage;
    QStringList tools;
    QString model;       ///< The one that applies.
    QString modelReason; ///< Why it does, for a person.
    bool offline = false;
    QString text;    ///< Its file, as the user typed it; empty if it has none.
    QString problem; ///< Why it cannot run, such as a mistake in its file.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("kind", self.kind);
        field("persona", self.persona);
        field("system_message", self.systemMessage);
        field("tools", self.tools);
        field("model", self.model);
        field("model_reason", self.modelReason);
        field("offline", self.offline);
        field("text", self.text);
        field("problem", self.problem);
    }
};

/// Something that an agent chose to keep between sessions.
struct Memory
{
    qint64 number = 0;
    QString agent;
    QString text;
    Timestamp time;
    SessionId sessionId; ///< Where it was written. Deleting that session erases it.
    QString privateTo;   ///< The member in whose session it was written. Only their sessions are given it.
    qint64 request = 0;  ///< The message that began the request during which it was written.

    static void fields(auto& self, auto field)
    {
        field("number", self.number);
        field("agent", self.agent);
        field("text", self.text);
        field("time", self.time);
        field("session_id", self.sessionId);
        field("private_to", self.privateTo);
        field("request", self.request);
    }
};

/// An agent is given only its latest ones.
constexpr int memoriesShown = 100;

} // namespace belay
