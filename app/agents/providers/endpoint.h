#pragma once

#include "app/agents/providers/model.h"

#include <QNetworkRequest>
#include <QProcessEnvironment>

namespace belay {

/// Where a provider's requests go, and the credentials that they carry.
struct Endpoint
{
    QNetworkRequest request;
    QString address;     ///< The URL without credentials or query, for messages.
    QStringList secrets; ///< Longest first.

    /// `text`, which came from the server or the network, without any of the secrets.
    [[nodiscard]] QString redacted(QString text) const;
};

/// Fails with `Configuration` if the base URL is unusable or the key is missing.
Result<Endpoint> endpointOf(const ProviderConfig& provider, const QProcessEnvironment& environment);

/// The provider's base URL as people type it, completed to the URL that takes requests.
QUrl requestUrl(const ProviderConfig& provider);

} // namespace belay
