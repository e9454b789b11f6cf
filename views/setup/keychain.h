#pragma once

/// The system's keychain. Where there is none, every call fails: a secret is never written anywhere else. A reply
/// is dropped once its `context` is gone.

#include "models/client/connection.h"

namespace belay {

void probeKeychain(QObject* context, const Callback<Done>& done);
void writeSecret(const QString& name, const QString& secret, QObject* context, const Callback<Done>& done);
void readSecret(const QString& name, QObject* context, const Callback<QString>& done);
void deleteSecret(const QString& name, QObject* context, const Callback<Done>& done);

} // namespace belay
