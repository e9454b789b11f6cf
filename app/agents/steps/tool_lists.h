#pragma once

#include "app/agents/steps/live_configuration.h"
#include "models/records/message.h"

#include <map>
#include <mutex>

namespace belay {

/// Gives each turn the very list of tools that the last one had, while it is the same. Building and copying the
/// schemas costs more than the rest of a step. Any thread may use it.
class ToolLists
{
public:
    /// The built-in tools that `granted` covers, those of the actions unless they reach sources, and then `others`.
    QList<ToolSpec> of(const std::shared_ptr<const Toolkit>& toolkit, const QStringList& granted,
                       const QList<ToolSpec>& others);

private:
    struct Entry
    {
        std::weak_ptr<const Toolkit> toolkit;
        QList<ToolSpec> others;
        QList<ToolSpec> all;
    };

    std::mutex m_mutex;
    std::map<QStringList, Entry> m_entries;
};

} // namespace belay
