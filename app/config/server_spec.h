#pragma once

#include "app/platform/json_rpc/headers.h"
#include "app/platform/process/child_process.h"

#include <QUrl>

namespace belay::mcp::client {

/// One entry of `mcpServers`: a program to start, or else a URL.
struct ServerSpec
{
    QString name;
    ProcessSpec process;
    QUrl url;
    Headers headers;
    bool trusted = false;    ///< Its read-only hints are believed.
    QStringList secrets;     ///< Blanked in its log and in every message about it.
    QStringList credentials; ///< Those of them that are named as keys or passwords. Blanked in its results too.

    Milliseconds timeout = std::chrono::seconds(60); ///< How long a call may go without an answer or progress.
    Milliseconds startTimeout = std::chrono::seconds(60);
    Milliseconds probeTimeout = std::chrono::seconds(2); ///< After which a silent program is offered the handshake.
    Milliseconds firstBackOff = std::chrono::seconds(1);
    Milliseconds stopGrace = std::chrono::seconds(1);

    [[nodiscard]] bool isRemote() const { return !url.isEmpty(); }
    /// The program's name or the URL's origin. Arguments and paths often hold keys.
    [[nodiscard]] QString place() const
    {
        return isRemote()
            ? url.toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment)
            : process.program;
    }

    friend bool operator==(const ServerSpec&, const ServerSpec&) = default;
};

} // namespace belay::mcp::client
