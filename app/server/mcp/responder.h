#pragma once

#include "app/platform/json_rpc/json_rpc.h"
#include "app/server/mcp/client_setup.h"
#include "models/client/guest_call.h"

namespace belay::mcp {

/// Serves one request. It deletes itself when nothing more can come of it.
class Responder : public QObject
{
    Q_OBJECT

public:
    Responder(ClientSetup setup, RpcMessage request, QObject* parent);

    [[nodiscard]] const Json& id() const { return m_request.id; }

    void start();
    /// The client wants no answer, so what has not run never will.
    void cancel();
    /// The answer cannot wait, or cannot be delivered: a call goes on, and its result is kept for a retry.
    void release();
    /// The client sends nothing more and will soon be gone, so whatever waits for a person is cancelled.
    void hurry();

    /// The client cancels or is gone: the call is cancelled, unless it was told "pending" and may come back for it.
    void abort();

signals:
    void notified(const belay::Json& notification);
    /// Once. Null if the request was cancelled.
    void answered(const belay::Json& response);

private:
    void listTools();
    void callTool();
    void listen();
    void follow(const Action& action, const Json& report);
    void sayPending();
    void sendProgress(double progress, std::optional<double> total, const QString& message);
    void succeed(Json result);
    void fail(const RpcError& error);
    void answer(const Json& response);

    ClientSetup m_setup;
    RpcMessage m_request;
    bool m_modern;
    GuestName m_guest;
    GuestCall* m_call = nullptr;
    std::optional<double> m_progress;
    bool m_listening = false;
    bool m_hurried = false;
    bool m_answered = false;
    bool m_unheard = false; ///< The answer may not have reached the client.
};

} // namespace belay::mcp
