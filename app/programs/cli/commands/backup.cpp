#include "app/engine/store/location/location.h"
#include "app/programs/cli/invocation.h"
#include "app/programs/cli/terminal/table.h"
#include "app/programs/cli/text/wording.h"
#include "app/tools/workspace/workspace.h"
#include "models/base/text.h"
#include "models/client/replies.h"

namespace belay {
namespace {

void backUp(Invocation& invocation)
{
    const std::optional<QString> workspace = invocation.namedWorkspace();
    if (!workspace)
        return;
    const QString copy = invocation.arguments().operands.front();
    const Result<QString> url = loadStoreUrl(*workspace, invocation.environment());
    const Result<AuditReport> audit =
        url ? backUpStore(StoreLocation{*workspace + "/.belay", *url}, copy) : url.error();
    if (!audit)
        return invocation.fail(audit.error());
    Console& console = invocation.console();
    console.print(QString("Wrote %1, with %2.").arg(copy, counted(audit->events, "event")));
    if (!audit->ok)
        console.note("belay: Its audit is broken. " + audit->problem, Style::Danger);
    else if (!audit->head.isEmpty())
        console.print("Head: " + audit->head);
    invocation.finish({{"output", copy}, {"audit", encode(*audit)}}, audit->ok ? ExitStatus::Done : ExitStatus::Failed);
}

Json runIn(const Event& event)
{
    Json run = {{"id", event.actionId.text}, {"executed_at", toIsoText(event.time)}, {"summary", event.summary}};
    for (const char* key : {"action", "source", "requested_by", "proposed_by", "edited_by", "approved_by"})
        run[key] = member(event.details, key);
    return run;
}

/// What the engine made of the restored store, by the events that it added.
Json settlementIn(const std::vector<Event>& events)
{
    Json found = Json::object();
    for (const char* key : {"ran", "paused", "withdrawn", "unknown", "revoked_tokens", "revoked_rules", "kept_rules",
                            "unchecked_sources"})
        found[key] = Json::array();
    for (const Event& event : events) {
        if (event.type == EventType::StoreRestored)
            found["unchecked_sources"] = member(event.details, "unchecked_sources");
        else if (event.type == EventType::ActionExecuted)
            found["ran"].push_back(runIn(event));
        else if (event.type == EventType::RuleAdded)
            found["kept_rules"].push_back(member(event.details, "name"));
        else if (event.type == EventType::SessionPaused)
            found["paused"].push_back(event.sessionId.text);
        else if (event.type == EventType::ActionWithdrawn || event.type == EventType::ActionUnknown)
            found[event.type == EventType::ActionUnknown ? "unknown" : "withdrawn"].push_back(event.actionId.text);
        else if (event.type == EventType::TokenRevoked || event.type == EventType::RuleRevoked)
            found[event.type == EventType::TokenRevoked ? "revoked_tokens" : "revoked_rules"].push_back(
                member(event.details, "name"));
    }
    return found;
}

void printSettlement(Invocation& invocation, const Json& found)
{
    Console& console = invocation.console();
    Table runs;
    for (const Json& run : found["ran"]) {
        const QString approver = stringIn(run["approved_by"]);
        runs.add({Line(localTime(fromIsoText(stringIn(run["executed_at"])).value_or(Timestamp())), Style::Muted),
                  stringIn(run["id"]), stringIn(run["summary"]),
                  approver.isEmpty() ? QString() : "approved by " + approver});
    }
    Lines lines{Line(found["ran"].empty() ? "No action is known to have run since the backup."
                                          : "These ran since the backup:")};
    append(lines, runs.take(), "  ");
    console.printLines(lines);

    const auto list = [&](const char* key, const char* label) {
        QStringList names;
        for (const Json& name : found[key])
            names << stringIn(name);
        if (!names.isEmpty())
            console.print(Line(label, Style::Attention) + names.join(", "));
    };
    list("unchecked_sources", "Receipts not yet seen, so more may have run on: ");
    list("unknown", "May have run, and must be resolved: ");
    list("withdrawn", "Withdrawn: ");
    list("revoked_tokens", "Tokens that stay revoked: ");
    list("revoked_rules", "Rules that stay revoked: ");
    list("kept_rules", "Later rules that still ask or deny: ");
    list("paused", "Paused: ");
    console.print("Nothing goes on until you say so: " + invocation.commandLine("sessions resume --all"));
}

void restore(Invocation& invocation)
{
    const std::optional<QString> workspace = invocation.namedWorkspace();
    if (!workspace)
        return;
    // Without it no engine starts, and none could look at the receipts.
    const Result<Config> config = loadConfig(*workspace, invocation.environment());
    if (!config)
        return invocation.fail(config.error());
    const QString backup = invocation.arguments().operands.front();
    const Result<QString> folder = stateFolder(*workspace);
    const Result<RestoredStore> restored =
        folder ? restoreStore(backup, StoreLocation{*folder, config->store}) : folder.error();
    if (!restored)
        return invocation.fail(restored.error());
    invocation.console().print(QString("Restored %1, with %2.").arg(backup, counted(restored->audit.events, "event")));
    if (!restored->replaced.isEmpty())
        invocation.console().print(QString("The store that it replaces is in %1.").arg(restored->replaced));
    if (!invocation.openConnection())
        return;
    invocation.failOnEngineProblem();
    queryAll(invocation.connection(), ListEvents{.after = restored->audit.events, .limit = maxPageSize}, &invocation,
             invocation.then<std::vector<Event>>(
                 [&invocation, backup, kept = restored->replaced](const std::vector<Event>& events) {
                     Json found = settlementIn(events);
                     printSettlement(invocation, found);
                     found["restored"] = backup;
                     found["replaced"] = kept.isEmpty() ? Json() : Json(kept);
                     invocation.finish(found);
                 }));
}

} // namespace

Verbs backupVerbs()
{
    return {{.name = "backup",
             .operands = {"FILE"},
             .summary = "Copy the workspace's store, even while it is in use",
             .run = backUp,
             .attaches = false,
             .details = "The copy holds sessions, actions, tokens and the audit, but not belay.json, agents' files or "
                        "your databases."},
            {.name = "restore",
             .operands = {"FILE"},
             .summary = "Put a backup in the store's place, with everything paused",
             .run = restore,
             .attaches = false,
             .details =
                 "Stop Belay first. It lists what ran since the backup, settles the cards that were open, and keeps "
                 "revoked tokens revoked. The store that it replaces is kept in .belay/replaced."}};
}

} // namespace belay
