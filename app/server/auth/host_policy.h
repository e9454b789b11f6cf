#pragma once

#include "app/platform/http/message.h"

#include <QStringList>
#include <QUrl>

namespace belay {

/// Keeps web pages from using a browser to reach the server: one on another site shows in `Origin`, and one whose
/// own name was pointed at the server's address shows in `Host`.
struct HostPolicy
{
    /// Allowed as well as loopback, in lower case. A leading `*.` stands for one label, as in a certificate.
    QStringList names;
    /// An address cannot be pointed elsewhere, so any is safe when the server is meant to be reached from outside.
    bool anyAddress = false;

    [[nodiscard]] Result<> check(const http::Request& request) const;
};

/// `HOST[:PORT]` as an address of that scheme, which is invalid if there is anything else in it.
QUrl urlWithAuthority(const QString& scheme, const QString& authority);

} // namespace belay
