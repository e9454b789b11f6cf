#pragma once

#include "models/base/json.h"

#include <optional>

namespace belay {

/// The cell as well-known text, such as "SRID=4326;POINT(13.4 52.5)". It reads PostGIS's hexadecimal text, and blobs
/// of WKB, GeoPackage and SpatiaLite. None for anything else, curves included.
std::optional<QString> wellKnownText(const Json& cell);

} // namespace belay
