#include "app/server/auth/read_only_link.h"

#include "app/platform/remote/engine_address.h"
#include "app/server/auth/tokens.h"
#include "models/base/digest.h"

namespace belay {

ReadOnlyLink::ReadOnlyLink(Host& host, Keyring& keyring) : m_host(host), m_keyring(keyring)
{
    connect(&keyring, &Keyring::namedTokenRevoked, this, &ReadOnlyLink::renew);
    renew();
}

void ReadOnlyLink::offerAt(const QUrl& base)
{
    m_base = base;
    m_host.offerReadOnlyLink(isOffered() ? linkTo(base, m_secret) : QString());
}

void ReadOnlyLink::renew()
{
    m_secret = newSecret();
    m_keyring.replaceGuest({"read-only link", Role::Viewer, digestOf(m_secret.toUtf8())});
    if (isOffered())
        offerAt(m_base);
}

} // namespace belay
