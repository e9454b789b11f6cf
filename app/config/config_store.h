#pragma once

#include "app/config/config.h"
#include "app/config/setting.h"

namespace belay {

/// Empty if it was left out.
QString readStoreSetting(const Setting& setting, const QProcessEnvironment& environment, const ConfigChecks& checks);

/// Config::store alone, for whoever must reach the store while the rest of `belay.json` has a fault.
Result<QString> readStoreUrl(const QString& workspace, const QProcessEnvironment& environment,
                             const ConfigChecks& checks, const std::optional<QByteArray>& unsaved);

} // namespace belay
