#include "app/server/towers/herdr_request.h"

#include "models/base/limits.h"

namespace belay {

HerdrRequest* HerdrRequest::snapshot(const QString& path, QObject* parent)
{
    return new HerdrRequest(path, "session.snapshot", Json::object(), parent);
}

HerdrRequest* HerdrRequest::subscription(const QString& path, const QStringList& panes, QObject* parent)
{
    Json wanted = Json::array();
    for (const char* type : {"workspace.created", "workspace.updated",  "workspace.metadata_updated",
                             "workspace.renamed", "workspace.moved",    "workspace.reordered",
                             "workspace.closed",  "worktree.created",   "worktree.opened",
                             "worktree.removed",  "tab.created",        "tab.closed",
                             "tab.renamed",       "tab.moved",          "pane.created",
                             "pane.closed",       "pane.updated",       "pane.moved",
                             "pane.exited",       "pane.agent_detected"})
        wanted.push_back(Json{{"type", type}});
    for (const QString& pane : panes)
        wanted.push_back(Json{{"type", "pane.agent_status_changed"}, {"pane_id", pane}});
    return new HerdrRequest(path, "events.subscribe", Json{{"subscriptions", wanted}}, parent);
}

HerdrRequest::HerdrRequest(const QString& path, const char* method, const Json& params, QObject* parent)
    : QObject(parent)
{
    const QByteArray line = toBytes({{"id", "belay"}, {"method", method}, {"params", params}}) + '\n';
    m_socket.setReadBufferSize(maxInputBytes);
    connect(&m_socket, &QLocalSocket::connected, this, [this, line] { m_socket.write(line); });
    connect(&m_socket, &QLocalSocket::readyRead, this, &HerdrRequest::readLines);
    // Queued, since a refusal is reported before the caller has had the chance to listen.
    connect(
        &m_socket, &QLocalSocket::errorOccurred, this,
        [this](QLocalSocket::LocalSocketError error) {
            end(error == QLocalSocket::PeerClosedError ? "it hung up" : "its socket does not answer");
        },
        Qt::QueuedConnection);
    m_socket.connectToServer(path);
}

void HerdrRequest::discard()
{
    m_discarded = true;
    m_socket.disconnect(this);
    deleteLater();
}

void HerdrRequest::readLines()
{
    while (!m_discarded && m_socket.canReadLine()) {
        const Result<Json> message = parseJson(m_socket.readLine());
        if (!message)
            return end("its reply is not JSON");
        emit received(*message);
    }
    if (m_socket.bytesAvailable() >= maxInputBytes)
        end("its reply is over the limit of 4 MiB");
}

void HerdrRequest::end(const QString& reason)
{
    if (m_discarded)
        return;
    discard();
    emit ended(reason);
}

} // namespace belay
