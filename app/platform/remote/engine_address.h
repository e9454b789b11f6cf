#pragma once

#include "models/base/result.h"

#include <QStringList>
#include <QUrl>

namespace belay {

/// Where an engine listens, and what to show it.
struct EngineAddress
{
    QUrl base; ///< http or https, with a path that ends in a slash. It holds no token.
    QString token;
    QString location; ///< For a person: see Connection::location.
};

/// Reads `http[s]://HOST[:PORT]/[PATH/]TOKEN/`. An error never quotes the link.
Result<EngineAddress> parseLink(const QString& link);

/// The links in a list that commas or spaces separate. There is always one.
QStringList splitLinks(const QString& links);

QString linkTo(const QUrl& base, const QString& token);

bool isLoopbackHost(const QString& host);
/// Whether it is an https address, or an http one on this machine.
bool isSafeForSecrets(const QUrl& url);

} // namespace belay
