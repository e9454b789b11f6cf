#include "app/server/mcp/tool_watch.h"

#include "models/base/digest.h"
#include "models/client/replies.h"

namespace belay::mcp {

ToolWatch::ToolWatch(Connection& connection, const GuestName& guest, QObject* parent)
    : QObject(parent), m_connection(connection)
{
    connect(&connection, &Connection::updated, this, [this](const Update& update) {
        if (update.toolsChanged)
            read();
    });
    connect(&connection, &Connection::stateChanged, this, [this](ConnectionState state) {
        if (state == ConnectionState::Connected)
            read();
    });
    connect(&m_heartbeat, &QTimer::timeout, this, [this, guest] { visit(m_connection, guest); });
    m_heartbeat.start(std::chrono::minutes(10));
    read();
}

void ToolWatch::read()
{
    queryAll(m_connection, ListTools{}, this,
             [this, number = ++m_latestRead](const Result<std::vector<ToolSpec>>& tools) {
                 // The first reading counts even if it is superseded, as what later ones are compared with.
                 if (!tools || (number != m_latestRead && !m_digest.isEmpty()))
                     return;
                 const QString earlier = std::exchange(m_digest, digestOf(toBytes(encode(*tools))));
                 if (!earlier.isEmpty() && earlier != m_digest)
                     emit changed();
             });
}

void visit(Connection& connection, const GuestName& guest, Presence presence)
{
    connection.submit(Connection::newCommandId(), VisitGuest{guest, presence}, [](const Result<Json>& /*reply*/) {});
}

} // namespace belay::mcp
