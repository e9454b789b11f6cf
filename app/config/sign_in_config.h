#pragma once

#include "models/records/actor.h"

#include <QStringList>

#include <map>

namespace belay {

/// An OpenID Connect provider, and what its groups may do here.
struct SignInConfig
{
    QString issuer;
    QString clientId;
    QString clientSecret;          ///< Empty for a public client.
    std::map<QString, Role> roles; ///< By group.
    QStringList scopes;            ///< Empty for the usual ones.
    QString groupsClaim;
    QString nameClaim; ///< Empty for the first usable one of the usual claims.
    Milliseconds lifetime = std::chrono::hours(12);
};

} // namespace belay
