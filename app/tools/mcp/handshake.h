#pragma once

#include "app/config/server_spec.h"
#include "app/tools/mcp/peer.h"

namespace belay::mcp::client {

/// Finds the newest revision that a server speaks, and leaves the peer using it. Its owner keeps the deadline.
class Handshake : public QObject
{
    Q_OBJECT

public:
    explicit Handshake(Peer& peer) : QObject(&peer), m_peer(peer) { }

    /// Probes for the modern revision, and falls back to `initialize`.
    void discover(const ServerSpec& spec);
    void initialize();
    [[nodiscard]] bool isProbing() const { return m_stage == Stage::Probing; }

signals:
    /// With the server's capabilities. A failure ends the peer instead.
    void succeeded(const belay::Json& capabilities);

private:
    enum class Stage { Probing, Initializing, Over };

    void probe(bool mayRepeat);
    void probed(const Peer::Answer& answer, bool mayRepeat);
    void initialized(const Peer::Answer& answer);
    void succeed(const Json& capabilities);

    Peer& m_peer;
    Stage m_stage = Stage::Over;
    std::optional<Json> m_modernCapabilities; ///< A slow starter gives them after `initialize` was sent.
};

} // namespace belay::mcp::client
