#pragma once

#include "models/base/json.h"
#include "models/base/timestamp.h"

namespace belay {

/// What an ID token has to say to be the answer to one sign-in.
struct ExpectedToken
{
    QString issuer;
    QString clientId;
    QString nonce;
    Timestamp now;
};

/// The token's claims, if one of the provider's `keys`, a JWK set, signed them and they are as expected.
Result<Json> verifyIdToken(const QString& token, const Json& keys, const ExpectedToken& expected);

} // namespace belay
