#pragma once

#include "models/base/enum_names.h"
#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/timestamp.h"

#include <array>
#include <optional>
#include <vector>

namespace belay {

/// What started a run. `Request` is a person's or a script's "run now", and `Hook` one that brought a body.
enum class RunTrigger { Request, Schedule, Watch, Hook };

constexpr auto enumNames(RunTrigger /*tag*/)
{
    return std::array{"request", "schedule", "watch", "hook"};
}

/// The `requested_by` of an automation's cards, and the `channel` of its sessions. No token can have a colon in its
/// name.
inline QString automationActor(const QString& automation)
{
    return "automation:" + automation;
}

/// Makes a session one run of an automation.
struct Firing
{
    QString automation;
    RunTrigger trigger = RunTrigger::Request;
    QString by;   ///< Who asked for the run, unless a schedule or a watch started it.
    int step = 0; ///< How many steps have begun. It is 0 while the run waits for an earlier one.
    int steps = 0;
    bool ended = false;
    bool unread = false; ///< Its report is in the inbox.

    static void fields(auto& self, auto field)
    {
        field("automation", self.automation);
        field("trigger", self.trigger);
        field("by", self.by);
        field("step", self.step);
        field("steps", self.steps);
        field("ended", self.ended);
        field("unread", self.unread);
    }
};

/// One entry under `automations`, as it is now.
struct Automation
{
    QString name;
    Json definition = Json::object(); ///< As `belay.json` has it.
    QString when;                     ///< What starts it, in words.
    bool paused = false;
    bool held = false; ///< By "pause all" or "stop all", until all is resumed.
    QString notice;    ///< Why it is paused, or what last went wrong.
    int failures = 0;  ///< In a row.
    std::optional<Timestamp> nextRunAt;
    std::optional<Timestamp> lastRunAt;
    std::vector<SessionId> runs; ///< The one under way, then those that wait for it.

    static void fields(auto& self, auto field)
    {
        field("name", self.name);
        field("definition", self.definition);
        field("when", self.when);
        field("paused", self.paused);
        field("held", self.held);
        field("notice", self.notice);
        field("failures", self.failures);
        field("next_run_at", self.nextRunAt);
        field("last_run_at", self.lastRunAt);
        field("runs", self.runs);
    }
};

} // namespace belay
