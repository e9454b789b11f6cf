#pragma once

#include "app/engine/rules/decide.h"
#include "models/base/enum_names.h"
#include "models/base/names.h"

namespace belay::rules {

/// A change being made.
class Draft
{
public:
    Draft(const State& state, const Context& context, Actor actor);

    [[nodiscard]] const Context& context() const { return m_context; }
    [[nodiscard]] Timestamp now() const { return m_context.now; }
    /// Who sent the command, or else `engineActor`.
    [[nodiscard]] const QString& actor() const { return m_actor.name; }
    [[nodiscard]] const Actor& sender() const { return m_actor; }
    [[nodiscard]] Person person() const { return personOf(m_actor); }
    [[nodiscard]] Role role() const { return m_actor.role; }

    Change& change() { return m_change; }
    State& records() { return m_change.records; }
    [[nodiscard]] const auto* find(const auto& id) const { return m_change.records.find(id); }
    auto& edit(const auto& id) { return m_change.records.edit(id); }

    template<class NewId>
    NewId newId(const char* prefix)
    {
        return {prefix + m_context.randomText(12)};
    }

    /// Each adds an entry with what it can know, for the caller to complete before adding another.
    Event& log(EventType type, Severity severity, const QString& summary);
    Event& log(const Session& session, EventType type, Severity severity, const QString& summary);
    Event& log(const Agent& agent, EventType type, Severity severity, const QString& summary);
    Event& log(const Action& action, EventType type, Severity severity, const QString& summary);
    Message& write(const Agent& agent, MessageRole role, const QString& text);

    void keepRows(const ActionId& action, ChangeSet set, const RowSet& rows);

    /// Fails if it has not been read, and then the whole draft is void.
    Result<AgentSetup> setupOf(const WantedAgent& wanted);
    [[nodiscard]] const std::set<WantedAgent>& unread() const { return m_unread; }

    Change take() { return std::move(m_change); }

private:
    const Context& m_context;
    Actor m_actor;
    Change m_change;
    std::set<WantedAgent> m_unread;
};

} // namespace belay::rules
