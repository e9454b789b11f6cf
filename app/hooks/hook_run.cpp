#include "app/hooks/hook_run.h"

#include "models/client/file_change.h"
#include "models/domain/digest.h"
#include "models/domain/text.h"

#include <QDir>
#include <QRegularExpression>

namespace belay {
namespace {

using namespace std::chrono_literals;

/// Long enough for a server to restart while a card waits.
constexpr auto gateSilence = 10s;
/// The agent stands still meanwhile.
constexpr auto statusSilence = 5s;

GuestName guestFor(CodingAgent agent, const HookEvent& event)
{
    const bool isClaude = agent == CodingAgent::ClaudeCode;
    GuestName guest{.kind = isClaude ? GuestKind::ClaudeCode : GuestKind::Codex, .key = event.session};
    if (!event.subagentId.isEmpty()) {
        guest.subagent = (event.subagentType.isEmpty() ? "subagent" : startOf(event.subagentType, 40)) + '-'
            + digestOf(event.subagentId.toUtf8()).left(6);
    } else if (!event.folder.isEmpty()) {
        guest.title = QString(isClaude ? "Claude Code in %1" : "Codex in %1").arg(QDir(event.folder).dirName());
    }
    return guest;
}

std::optional<Presence> presenceAfter(const HookEvent& event)
{
    static const QHash<QString, Presence> presences{{"SessionStart", Presence::Idle},
                                                    {"UserPromptSubmit", Presence::Working},
                                                    {"PostToolUse", Presence::Working},
                                                    {"PostToolUseFailure", Presence::Working},
                                                    {"SubagentStart", Presence::Working},
                                                    {"SubagentStop", Presence::Gone},
                                                    {"Stop", Presence::Idle},
                                                    {"StopFailure", Presence::Idle},
                                                    {"SessionEnd", Presence::Gone}};
    if (event.name == "Notification" && event.detail == "permission_prompt")
        return Presence::Waiting;
    // A session also "starts" when its context is compacted, in the middle of a turn.
    if (event.detail == "compact" || (event.name == "SubagentStop" && event.subagentId.isEmpty()))
        return std::nullopt;
    const auto found = presences.find(event.name);
    return found == presences.end() ? std::nullopt : std::optional(*found);
}

QString inboxLineFor(const HookEvent& event)
{
    if (event.tool == "apply_patch") {
        static const QRegularExpression heading(R"(^\h*\*\*\* (?:\w+ File|Move to): (.+))",
                                                QRegularExpression::MultilineOption);
        QStringList files;
        for (const QRegularExpressionMatch& match : heading.globalMatch(stringIn(member(event.input, "command"))))
            files << match.captured(1).trimmed();
        return shortened(files.join(", "), 200);
    }
    for (const char* key : {"command", "file_path", "url", "pattern", "query", "description"}) {
        if (const QString text = stringIn(member(event.input, key)); !text.isEmpty())
            return startOf(text, 1'000);
    }
    return {};
}

} // namespace

HookRun::HookRun(Connection& connection, CodingAgent agent, HookEvent event, std::chrono::seconds deadline,
                 QObject* parent)
    : QObject(parent),
      m_connection(connection),
      m_event(std::move(event)),
      m_guest(guestFor(agent, m_event)),
      m_deadline(deadline)
{
    m_silence.setSingleShot(true);
    m_silence.setInterval(m_event.asksPermission() ? gateSilence : statusSilence);
    connect(&m_silence, &QTimer::timeout, this,
            [this] { end(false, QString("Belay does not answer at %1.").arg(m_connection.location())); });
    QMetaObject::invokeMethod(this, &HookRun::start, Qt::QueuedConnection);
}

void HookRun::start()
{
    m_silence.start();
    connect(&m_connection, &Connection::stateChanged, this, &HookRun::noteState);
    noteState(m_connection.state());
    if (!m_ended && !m_decided)
        m_event.asksPermission() ? ask() : reportStatus();
}

void HookRun::ask()
{
    m_edit = previewEdit(m_event);
    // The engine's own deadline is for a hook that is killed, so it comes a little later.
    CallTool command{.guest = m_guest,
                     .tool = m_event.tool,
                     .arguments = m_event.input,
                     .callKey = m_event.callId,
                     .summary = m_edit ? summarizeFileChange(*m_edit, m_event.folder) : inboxLineFor(m_event),
                     .patience = m_deadline + 5s};
    // What these two do depends on where they run, which their own arguments leave out.
    if (m_event.tool == "Bash" || m_event.tool == "apply_patch")
        command.arguments["cwd"] = m_event.folder;
    if (m_edit)
        command.changes = {*m_edit};
    m_call = new GuestCall(m_connection, std::move(command), this);
    connect(m_call, &GuestCall::finished, this, &HookRun::refuse);
    connect(m_call, &GuestCall::waiting, this, [this](const Action& action) {
        m_silence.stop();
        if (action.handedOver)
            handOver(action);
    });
    QTimer::singleShot(m_deadline, Qt::PreciseTimer, this,
                       [this] { giveUp(QString("Nobody decided in Belay within %1 s.").arg(m_deadline.count())); });
}

void HookRun::handOver(const Action& action)
{
    if (std::exchange(m_decided, true))
        return;
    const std::optional<RowChange> now = m_edit ? previewEdit(m_event) : std::nullopt;
    if (!m_edit || (now && now->before == m_edit->before))
        return end(true, QString("Approved in Belay by %1 (%2).").arg(action.decidedBy, action.id.text));

    const QString reason = "The file changed after the diff that was approved, so the call did not run. Read it again.";
    m_silence.start();
    m_connection.send(ReportCall{m_guest, m_event.callId, false, reason}, this,
                      [this, reason](const Result<Done>& /*reported*/) { end(false, reason); });
}

void HookRun::refuse(const Result<Json>& result)
{
    if (m_decided)
        return;
    if (!result)
        return end(false, "Belay could not take the call. " + result.error().message);
    if (const std::optional<Action>& action = m_call->action()) {
        const QString what = action->status == ActionStatus::Rejected
            ? "Rejected in Belay by " + action->decidedBy
            : "Its card in Belay is " + nameOf(action->status);
        return end(false, QString("%1. %2").arg(what, action->note).trimmed());
    }
    const Json& content = member(*result, "content");
    end(false, "Belay refused the call. " + (content.empty() ? QString() : stringIn(member(content.front(), "text"))));
}

void HookRun::giveUp(const QString& reason)
{
    if (std::exchange(m_decided, true))
        return;
    if (!m_call)
        return end(false, reason);
    connect(m_call, &GuestCall::cancelled, this, [this, reason] { end(false, reason); });
    m_silence.start();
    m_call->cancel(reason);
}

void HookRun::reportStatus()
{
    const std::optional<Presence> presence = presenceAfter(m_event);
    if (!presence)
        return end(true, {});
    const auto visit = [this, presence](const Result<Done>& reported) {
        if (!reported)
            return end(false, reported.error().message);
        m_connection.send(
            VisitGuest{m_guest, *presence, m_event.name == "UserPromptSubmit"}, this,
            [this](const Result<Done>& done) { end(done.ok(), done ? QString() : done.error().message); });
    };
    if (!m_event.name.startsWith("PostToolUse"))
        return visit(Done{});
    m_connection.send(ReportCall{m_guest, m_event.callId, m_event.name == "PostToolUse", m_event.outcome}, this, visit);
}

void HookRun::noteState(ConnectionState state)
{
    if (state == ConnectionState::Connected) {
        m_wasConnected = true;
    } else if (state == ConnectionState::Reconnecting && m_wasConnected) {
        if (!m_silence.isActive())
            m_silence.start();
    } else if (state != ConnectionState::Connecting) {
        end(false, "Belay cannot be reached. " + m_connection.failure().value_or(Error{}).message);
    }
}

void HookRun::end(bool ok, const QString& reason)
{
    if (!std::exchange(m_ended, true))
        emit ended(ok, reason);
}

} // namespace belay
