#pragma once

#include "app/server/auth/keyring.h"
#include "app/server/host/host.h"

#include <QUrl>

namespace belay {

/// The link that the tower offers. Its token is a viewer's, is kept nowhere, and is replaced whenever another token
/// is revoked, since that one's holder may have copied it.
class ReadOnlyLink : public QObject
{
    Q_OBJECT

public:
    ReadOnlyLink(Host& host, Keyring& keyring);

    /// An empty address withdraws the offer.
    void offerAt(const QUrl& base);
    [[nodiscard]] bool isOffered() const { return !m_base.isEmpty(); }

private:
    void renew();

    Host& m_host;
    Keyring& m_keyring;
    QUrl m_base;
    QString m_secret;
};

} // namespace belay
