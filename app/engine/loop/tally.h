#pragma once

#include "app/engine/rules/state.h"
#include "models/protocol/update.h"

#include <set>

namespace belay {

/// Keeps the workspace's counts from the records that change, so that no commit has to visit all live work.
class Tally
{
public:
    void count(const State& changed);
    [[nodiscard]] Overview overview(const QString& problem) const;

private:
    std::set<SessionId> m_working;
    std::set<SessionId> m_paused;
    std::set<ActionId> m_pending;
    std::map<SessionId, int> m_questionsOf;
    int m_questions = 0;
};

} // namespace belay
