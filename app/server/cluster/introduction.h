#pragma once

#include "models/base/codec.h"

#include <QStringList>

namespace belay {

/// How a client came to the server that passes it on. The leader judges the client by this, so every port keeps its
/// own rules.
struct Introduction
{
    QString peer; ///< The client's address.
    QStringList hostNames;
    bool anyAddress = false;
    bool trustsLoopback = false;
    QString localSecretDigest;
    QString localAccount; ///< Whose program it is, on the port that takes the local secret.
    QString ownerDigest;
    bool isStandby = false;

    static void fields(auto& self, auto field)
    {
        field("peer", self.peer);
        field("host_names", self.hostNames);
        field("any_address", self.anyAddress);
        field("trusts_loopback", self.trustsLoopback);
        field("local_secret_digest", self.localSecretDigest);
        field("local_account", self.localAccount);
        field("owner_digest", self.ownerDigest);
        field("is_standby", self.isStandby);
    }
};

} // namespace belay
