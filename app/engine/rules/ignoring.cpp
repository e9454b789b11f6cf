#include "app/engine/rules/ignoring.h"

#include "models/base/codec.h"

namespace belay::rules {

Result<> ignoreOthersChanges(Draft& draft, Action& action, Ignoring ignoring)
{
    if (action.changedByOthers.isEmpty()) {
        return Error{
            ErrorCode::Invalid,
            QString("Action %1 has no columns to ignore. Only the replacement of a card that went stale through "
                    "columns which it does not write has them.")
                .arg(action.id.text)};
    }
    const bool always = ignoring == Ignoring::Always;
    if (always && !allows(draft.role(), Permission::Administer))
        return forbidden({draft.actor(), draft.role()}, "ignore a column for every card");
    action.ignored << action.changedByOthers;
    action.ignored.removeDuplicates();
    const QString reach = always ? "in every card of " + action.source : QString("in this card");
    Event& event =
        draft.log(action, EventType::ColumnsIgnored, Severity::Attention,
                  QString("others' changes to %1 do not count %2").arg(action.changedByOthers.join(", "), reach));
    event.details["columns"] = encode(action.changedByOthers);
    event.details["ignore"] = nameOf(ignoring);
    return Done{};
}

} // namespace belay::rules
