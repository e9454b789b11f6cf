#pragma once

#include "app/config/sign_in_config.h"
#include "models/base/json.h"

namespace belay {

/// Somebody for whom the provider has vouched.
struct Identity
{
    Actor actor;
    QString subject; ///< The issuer and its `sub`, which stay when a name changes.
};

QString subjectOf(const Json& claims);

/// The person with their mapped groups, and the highest role of those. Fails for somebody in no such group.
Result<Identity> identityFrom(const Json& claims, const SignInConfig& config);

} // namespace belay
