#pragma once

#include "app/sources/source.h"
#include "app/workspace/setting.h"

namespace belay {

/// One entry under `sources`.
SourceConfig readSource(const Setting& setting, const QString& workspace, const QProcessEnvironment& environment);

/// The service that `ONTOLOGY_BACKEND=http` puts in the place of the sources, if it is set.
Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment);

} // namespace belay
