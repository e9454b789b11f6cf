#include "app/tools/hooks/status_report.h"

#include "app/tools/hooks/codex_transcript.h"
#include "app/tools/hooks/edit_preview.h"

#include <QHash>
#include <QRegularExpression>

namespace belay {
namespace {

std::optional<Presence> presenceAfter(const HookEvent& event)
{
    static const QHash<QString, Presence> presences{
        {"SessionStart", Presence::Idle},         {"UserPromptSubmit", Presence::Working},
        {"PermissionRequest", Presence::Waiting}, {"permission_prompt", Presence::Waiting},
        {"PostToolUse", Presence::Working},       {"PostToolUseFailure", Presence::Working},
        {"PostToolBatch", Presence::Working},     {"SubagentStart", Presence::Working},
        {"SubagentStop", Presence::Gone},         {"Stop", Presence::Idle},
        {"StopFailure", Presence::Idle},          {"Interrupt", Presence::Idle},
        {"idle_prompt", Presence::Idle},          {"SessionEnd", Presence::Gone}};
    // A session also "starts" when its context is compacted, in the middle of a turn.
    if (event.detail == "compact" || (event.name == "SubagentStop" && event.subagentId.isEmpty()))
        return std::nullopt;
    const auto found = presences.find(event.name == "Notification" ? event.detail : event.name);
    if (found == presences.end())
        return std::nullopt;
    return event.interrupted ? Presence::Idle : *found;
}

ReportCall reportOnCall(const HookEvent& event, CodingAgent agent)
{
    ReportCall report{.callKey = event.callId,
                      .ok = event.name == "PostToolUse" && member(event.response, "isError") != true,
                      .output = outcomeText(event.response)};
    if (agent == CodingAgent::Codex) {
        for (const ReportCall& recorded : CodexTranscript(event.transcript).outcomes(event.callId)) {
            report.ok = recorded.ok;
            report.note = recorded.note;
        }
    } else if (report.ok && differsFromPreview(event)) {
        report.ok = false;
        report.output = outcomeText(member(event.response, "structuredPatch"));
        report.note = "It ran, but wrote another text than its card showed. Look at the file.";
    }
    return report;
}

/// A call that Claude Code's own rules or its user refused has no event but this one.
std::vector<ReportCall> refusalsInBatch(const HookEvent& event)
{
    static const QRegularExpression refusal(
        R"(\A(?:Permission (?:to|for) .* denied|The user doesn't want to|Claude requested permissions? to )"
        R"(|Refusing to |PreToolUse:\S+ hook error|<tool_use_error>))");
    std::vector<ReportCall> reports;
    for (const Json& call : event.batch) {
        if (const QString text = outcomeText(member(call, "tool_response")); refusal.match(text).hasMatch()) {
            reports.push_back({.callKey = stringIn(member(call, "tool_use_id")),
                               .output = text,
                               .note = "It did not run: Claude Code itself refused it."});
        }
    }
    return reports;
}

} // namespace

std::optional<VisitGuest> statusIn(const HookEvent& event, CodingAgent agent)
{
    const std::optional<Presence> presence = presenceAfter(event);
    if (!presence)
        return std::nullopt;
    VisitGuest visit{.presence = *presence,
                     .prompted = event.name == "UserPromptSubmit",
                     .reports = refusalsInBatch(event),
                     .endsTurn = *presence == Presence::Idle && !event.interrupted};
    if (event.name.startsWith("PostToolUse"))
        visit.reports = {reportOnCall(event, agent)};
    if (agent == CodingAgent::Codex && (visit.endsTurn || *presence == Presence::Gone)) {
        const CodexTranscript transcript(event.transcript);
        visit.reports = transcript.outcomes();
        if (event.name.endsWith("Stop"))
            std::ranges::move(transcript.leftovers(), std::back_inserter(visit.reports));
    }
    return visit;
}

} // namespace belay
