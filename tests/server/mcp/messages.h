#pragma once

#include "tests/support/serving/served_rig.h"

#include <QProcess>

namespace belay::test {

Json rpc(const Json& id, const QString& method, Json params = Json::object());
/// The same in revision 2026-07-28, from a client named "modern".
Json modernRpc(const Json& id, const QString& method, Json params = Json::object());
Json initializeAs(const char* client, const char* revision = "2025-11-25");
Json cancellationOf(const Json& id);
Json toolCall(const char* name, const Json& arguments);
/// The text of the tool result in this response.
QString resultText(const Json& response);
Json resultJson(const Json& response);

/// Waits for a card, and gives the newest.
Action awaitCard(Rig& rig);
[[nodiscard]] bool becomes(Rig& rig, const ActionId& id, ActionStatus status);

/// The real `belay mcp`.
class StdioPeer
{
public:
    explicit StdioPeer(const QStringList& options);
    ~StdioPeer();
    Q_DISABLE_COPY_MOVE(StdioPeer)

    void send(const Json& message) { m_process.write(toBytes(message) + '\n'); }
    /// The next message; null if the program ends first.
    Json next();
    Json ask(const Json& request);
    /// Ends its input, and gives its exit status.
    int leave();
    QProcess& process() { return m_process; }

private:
    QProcess m_process;
};

} // namespace belay::test
