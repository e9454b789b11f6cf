#pragma once

/// The tokens that `belay login` got, by server, in a file that only its user can read.

#include "models/base/result.h"

#include <QUrl>

namespace belay {

/// Empty if there is none.
QString savedToken(const QUrl& server);
/// An empty token forgets the server.
Result<> saveToken(const QUrl& server, const QString& token);

} // namespace belay
