#include "app/programs/cli/dialogue/conversation.h"
#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/text/session_facts.h"
#include "app/programs/cli/text/wording.h"
#include "models/base/text.h"
#include "models/client/replies.h"

namespace belay {
namespace {

Line stateOfAutomation(const Automation& automation)
{
    if (automation.paused || automation.held)
        return {automation.paused ? "paused" : "held", Style::Attention};
    if (!automation.runs.empty())
        return {"running", Style::Accent};
    return automation.notice.isEmpty() ? Line("ready") : Line("failing", Style::Danger);
}

void listAutomations(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    const auto print = [&invocation](const std::vector<Automation>& all) {
        const auto time = [](const std::optional<Timestamp>& moment) { return moment ? localTime(*moment) : "-"; };
        Table table;
        table.addHeader({"NAME", "STATE", "NEXT RUN", "LAST RUN", "WHEN"});
        for (const Automation& each : all)
            table.add({each.name, stateOfAutomation(each), time(each.nextRunAt), time(each.lastRunAt), each.when});
        Console& console = invocation.console();
        console.printLines(all.empty() ? Lines{"There are no automations. Add one under \"automations\" in belay.json."}
                                       : table.take());
        for (const Automation& each : all) {
            if (!each.notice.isEmpty())
                console.print(Line(each.name + ": " + each.notice, Style::Attention));
        }
        if (!all.empty() && invocation.ownsEngine())
            console.print(
                Line("They start by themselves only while \"belay serve\" or the desktop runs.", Style::Muted));
        invocation.finish(encode(Page<Automation>{all}));
    };
    queryAll(invocation.connection(), ListAutomations{}, &invocation, invocation.then<std::vector<Automation>>(print));
}

void runAutomation(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    const RunAutomation command{invocation.arguments().operands.front(), invocation.arguments().value("body")};
    invocation.send(command, [&invocation](const Session& run) {
        if (isActive(run) && run.firing->step == 0) {
            invocation.console().print(run.id.text + " waits until the run before it has ended.");
            return invocation.finish(encode(run));
        }
        Conversation::follow(invocation, run.id, {}, Decisions::Ask,
                             [&invocation](const Session& session) { finishWithSession(invocation, session); });
    });
}

template<class C>
void controlAutomation(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(C{invocation.arguments().operands.front()}, [&invocation](const Automation& automation) {
        invocation.console().print(QString(automation.paused ? "Paused %1." : "Resumed %1.").arg(automation.name));
        invocation.finish(encode(automation));
    });
}

void printRuns(Invocation& invocation, ListSessions query, const QString& whenEmpty)
{
    const auto cells = [](const Session& run) {
        const QString gist = run.status == SessionStatus::Completed ? run.answer : run.statusReason;
        return Lines{run.id.text,
                     run.title,
                     statusOf(run),
                     costText(run.usage),
                     Line(localTime(run.createdAt), Style::Muted),
                     shortened(gist, 200).simplified()};
    };
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<Session>{.titles = {"SESSION", "AUTOMATION", "STATUS", "COST", "STARTED", "REPORT"},
                                   .cells = cells,
                                   .whenEmpty = whenEmpty});
    }
}

void listRuns(Invocation& invocation)
{
    printRuns(invocation, {.channel = automationActor(invocation.arguments().operands.front())}, "It has not run yet.");
}

void listReports(Invocation& invocation)
{
    printRuns(invocation, {.reportsOnly = true}, "No report waits.");
}

void dismissReport(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    invocation.send(DismissReport{{invocation.arguments().operands.front()}}, [&invocation](const Session& run) {
        invocation.console().print(QString("Dismissed the report of %1.").arg(run.id.text));
        invocation.finish(encode(run));
    });
}

} // namespace

Verbs automationsVerbs()
{
    return {
        {.name = "automations list", .summary = "List what starts work by itself, and when", .run = listAutomations},
        {.name = "automations run",
         .operands = {"NAME"},
         .summary = "Run an automation now, and follow it",
         .options = {{"body", "TEXT", "Data for it, as a hook would bring"}},
         .run = runAutomation},
        {.name = "automations pause",
         .operands = {"NAME"},
         .summary = "Keep an automation from starting runs",
         .run = controlAutomation<PauseAutomation>},
        {.name = "automations resume",
         .operands = {"NAME"},
         .summary = "Let it start runs again",
         .run = controlAutomation<ResumeAutomation>},
        {.name = "automations runs",
         .operands = {"NAME"},
         .summary = "List its runs and their cost",
         .options = withPaging({}),
         .run = listRuns},
        {.name = "automations reports",
         .summary = "List the reports in the inbox",
         .options = withPaging({}),
         .run = listReports},
        {.name = "automations dismiss",
         .operands = {"SESSION"},
         .summary = "Take a report out of the inbox",
         .run = dismissReport},
    };
}

} // namespace belay
