#include "app/engine/loop/tally.h"

namespace belay {
namespace {

template<class Key>
void setMembership(std::set<Key>& set, const Key& key, bool isMember)
{
    if (isMember)
        set.insert(key);
    else
        set.erase(key);
}

} // namespace

void Tally::count(const State& changed)
{
    for (const auto& [id, session] : changed.sessions) {
        setMembership(m_working, id, session.working);
        setMembership(m_paused, id, session.status == SessionStatus::Paused);
        if (const auto before = m_questionsOf.extract(id))
            m_questions -= before.mapped();
        if (!session.questions.empty())
            m_questions += m_questionsOf[id] = static_cast<int>(session.questions.size());
    }
    for (const auto& [id, record] : changed.actions)
        setMembership(m_pending, id, record.action.status == ActionStatus::Proposed);
}

Overview Tally::overview(const QString& problem) const
{
    return {.workingSessions = static_cast<int>(m_working.size()),
            .pendingActions = static_cast<int>(m_pending.size()),
            .pausedSessions = static_cast<int>(m_paused.size()),
            .questions = m_questions,
            .problem = problem};
}

} // namespace belay
