#pragma once

#include "app/tools/hooks/hook_config.h"
#include "app/tools/hooks/hook_event.h"
#include "models/client/guest_call.h"

#include <QTimer>

namespace belay {

/// Takes one event of a coding agent to the engine: a tool call to decide, its outcome, or a change of status.
class HookRun : public QObject
{
    Q_OBJECT

public:
    HookRun(Connection& connection, HookSetup setup, HookEvent event, QObject* parent);

    /// Withdraws the card, if there is one, and refuses the call.
    void giveUp(const QString& reason);

signals:
    /// Comes once, from the event loop. For a tool call, `ok` says whether the agent may run it.
    void ended(bool ok, const QString& reason);

private:
    void start();
    void ask();
    void handOver(const Action& action);
    void conclude(const Result<Json>& result);
    void reportAndEnd(const ReportCall& report, const QString& reason);
    void reportStatus();
    void noteState(ConnectionState state);
    void end(bool ok, const QString& reason);

    Connection& m_connection;
    HookSetup m_setup;
    HookEvent m_event;
    GuestName m_guest;
    Handling m_handling = Handling::Usual;
    std::optional<RowChange> m_edit;
    GuestCall* m_call = nullptr;
    QTimer m_silence; ///< Runs while the engine owes an answer that needs no person.
    bool m_wasConnected = false;
    bool m_decided = false;
    bool m_ended = false;
};

} // namespace belay
