#pragma once

#include "models/base/json.h"

namespace belay {

/// The route table as OpenAPI 3.1.
Json openApiDocument();

} // namespace belay
