#pragma once

#include "app/tools/mcp/peer.h"
#include "app/tools/mcp/tool.h"

namespace belay::mcp::client {

class Client;

struct CallOutcome
{
    enum class Kind {
        Answered, ///< The server said how it went, which may be badly.
        NotSent,  ///< It certainly did not run.
        Unknown,  ///< It may have run.
    };

    Kind kind = Kind::NotSent;
    Json result;   ///< If answered: the server's result, or one with `isError` that holds its JSON-RPC error.
    Error problem; ///< Otherwise. `Unavailable` with `NotSent` means that no byte of it left Belay.

    [[nodiscard]] bool isError() const { return kind != Kind::Answered || member(result, "isError") == Json(true); }
    [[nodiscard]] QString text() const { return kind == Kind::Answered ? resultText(result) : problem.message; }
};

constexpr auto enumNames(CallOutcome::Kind /*tag*/)
{
    return std::array{"answered", "not_sent", "unknown"};
}

/// One call of a tool, sent at most once. If the server is down, the call waits for one new attempt to reach it.
/// It deletes itself after `finished`, and must not outlive its client.
class Call : public QObject
{
    Q_OBJECT

public:
    /// It is not sent unless the server then still describes the tool as `tool` does.
    Call(Client& client, Tool tool, Json arguments);

    /// Tells the server, and finishes at once.
    void cancel();

signals:
    void progressed(const belay::mcp::client::Progress& progress);
    void finished(const belay::mcp::client::CallOutcome& outcome);

private:
    void begin();
    void send(Json params);
    void receive(const Peer::Answer& answer);
    void proceed(const Json& result);
    void failAsTool(const QString& text);
    void fail(const Error& why, bool mayHaveRun);
    void finish(const CallOutcome& outcome);

    Client& m_client;
    Tool m_tool;
    Json m_arguments;
    QPointer<Peer> m_peer;
    qint64 m_request = 0;
    int m_rounds = 0;
    bool m_finished = false;
};

} // namespace belay::mcp::client
