#pragma once

#include "models/records/automation.h"

#include <QStringList>

/// What only the engine keeps of automations and their runs. A field's name is part of the store's format.
namespace belay {

using AutomationId = Id<struct AutomationTag>;

/// What has become of an automation. What it is, is in `belay.json`.
struct AutomationRecord
{
    bool paused = false;
    bool held = false;
    QString notice;
    int failures = 0; ///< Runs, in a row.
    std::vector<SessionId> runs;
    std::vector<Timestamp> firings; ///< Those of the last hour, oldest first, or else the latest.

    QString schedule; ///< The one from which `nextRunAt` comes.
    std::optional<Timestamp> nextRunAt;
    Timestamp plannedAt;

    // A row of a watch is known by a digest of its first column.
    QString watch;       ///< A digest of the query that gave these rows.
    QStringList seen;    ///< A run has had them, and they have stayed in the result since.
    QStringList own;     ///< Its own changes brought them, so they start no run.
    int failedReads = 0; ///< In a row.
    QString readProblem;

    friend bool operator==(const AutomationRecord&, const AutomationRecord&) = default;

    static void fields(auto& self, auto field)
    {
        field("paused", self.paused);
        field("held", self.held);
        field("notice", self.notice);
        field("failures", self.failures);
        field("runs", self.runs);
        field("firings", self.firings);
        field("schedule", self.schedule);
        field("next_run_at", self.nextRunAt);
        field("planned_at", self.plannedAt);
        field("watch", self.watch);
        field("seen", self.seen);
        field("own", self.own);
        field("failed_reads", self.failedReads);
        field("read_problem", self.readProblem);
    }
};

/// One step of a run, as it was when the run began.
struct ChainStep
{
    QString agent;
    QString model;
    QString prompt;
    QString data; ///< From outside, for the first agent.
    QString action;
    std::vector<Json> proposals; ///< The parameters of each. Null once it must not be proposed again.

    static void fields(auto& self, auto field)
    {
        field("agent", self.agent);
        field("model", self.model);
        field("prompt", self.prompt);
        field("data", self.data);
        field("action", self.action);
        field("proposals", self.proposals);
    }
};

} // namespace belay
