#pragma once

#include "app/sources/source.h"
#include "app/workspace/setting.h"

namespace belay {

Result<> checkServiceUrl(const QString& url);

/// Checks and completes an entry under `sources` whose `url` starts with http.
void readService(const Setting& setting, SourceConfig& source, const QProcessEnvironment& environment);

/// The service that `ONTOLOGY_BACKEND=http` puts in the place of the sources, if it is set.
Result<std::optional<SourceConfig>> serviceFromEnvironment(const QProcessEnvironment& environment);

} // namespace belay
