#include "app/engine/rules/draft.h"

#include "models/base/codec.h"
#include "models/base/text.h"

namespace belay::rules {

Draft::Draft(const State& state, const Context& context, Actor actor) : m_context(context), m_actor(std::move(actor))
{
    m_change.records.below = &state;
}

Event& Draft::log(EventType type, Severity severity, const QString& summary)
{
    m_change.events.push_back(
        {.time = now(), .type = type, .severity = severity, .actor = actor(), .summary = shortened(summary, 500)});
    return m_change.events.back();
}

Event& Draft::log(const Session& session, EventType type, Severity severity, const QString& summary)
{
    Event& event = log(type, severity, summary);
    event.sessionId = session.id;
    return event;
}

Event& Draft::log(const Agent& agent, EventType type, Severity severity, const QString& summary)
{
    Event& event = log(type, severity, summary);
    event.sessionId = agent.sessionId;
    event.actor = agent.path.join('/');
    return event;
}

Event& Draft::log(const Action& action, EventType type, Severity severity, const QString& summary)
{
    Event& event = log(type, severity, action.action + ": " + summary);
    event.sessionId = action.sessionId;
    event.actionId = action.id;
    event.details = {{"action", action.action},
                     {"source", action.source},
                     {"digest", action.digest},
                     {"proposed_by", action.proposedBy},
                     {"requested_by", action.requestedBy},
                     {"edited_by", encode(action.editedBy)}};
    return event;
}

Message& Draft::write(const Agent& agent, MessageRole role, const QString& text)
{
    m_change.messages.push_back({.seq = m_context.nextNumber(),
                                 .sessionId = agent.sessionId,
                                 .agent = agent.name,
                                 .turn = agent.turn,
                                 .role = role,
                                 .author = agent.name,
                                 .time = now(),
                                 .text = text,
                                 .length = text.size()});
    return m_change.messages.back();
}

void Draft::keepRows(const ActionId& action, ChangeSet set, const RowSet& rows)
{
    m_change.rows.push_back({action, set, rows.ahead ? RowChanges() : rows.changes, rows.ahead});
}

Result<AgentSetup> Draft::setupOf(const WantedAgent& wanted)
{
    if (const auto found = m_context.readings.agents.find(wanted); found != m_context.readings.agents.end())
        return found->second;
    m_unread.insert(wanted);
    return Error{ErrorCode::Internal, "The agent's file has not been read."};
}

} // namespace belay::rules
