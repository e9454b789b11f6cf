#include "app/agents/steps/tool_lists.h"

#include "app/agents/providers/wire_tools.h"
#include "app/tools/catalog/action_tools.h"
#include "app/tools/catalog/tools.h"
#include "app/tools/catalog/usable_tools.h"

namespace belay {

QList<ToolSpec> ToolLists::of(const std::shared_ptr<const Toolkit>& toolkit, const QStringList& granted,
                              const QList<ToolSpec>& others)
{
    constexpr std::size_t mostLists = 32;
    const std::scoped_lock lock(m_mutex);
    if (m_entries.size() > mostLists)
        m_entries.clear();
    Entry& entry = m_entries[granted];
    if (entry.toolkit.lock() == toolkit && areSameTools(entry.others, others))
        return entry.all;
    QList<ToolSpec> own = builtInToolsFor(granted, toolkit->config);
    if (granted.contains(proposeActionTool) && !actionToolsReachSources(toolkit->catalog))
        own += actionTools(toolkit->catalog);
    entry = {toolkit, others, own + others};
    return entry.all;
}

} // namespace belay
