#include "app/engine/rules/inputs.h"

namespace belay {

template struct LargeVariant<Inputs>;

ExecutionEnded::ExecutionEnded(ActionId action, Execution outcome, bool wasCalledOff)
    : id(std::move(action)), execution(std::move(outcome)), calledOff(wasCalledOff)
{
    if (auto* done = std::get_if<execution::Written>(&execution))
        written = RowSet(std::exchange(done->changes, {}));
    if (auto* stale = std::get_if<execution::Stale>(&execution); stale && stale->fresh)
        fresh = ReviewedRows(std::exchange(stale->fresh->changes, {}));
}

} // namespace belay
