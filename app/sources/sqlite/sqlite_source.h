#pragma once

#include "app/sources/source.h"

namespace belay::sqlite {

/// docs/reference/sqlite.md describes what it guarantees.
std::shared_ptr<Source> makeSource(const QString& path, const SourceConfig& config, const Limits& limits);

} // namespace belay::sqlite
