#pragma once

#include <QByteArray>
#include <QString>

namespace belay {

/// SHA-256 in lower-case hexadecimal.
QString digestOf(const QByteArray& bytes);

/// A new token of 200 random bits. Only its digest may be stored.
QString newSecret();

/// Whether `secret` has that digest. The time taken does not depend on where they differ.
bool matchesDigest(const QString& secret, const QString& digest);

} // namespace belay
