#pragma once

/// The secrets that were typed into a form of the settings. They lie in `.belay/secrets`, and `belay.json` names each
/// as a variable, so that the file can be shared and a backup holds none.

#include "models/base/json.h"

#include <QProcessEnvironment>

namespace belay {

constexpr auto keptSecretPrefix = "BELAY_SECRET_";

/// By variable.
Json keptSecrets(const QString& workspace);
Result<> writeKeptSecrets(const QString& workspace, const Json& secrets);

QProcessEnvironment withSecrets(QProcessEnvironment environment, const Json& secrets);

} // namespace belay
