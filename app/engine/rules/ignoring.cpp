#include "app/engine/rules/ignoring.h"

#include "app/engine/rules/choices.h"
#include "models/base/codec.h"

namespace belay::rules {

Result<> ignoreOthersChanges(Draft& draft, ActionRecord& record, Ignoring ignoring)
{
    const bool always = ignoring == Ignoring::Always;
    const CardChoice choice = always ? CardChoice::IgnoreAlways : CardChoice::IgnoreCard;
    if (const Result<> open = checkChoice(record, choice); !open)
        return open.error();
    if (!allows(draft.role(), permissionFor(choice)))
        return forbidden({draft.actor(), draft.role()}, "ignore a column for every card");
    Action& action = record.action;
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
