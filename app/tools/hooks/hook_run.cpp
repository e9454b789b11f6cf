#include "app/tools/hooks/hook_run.h"

#include "app/tools/hooks/call_review.h"
#include "app/tools/hooks/edit_preview.h"
#include "app/tools/hooks/status_report.h"
#include "models/base/digest.h"
#include "models/base/text.h"

#include <QDir>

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

} // namespace

HookRun::HookRun(Connection& connection, HookSetup setup, HookEvent event, QObject* parent)
    : QObject(parent),
      m_connection(connection),
      m_setup(std::move(setup)),
      m_event(std::move(event)),
      m_guest(guestFor(m_setup.agent, m_event))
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
    CallTool command = reviewCall(m_event, m_setup);
    command.guest = m_guest;
    // The engine's own deadline is for a hook that is killed, so it comes a little later.
    command.patience = m_setup.deadline + 5s;
    m_handling = command.handling;
    if (!command.changes.empty())
        m_edit = command.changes.front();
    m_call = new GuestCall(m_connection, std::move(command), this);
    connect(m_call, &GuestCall::finished, this, &HookRun::conclude);
    connect(m_call, &GuestCall::waiting, this, [this](const Action& action) {
        m_silence.stop();
        if (action.phase == Phase::HandedOver)
            handOver(action);
    });
    QTimer::singleShot(m_setup.deadline, Qt::PreciseTimer, this, [this] {
        giveUp(QString("Nobody decided in Belay within %1 s.").arg(m_setup.deadline.count()));
    });
}

void HookRun::handOver(const Action& action)
{
    if (std::exchange(m_decided, true))
        return;
    const auto isUnchanged = [this] {
        const Result<RowChange> now = previewEdit(m_event);
        return now && now->before == m_edit->before;
    };
    if (m_edit && !isUnchanged()) {
        const QString reason = "The file changed after the diff that was approved, so the call did not run.";
        return reportAndEnd({m_guest, m_event.callId, false, reason, reason}, reason + " Read it again.");
    }
    const QString approval = QString("Approved in Belay by %1 (%2).").arg(action.decidedBy(), action.id.text);
    if (m_event.name == "PreSkillShellCommand")
        return reportAndEnd({m_guest, m_event.callId, true, {}, "Claude Code does not say how a skill's command ends."},
                            approval);
    end(true, m_handling == Handling::Harmless ? QString() : approval);
}

void HookRun::reportAndEnd(const ReportCall& report, const QString& reason)
{
    m_silence.start();
    m_connection.send(report, this,
                      [this, ok = report.ok, reason](const Result<Done>& /*reported*/) { end(ok, reason); });
}

void HookRun::conclude(const Result<Json>& result)
{
    if (m_decided)
        return;
    if (!result)
        return end(false, "Belay could not take the call. " + result.error().message);
    if (const std::optional<Action>& action = m_call->action()) {
        const QString what = action->status == ActionStatus::Rejected
            ? "Rejected in Belay by " + action->decidedBy()
            : "Its card in Belay is " + nameOf(action->status);
        return end(false, QString("%1. %2").arg(what, action->note).trimmed());
    }
    if (member(*result, "isError") == false && m_handling == Handling::Forwarded)
        return end(true, "Belay's MCP server judges this call.");
    if (member(*result, "isError") == false && m_handling == Handling::Harmless)
        return end(true, {});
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
    std::optional<VisitGuest> visit = statusIn(m_event, m_setup.agent);
    if (!visit)
        return end(true, {});
    visit->guest = m_guest;
    m_connection.send(*visit, this,
                      [this](const Result<Done>& done) { end(done.ok(), done ? QString() : done.error().message); });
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
