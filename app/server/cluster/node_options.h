#pragma once

#include "app/server/server.h"

namespace belay {

/// What a process needs to be one of a store's servers.
struct NodeOptions
{
    QString store; ///< Its URL.
    HostOptions host;
    ServerOptions server;
    /// Where it takes relays while it leads, and what it tells the others to dial. Port 0 picks a free one.
    QHostAddress peerAddress = QHostAddress::LocalHost;
    QString peerHost = "127.0.0.1";
    quint16 peerPort = 0;

    QString name;    ///< Unlike any other server's.
    QUrl advertised; ///< Where its own clients reach it.

    /// A desktop or a single command leads only where no server would.
    [[nodiscard]] bool isServer() const { return server.holder == EngineHolder::Server; }
    [[nodiscard]] QString ownerDigest() const
    {
        return server.ownerToken.isEmpty() ? QString() : digestOf(server.ownerToken.toUtf8());
    }
};

} // namespace belay
