#pragma once

#include "models/client/connection.h"

#include <QTimer>

namespace belay {

/// An MCP tool result that holds one text.
Json textResult(const QString& text, bool isError);

/// Sends a guest's call and follows it, across lost connections too. Destroying it leaves the call as it is.
class GuestCall : public QObject
{
    Q_OBJECT

public:
    GuestCall(Connection& connection, CallTool command, QObject* parent);

    /// Its card as last seen, if it has one.
    [[nodiscard]] const std::optional<Action>& action() const { return m_action; }

    /// Stops waiting, and has the result kept for a retry. Then `parked` follows, or `finished` if it cannot be.
    void park();
    /// No signal follows but `cancelled`, which comes once the engine knows or cannot be reached.
    void cancel(const QString& note = {});

signals:
    /// Its card is new or has changed. `report` is an MCP tool result that describes it. A coding agent may go on
    /// once the action is handed over.
    void waiting(const belay::Action& action, const belay::Json& report);
    void progressed(const belay::CallProgress& progress);
    /// With an MCP tool result, or with the reason that the call could not be made or followed.
    void finished(const belay::Result<belay::Json>& result);
    void parked();
    void cancelled();

private:
    enum class Wish { Result, Park, Cancel, Nothing };

    void follow(const Update& update);
    void readSoon();
    void read(Cursor after = {});
    void take(const CallState& state);
    void release();
    void finish(const Result<Json>& result);

    Connection& m_connection;
    std::optional<CallTicket> m_ticket;
    std::optional<Action> m_action;
    Wish m_wish = Wish::Result;
    QString m_note;
    QString m_resultText;
    QTimer m_readDelay{this};
    bool m_reading = false;
    bool m_outdated = false;
};

} // namespace belay
