#pragma once

#include "app/config/config.h"
#include "app/config/setting.h"

namespace belay {

/// `config` must have its sources, actions, budget, webhooks and Slack.
AutomationPlans readAutomations(const Setting& settings, const Config& config, const ConfigChecks& checks);
/// Whether `belay.json` would take this definition. The error is `Invalid`, and starts with the path of the fault.
Result<AutomationPlan> planAutomation(const QString& name, const Json& definition, const Config& config,
                                      const ConfigChecks& checks);

} // namespace belay
