#pragma once

#include "models/client/connection.h"

#include <QTimer>

namespace belay::mcp {

/// Stands for a client that is listening: it keeps that in the tower, and says when its list of tools has changed.
class ToolWatch : public QObject
{
    Q_OBJECT

public:
    ToolWatch(Connection& connection, const GuestName& guest, QObject* parent);

signals:
    void changed();

private:
    void read();

    Connection& m_connection;
    QTimer m_heartbeat;
    QString m_digest;
    int m_latestRead = 0;
};

/// Tells the engine, and waits for no answer.
void visit(Connection& connection, const GuestName& guest, Presence presence = Presence::Idle);

} // namespace belay::mcp
