#pragma once

#include "models/base/limits.h"

namespace belay::http {

/// How long a client may dawdle, and how much it may hold.
struct SocketLimits
{
    int connections = 512;
    Milliseconds headTime = std::chrono::seconds(10);  ///< For the TLS handshake and a request's headers together.
    Milliseconds bodyPause = std::chrono::seconds(10); ///< Between two pieces of a body.
    Milliseconds bodyTime = std::chrono::seconds(120); ///< For the whole body.
    Milliseconds idleTime = std::chrono::seconds(30);  ///< Between requests, or while a reply is not being read.
    Milliseconds heartbeat = std::chrono::seconds(10); ///< A WebSocket is dropped when it misses three.
    qsizetype backlogBytes = 16 * mebibyte;            ///< Updates that an attached client has yet to read.
};

} // namespace belay::http
