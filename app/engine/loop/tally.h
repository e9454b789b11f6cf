#pragma once

#include "app/engine/rules/state.h"
#include "models/protocol/update.h"

#include <map>

namespace belay {

/// Keeps the workspace's counts from the records that change, so that no commit has to visit all live work.
class Tally
{
public:
    void count(const State& changed);
    [[nodiscard]] Overview overview(const QString& problem) const;
    /// Of everybody who has something to count.
    [[nodiscard]] const std::map<QString, Overview>& byPerson() const { return m_byPerson; }

private:
    /// Puts what a record now adds to the counts in the place of what it added before.
    void recount(const QString& id, const QString& person, const Overview& share);

    std::map<QString, Overview> m_shares;
    std::map<QString, Overview> m_byPerson;
    Overview m_total;
};

} // namespace belay
