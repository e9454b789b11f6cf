#pragma once

#include "app/sources/source.h"

namespace belay::service {

/// A service that offers its own ontology and actions, by the contract in docs/reference/http-source.md.
std::shared_ptr<Source> makeSource(const SourceConfig& config, const Limits& limits);

} // namespace belay::service
