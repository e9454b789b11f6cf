#pragma once

#include "models/base/limits.h"
#include "models/base/schedule.h"
#include "models/records/automation.h"
#include "models/records/usage.h"

#include <map>

namespace belay {

constexpr qsizetype maxHookBody = 256 * kibibyte;

/// Either an agent with its prompt, or a declared action.
struct AutomationStep
{
    QString agent; ///< Empty for the default one.
    QString model; ///< Empty for the agent's own.
    QString prompt;
    QString action;
    Json params = Json::object();
    std::map<QString, QString> from; ///< Parameters that come from a column of each new row, or a key of a hook's body.
};

struct WatchQuery
{
    QString sql;
    QString source; ///< Empty for the only one.
    Milliseconds interval = std::chrono::minutes(1);
};

/// One entry under `automations`, validated.
struct AutomationPlan
{
    QString name;
    Json definition;
    std::optional<Schedule> schedule;
    std::optional<WatchQuery> watch;
    bool hook = false;
    std::vector<AutomationStep> steps;
    QString notify;
    Budget budget; ///< For each run.
    int maxPerHour = 60;
};

using AutomationPlans = std::map<QString, AutomationPlan>;

/// Such as "At 08:00 on Monday to Friday (Europe/Berlin)".
QString triggerInWords(const AutomationPlan& plan);

} // namespace belay
