#pragma once

#include "app/config/setting.h"
#include "app/sources/source.h"

namespace belay {

/// One entry under `sources`.
SourceConfig readSource(const Setting& setting, const QString& workspace, const QProcessEnvironment& environment);

/// The service that `ONTOLOGY_BACKEND=http` puts in the place of the sources, if it is set.
Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment);

} // namespace belay
