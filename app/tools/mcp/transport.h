#pragma once

#include "app/platform/json_rpc/headers.h"
#include "app/platform/json_rpc/json_rpc.h"
#include "models/base/limits.h"

#include <QObject>

#include <functional>

namespace belay::mcp::client {

/// A result often comes twice in one message, as text and as structured content.
constexpr qsizetype maxMessageBytes = 2 * maxResultBytes;

/// Why a request will get no response.
struct Unanswered
{
    Error error;
    bool mayHaveRun = true;
};

/// Carries messages to one server and back, each at most once, for one life of the connection. No function emits a
/// signal before it returns.
class Transport : public QObject
{
    Q_OBJECT

public:
    virtual Result<> open() = 0;
    /// `headers` are for HTTP.
    virtual void send(const RpcMessage& message, const Headers& headers) = 0;
    /// Called as each revision is tried, and so before the first message.
    virtual void useRevision(const QString& /*revision*/) { }
    /// Ends the handshake. `ready` is called when requests may follow.
    virtual void confirmHandshake(std::function<void()> ready) = 0;
    /// Nobody waits for this request any more. Returns whether the server has thereby been told.
    virtual bool drop(qint64 /*id*/) { return false; }
    /// Takes leave in good order, and emits `ended` within a few seconds. Destruction is the abrupt way.
    virtual void close() = 0;

signals:
    void received(const belay::mcp::RpcMessage& message);
    void unanswered(qint64 id, const belay::mcp::client::Unanswered& why);
    void logged(const QByteArray& bytes);
    /// Notifications may have been lost.
    void interrupted();
    void ended(const belay::Error& why);

protected:
    static RpcMessage handshakeConfirmation() { return RpcMessage::notification("notifications/initialized"); }
};

/// The message in `text`, or those of a batch, which revision 2025-03-26 allows.
Result<std::vector<RpcMessage>> readMessages(const QByteArray& text);

} // namespace belay::mcp::client
