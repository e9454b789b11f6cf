#pragma once

#include "app/config/config.h"
#include "app/config/setting.h"

namespace belay {

/// One entry under `sources`.
SourceConfig readSource(const Setting& setting, const QProcessEnvironment& environment, const ConfigChecks& checks);

/// The service that `ONTOLOGY_BACKEND=http` puts in the place of the sources, if it is set.
Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment,
                                                           const ConfigChecks& checks);

} // namespace belay
