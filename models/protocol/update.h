#pragma once

#include "models/records/action.h"
#include "models/records/dashboard.h"
#include "models/records/event.h"
#include "models/records/message.h"
#include "models/records/session.h"

#include <map>

namespace belay {

/// The workspace at a glance.
struct Overview
{
    int workingSessions = 0;
    int pendingActions = 0;
    int pausedSessions = 0;
    int questions = 0;
    int heldAutomations = 0;
    QString problem; ///< Why the engine cannot go on, such as a full disk or a broken `belay.json`.
    QString warning; ///< What an admin should mend though work goes on, such as servers that disagree.

    friend bool operator==(const Overview&, const Overview&) = default;

    static void fields(auto& self, auto field)
    {
        field("working_sessions", self.workingSessions);
        field("pending_actions", self.pendingActions);
        field("paused_sessions", self.pausedSessions);
        field("questions", self.questions);
        field("held_automations", self.heldAutomations);
        field("problem", self.problem);
        field("warning", self.warning);
    }
};

/// What one commit changed: each record as it now stands, and the new messages and events in order.
struct Update
{
    std::vector<Session> sessions;
    std::vector<Action> actions;
    std::vector<Message> messages;
    std::vector<Event> events;
    std::vector<Dashboard> dashboards;
    Overview overview;
    bool towerChanged = false; ///< No commit, but news of another tower or Herdr, for a client that watches them.
    bool toolsChanged = false; ///< No commit, but the configuration or a tool server's state or tools have changed.
    std::vector<CallProgress> progress;
    std::map<QString, Overview> overviewOf; ///< Of each person's own live work. It never leaves the engine's process.

    static void fields(auto& self, auto field)
    {
        field("sessions", self.sessions);
        field("actions", self.actions);
        field("messages", self.messages);
        field("events", self.events);
        field("dashboards", self.dashboards);
        field("overview", self.overview);
        field("tower_changed", self.towerChanged);
        field("tools_changed", self.toolsChanged);
        field("progress", self.progress);
    }
};

/// A client must let go of whatever it shows of these.
inline std::vector<SessionId> deletedSessions(const Update& update)
{
    std::vector<SessionId> ids;
    for (const Event& event : update.events) {
        if (event.type == EventType::SessionDeleted)
            ids.push_back(event.sessionId);
    }
    return ids;
}

/// Text that a model is still writing. It is never stored: that turn's assistant message replaces it.
struct Delta
{
    SessionId sessionId;
    QString author;
    int turn = 0;
    qint64 offset = 0; ///< Where `text` goes in the turn's draft. A retry starts again from 0.
    QString text;
    QString startedBy; ///< Of its session. It never leaves the engine's process.

    static void fields(auto& self, auto field)
    {
        field("session_id", self.sessionId);
        field("author", self.author);
        field("turn", self.turn);
        field("offset", self.offset);
        field("text", self.text);
    }
};

} // namespace belay
