#pragma once

#include <QUrl>

namespace belay {

/// Whether it is an http:// or https:// address with a host.
inline bool isWebUrl(const QUrl& url)
{
    return url.isValid() && !url.host().isEmpty() && (url.scheme() == "http" || url.scheme() == "https");
}

} // namespace belay
