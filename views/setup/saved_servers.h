#pragma once

/// The servers that an operator has asked to keep. A server's address is in the settings, and its link, which
/// holds the token, only ever in the system's keychain. A reply is dropped once its `context` is gone.

#include "views/setup/keychain.h"

namespace belay {

/// The link without its token, as "https://host:8008".
QString addressOf(const QString& link);

QStringList savedServers();
/// On failure nothing is saved.
void saveServer(const QString& link, QObject* context, const Callback<Done>& done);
void readSavedLink(const QString& address, QObject* context, const Callback<QString>& done);
void forgetServer(const QString& address, QObject* context, const Callback<Done>& done);

} // namespace belay
