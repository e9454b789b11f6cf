#pragma once

#include "app/platform/remote/json_client.h"
#include "app/server/auth/keyring.h"
#include "app/server/host/single_use_codes.h"
#include "app/server/sign_in/identity.h"

namespace belay {

/// What the routes that sign in keep between requests.
struct SignInState
{
    Keyring& keyring;
    JsonClient client;
    /// Who signed in for a program that has yet to fetch its token, by the code joined to the program's challenge.
    SingleUseCodes<Identity> handOvers;
};

} // namespace belay
