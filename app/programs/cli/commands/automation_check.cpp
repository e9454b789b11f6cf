#include "app/programs/cli/commands/automation_check.h"

#include "app/tools/catalog/watch.h"
#include "models/base/name_lookup.h"

namespace belay {
namespace {

Result<> checkAgentStep(const AutomationStep& step, const Config& config, Registry& registry)
{
    // Any name would run, as a general agent with every base tool, which is seldom what a typo meant.
    if (const QStringList agents = namesOf(registry.list(config));
        !step.agent.isEmpty() && !agents.contains(step.agent))
        return unknownName("agent", step.agent, agents);
    const auto profile = registry.get(config, step.agent, step.model);
    return profile ? Result<>(Done{}) : profile.error();
}

Result<> checkActionStep(const AutomationStep& step, const Catalog& catalog, const std::optional<QStringList>& columns)
{
    if (step.from.empty()) {
        const Result<Proposal> outline = catalog.outline(step.action, step.params);
        return outline ? Result<>(Done{}) : outline.error();
    }
    const auto declared = std::ranges::find(catalog.actions(), step.action, &ActionDefinition::name);
    for (const auto& [parameter, column] : step.from) {
        if (declared != catalog.actions().end() && !namesOf(declared->params).contains(parameter))
            return unknownName("parameter", parameter, namesOf(declared->params));
        if (columns && !columns->contains(column))
            return unknownName("column", column, *columns);
    }
    return Done{};
}

} // namespace

Result<> checkAutomation(const AutomationPlan& plan, const Config& config, const Catalog& catalog, Registry& registry)
{
    std::optional<QStringList> columns;
    if (plan.watch) {
        const Result<WidgetData> rows = rowsOfWatch(catalog, *plan.watch);
        if (!rows)
            return Error{rows.error().code, "Its watch cannot be read. " + rows.error().message};
        columns = rows->columns;
    }
    for (const AutomationStep& step : plan.steps) {
        if (Result<> sound = step.action.isEmpty() ? checkAgentStep(step, config, registry)
                                                   : checkActionStep(step, catalog, columns);
            !sound)
            return sound;
    }
    return Done{};
}

} // namespace belay
