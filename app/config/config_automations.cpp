#include "app/config/config_automations.h"

#include "app/config/config_file.h"
#include "app/config/config_slack.h"
#include "app/config/config_spending.h"
#include "app/config/config_syntax.h"
#include "models/base/name_lookup.h"
#include "models/base/names.h"

#include <cmath>

namespace belay {
namespace {

constexpr std::size_t maxChainSteps = 50;
// Nobody watches a run, so it is never without a budget.
constexpr int defaultCallsForRun = 100;

Schedule readSchedule(const Setting& expression, const Setting& zoneName)
{
    const Result<QTimeZone> zone = Schedule::zoneNamed(zoneName.text({}));
    if (!zone)
        zoneName.refuse(zone.error().message);
    Result<Schedule> schedule =
        Schedule::parse(expression.requiredText(R"(a cron expression such as "0 8 * * 1-5")"), *zone);
    if (!schedule)
        expression.refuse(schedule.error().message);
    return *std::move(schedule);
}

WatchQuery readWatch(const Setting& setting, const Config& config)
{
    setting.allowKeys({"sql", "seconds", "source"});
    WatchQuery watch{.sql = setting["sql"].requiredText("a SELECT whose first column tells its rows apart")};
    if (setting["source"] || config.sources.size() != 1) {
        const QStringList sources = namesOf(config.sources);
        watch.source = sources.at(setting["source"].indexAmong(sources));
    }
    if (const Setting seconds = setting["seconds"])
        watch.interval = Milliseconds(std::llround(seconds.number(0.05, 31 * 86'400) * 1000));
    return watch;
}

void refuseAnyOf(const Setting& setting, const QStringList& keys, const QString& problem)
{
    for (const QString& key : keys) {
        if (setting[key])
            setting[key].refuseKey(problem);
    }
}

AutomationStep readAgentStep(const Setting& setting, const Config& config)
{
    refuseAnyOf(setting, {"params", "from"}, R"(Only a step with an "action" takes it.)");
    AutomationStep step{.agent = setting["agent"].text({}),
                        .model = readModelReference(setting["model"], config.providers),
                        .prompt = setting["prompt"].requiredText(R"(what the agent is to do, or else an "action")")};
    if (const Result<> named = step.agent.isEmpty() ? Done{} : checkAgentName(step.agent); !named)
        setting["agent"].refuse(named.error().message);
    return step;
}

AutomationStep readActionStep(const Setting& setting, const Config& config, const ConfigChecks& checks)
{
    refuseAnyOf(setting, {"agent", "model", "prompt"},
                R"(A step has either an "action" or a "prompt". Use a "chain" for both.)");
    AutomationStep step{.action = setting["action"].requiredText("an action's name")};
    // Only a service can say which actions it has.
    const bool hasService = std::ranges::any_of(config.sources, checks.isService, &SourceConfig::url);
    const QStringList known = namesOf(config.actions) << "edit_rows";
    if (!hasService && !known.contains(step.action))
        setting["action"].refuse("There is no such action. " + suggestion(step.action, known));
    for (const Setting& parameter : setting["params"].members())
        step.params[parameter.key().toStdString()] = parameter.json();
    for (const Setting& parameter : setting["from"].members())
        step.from[parameter.key()] = parameter.requiredText("a column of the watch, or a key of the hook's body");
    if (step.action.endsWith("edit_rows") && !step.from.empty())
        setting["from"].refuseKey("SQL must not come from data. Declare an action with parameters instead.");
    return step;
}

std::vector<AutomationStep> readSteps(const Setting& setting, const Config& config, const ConfigChecks& checks)
{
    const QStringList stepKeys{"agent", "model", "prompt", "action", "params", "from"};
    const Setting chain = setting["chain"];
    if (chain)
        refuseAnyOf(setting, stepKeys, R"(Beside a "chain", it belongs in one of its steps.)");
    std::vector<AutomationStep> steps;
    for (const Setting& step : chain ? chain.items() : std::vector{setting}) {
        if (chain)
            step.allowKeys(stepKeys);
        steps.push_back(step["action"] ? readActionStep(step, config, checks) : readAgentStep(step, config));
        if (!steps.back().from.empty() && !setting["watch"] && !setting["hook"].flag(false))
            step["from"].refuseKey(R"(Only a "watch" or a "hook" brings data to take parameters from.)");
    }
    if (steps.empty() || steps.size() > maxChainSteps)
        chain.refuse(QString("Expected 1 to %1 steps.").arg(maxChainSteps));
    return steps;
}

QString readNotify(const Setting& setting, const Config& config)
{
    QString notify = setting.text({});
    const QStringList webhooks = namesOf(config.webhooks);
    if (!notify.isEmpty() && !webhooks.contains(notify) && slackChannelFor(notify, config).isEmpty()) {
        setting.refuse(R"(Expected a name under "webhooks", or with Slack set up "slack" or a channel. )"
                       + (webhooks.isEmpty() ? QString() : suggestion(notify, webhooks)));
    }
    return notify;
}

AutomationPlan readAutomation(const Setting& setting, const Config& config, const ConfigChecks& checks)
{
    if (const Result<> named = checkAutomationName(setting.key()); !named)
        setting.refuseKey(named.error().message);
    setting.allowKeys({"schedule", "timezone", "watch", "hook", "agent", "model", "prompt", "action", "params", "from",
                       "chain", "notify", "budget", "max_per_hour"});
    AutomationPlan plan{.name = setting.key(), .definition = setting.json(), .hook = setting["hook"].flag(false)};
    if (setting["schedule"])
        plan.schedule = readSchedule(setting["schedule"], setting["timezone"]);
    else
        refuseAnyOf(setting, {"timezone"}, R"(Only a "schedule" has one.)");
    if (setting["watch"])
        plan.watch = readWatch(setting["watch"], config);
    if (plan.schedule ? plan.watch || plan.hook : plan.watch && plan.hook)
        setting.refuse(R"(Expected at most one of "schedule", "watch" and "hook".)");
    plan.steps = readSteps(setting, config, checks);
    plan.notify = readNotify(setting["notify"], config);
    plan.budget = setting["budget"] ? readBudget(setting["budget"]) : config.budget;
    if (!plan.budget.tokens && !plan.budget.cost && !plan.budget.modelCalls)
        plan.budget.modelCalls = defaultCallsForRun;
    if (const Setting most = setting["max_per_hour"])
        plan.maxPerHour = most.wholeNumber(1, 10'000);
    return plan;
}

} // namespace

AutomationPlans readAutomations(const Setting& settings, const Config& config, const ConfigChecks& checks)
{
    AutomationPlans plans;
    for (const Setting& setting : settings.members()) {
        if (setting)
            plans.emplace(setting.key(), readAutomation(setting, config, checks));
    }
    return plans;
}

Result<AutomationPlan> planAutomation(const QString& name, const Json& definition, const Config& config,
                                      const ConfigChecks& checks)
{
    try {
        const ConfigText parsed = parseConfigText(toBytes({{name.toStdString(), definition}}));
        return readAutomation(parsed.root()[name], config, checks);
    } catch (const JsonFault& fault) {
        return Error{ErrorCode::Invalid, fault.message};
    }
}

} // namespace belay
