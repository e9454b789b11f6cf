#include "app/programs/cli/dialogue/card_output.h"

#include "models/client/replies.h"

namespace belay {

ActionId namedAction(const Invocation& invocation)
{
    return {invocation.arguments().operands.front()};
}

void finishWithAction(Invocation& invocation, const Action& action, ExitStatus status)
{
    if (!invocation.wantsJson())
        return invocation.end(status);
    actionAsJson(invocation.connection(), action, &invocation,
                 invocation.then<Json>([&invocation, status](const Json& whole) { invocation.finish(whole, status); }));
}

void finishWithCard(Invocation& invocation, const Action& action, Detail detail)
{
    if (invocation.wantsJson())
        return finishWithAction(invocation, action);
    printCard(invocation, action, detail, [&invocation, action](bool isPartial) {
        if (isOpenTo(action, CardChoice::Approve))
            printHowToDecide(invocation, action, isPartial);
        invocation.end(ExitStatus::Done);
    });
}

void finishWithProposal(Invocation& invocation, const Action& action)
{
    const auto show = [&invocation](const Action& shown) { finishWithCard(invocation, shown, Detail::Brief); };
    if (action.phase != Phase::Due)
        return show(action);
    awaitOutcome(invocation.connection(), action.id, &invocation, invocation.then<Action>(show));
}

} // namespace belay
