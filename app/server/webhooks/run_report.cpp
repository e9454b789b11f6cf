#include "app/server/webhooks/run_report.h"

#include "models/base/text.h"

namespace belay {

std::optional<RunReport> reportOfRun(const Event& event, const Update& update, const Config& config)
{
    constexpr qsizetype longestReport = 2'900;
    const auto plan = config.automations.find(stringIn(member(event.details, "automation")));
    if (plan == config.automations.end() || plan->second.notify.isEmpty())
        return std::nullopt;
    const auto report = [&](const QString& what) {
        return RunReport{plan->second.notify,
                         QString("The automation %1 in %2 %3").arg(plan->first, config.name, what)};
    };
    // Why it failed stays out, since that may quote what a database or a model service said.
    if (event.type == EventType::AutomationPaused && event.severity >= Severity::Attention)
        return report("keeps failing, and has paused itself.");
    if (event.type != EventType::AutomationFinished)
        return std::nullopt;
    if (event.severity == Severity::Danger)
        return report("failed.");
    const auto run = std::ranges::find(update.sessions, event.sessionId, &Session::id);
    if (run == update.sessions.end() || run->status != SessionStatus::Completed || run->answer.isEmpty())
        return std::nullopt;
    return report(QString(run->offline ? "reports, by the offline model:\n" : "reports:\n")
                  + revealInvisible(shortened(run->answer, longestReport), LineBreaks::Keep));
}

} // namespace belay
