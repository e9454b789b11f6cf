#pragma once

#include <QUrl>

namespace belay {

/// What one server knows of who leads.
struct Standing
{
    qint64 epoch = 0; ///< Of the leader; 0 while none takes requests.
    QUrl leader;      ///< The host and port at which it takes relays.
    QString key;      ///< What a relay must know.
    bool leads = false;
    QString refusal;  ///< Why no request need wait for a leader.
    QString obstacle; ///< Why this server does not take over.

    friend bool operator==(const Standing&, const Standing&) = default;
};

} // namespace belay
