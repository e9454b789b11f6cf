#include "models/protocol/commands.h"
#include "models/protocol/queries.h"

namespace belay {

template struct LargeVariant<Commands>;
template struct LargeVariant<Queries>;

} // namespace belay
