#include "app/engine/loop/step_results.h"

#include "app/engine/loop/deciding.h"
#include "app/platform/logging/guarded.h"
#include "app/platform/logging/log.h"

namespace belay {

std::optional<Input> failureOf(const Input& result, const Error& error)
{
    const Execution unavailable = execution::Unavailable{error.message, true};
    return std::visit(
        [&]<class R>(const R& given) -> std::optional<Input> {
            if constexpr (std::is_same_v<R, ModelAnswered>)
                return Input(ModelAnswered{given.id, error});
            else if constexpr (std::is_same_v<R, ExecutionEnded>)
                return Input(ExecutionEnded{given.id, unavailable});
            else if constexpr (requires { given.callId; })
                return Input(ToolAnswered{given.id, given.callId, error});
            else
                return std::nullopt;
        },
        result);
}

bool absorbResult(Change& change, const Input& result, const Context& context, const Configuration& files)
{
    const auto attempt = [&](const Input& input) {
        return guarded("the rules", [&] { return decideChecked(change.records, input, context, files); });
    };
    Result<Decision> decision = attempt(result);
    if (!decision && decision.error().code == ErrorCode::Internal) {
        if (const std::optional<Input> failure = failureOf(result, decision.error()))
            decision = attempt(*failure);
    }
    if (decision)
        change.absorb(std::move(decision->change));
    else
        qCWarning(lcEngine) << "The result of a step was refused:" << decision.error();
    return decision || decision.error().code != ErrorCode::Internal;
}

} // namespace belay
