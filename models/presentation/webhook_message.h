#pragma once

#include "models/base/json.h"

#include <QUrl>

namespace belay {

/// The body that the service at `url` takes. `text` is escaped as Slack wants it.
Json webhookMessage(const QUrl& url, const QString& text);

} // namespace belay
