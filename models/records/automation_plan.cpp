#include "models/records/automation_plan.h"

#include "models/base/text.h"

namespace belay {

QString triggerInWords(const AutomationPlan& plan)
{
    if (plan.schedule)
        return plan.schedule->inWords();
    if (!plan.watch)
        return plan.hook ? "When its hook is called" : "Only when it is run";
    const qint64 seconds = std::chrono::ceil<std::chrono::seconds>(plan.watch->interval).count();
    const QString interval = seconds % 60 == 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
    return "When its query has new rows, read every " + (interval.startsWith("1 ") ? interval.mid(2) : interval);
}

} // namespace belay
