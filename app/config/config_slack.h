#pragma once

#include "app/config/config.h"
#include "app/config/setting.h"

namespace belay {

std::optional<SlackConfig> readSlack(const Setting& setting, const QProcessEnvironment& environment);

/// The channel that an automation's `notify` names; empty if it names a webhook or nothing.
QString slackChannelFor(const QString& notify, const Config& config);

} // namespace belay
