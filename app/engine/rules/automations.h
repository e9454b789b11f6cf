#pragma once

#include "app/engine/rules/decide.h"
#include "app/engine/rules/draft.h"
#include "models/records/automation_plan.h"

/// When an automation starts a run, and what the end of a run means for it.
namespace belay::rules {

Result<Subject> handle(Draft& draft, const RunAutomation& command);
Result<Subject> handle(Draft& draft, const PauseAutomation& command);
Result<Subject> handle(Draft& draft, const ResumeAutomation& command);
Result<Subject> handle(Draft& draft, const DismissReport& command);
/// These two only decide and record. The engine changes `belay.json`.
Result<Subject> handle(Draft& draft, const SaveAutomation& command);
Result<Subject> handle(Draft& draft, const DeleteAutomation& command);
Result<> handle(Draft& draft, const AutomationReviewed& input);

/// What a run is started with.
struct Occasion
{
    RunTrigger trigger = RunTrigger::Request;
    QString data;            ///< For the first agent.
    std::vector<Json> items; ///< Objects, for each of which a step with `from` proposes its action.
};

/// Records a firing that nobody waits for, and makes its session. An error counts as a failed run.
bool fireUnattended(Draft& draft, const AutomationPlan& plan, const Occasion& occasion);
/// Takes a run that has ended off its automation's list, and lets the next one begin.
void noteRunEnded(Draft& draft, const Session& session);

constexpr int failuresBeforePause = 3;
void pauseAutomation(Draft& draft, const QString& name, const QString& notice);
/// Holds them all, or with `Resume` lets them go on.
void controlAutomations(Draft& draft, Control control);

/// Null if `belay.json` has none of that name.
const AutomationPlan* planOf(const Setup& setup, const QString& name);
/// Neither paused nor held.
bool isOnDuty(const AutomationRecord& record);
/// The earliest time at which its limit allows another run.
Timestamp roomAt(const AutomationPlan& plan, const AutomationRecord& record);
/// When its schedule needs an `AutomationReviewed`.
std::optional<Timestamp> deadlineOf(const AutomationPlan& plan, const AutomationRecord& record);
Automation describeAutomation(const AutomationPlan& plan, const AutomationRecord& record, Timestamp now);

} // namespace belay::rules
