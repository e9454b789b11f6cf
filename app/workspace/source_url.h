#pragma once

#include "models/domain/result.h"

#include <QProcessEnvironment>

namespace belay {

/// The absolute path of the file that a `sqlite:` URL names; a relative one starts at `folder`. An error never
/// quotes the URL, which may hold a password.
Result<QString> databasePath(const QString& url, const QString& folder, const QProcessEnvironment& environment);

} // namespace belay
