#pragma once

#include "app/sources/source.h"

namespace belay::postgres {

/// docs/reference/postgresql.md describes what it guarantees.
Result<std::shared_ptr<Source>> makeSource(const SourceConfig& config, const Limits& limits);

} // namespace belay::postgres
