#pragma once

#include "models/domain/json.h"

namespace belay {

/// The route table as OpenAPI 3.1.
Json openApiDocument();

} // namespace belay
