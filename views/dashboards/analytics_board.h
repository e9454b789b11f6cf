#pragma once

#include "models/client/connection.h"
#include "views/dashboards/board.h"

namespace belay {

/// Figures about the agents' work, in a dashboard's tiles.
class AnalyticsBoard : public Board
{
    Q_OBJECT

public:
    AnalyticsBoard(Connection& connection, const BoardCommands& commands);

    /// An empty id means the whole workspace.
    void open(const SessionId& session);
    [[nodiscard]] const SessionId& session() const { return m_session; }

private:
    void refresh() override;
    void read();
    void display(const Result<Analytics>& analytics);

    Connection& m_connection;
    SessionId m_session;
    ReadPacer* m_pacer;
};

} // namespace belay
