#include "app/engine/loop/tally.h"

namespace belay {
namespace {

void addCounts(Overview& sum, const Overview& share, int sign)
{
    sum.workingSessions += sign * share.workingSessions;
    sum.pendingActions += sign * share.pendingActions;
    sum.pausedSessions += sign * share.pausedSessions;
    sum.questions += sign * share.questions;
    sum.heldAutomations += sign * share.heldAutomations;
}

} // namespace

void Tally::count(const State& changed)
{
    for (const auto& [id, session] : changed.sessions) {
        recount("session " + id.text, session.startedBy,
                {.workingSessions = session.working ? 1 : 0,
                 .pausedSessions = session.status == SessionStatus::Paused ? 1 : 0,
                 .questions = static_cast<int>(session.questions.size())});
    }
    for (const auto& [id, record] : changed.actions) {
        recount(id.text, record.action.belongsTo,
                {.pendingActions = record.action.status == ActionStatus::Proposed ? 1 : 0});
    }
    for (const auto& [name, record] : changed.automations)
        recount(automationActor(name), {}, {.heldAutomations = record.held ? 1 : 0});
}

void Tally::recount(const QString& id, const QString& person, const Overview& share)
{
    const Overview before = std::exchange(m_shares[id], share);
    for (Overview* sum : {&m_total, &m_byPerson[person]}) {
        addCounts(*sum, before, -1);
        addCounts(*sum, share, 1);
    }
    if (share == Overview())
        m_shares.erase(id);
    if (m_byPerson[person] == Overview())
        m_byPerson.erase(person);
}

Overview Tally::overview(const QString& problem) const
{
    Overview total = m_total;
    total.problem = problem;
    return total;
}

} // namespace belay
