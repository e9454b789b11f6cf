#pragma once

#include <QByteArray>
#include <QString>
#include <nettle/sha2.h>

namespace belay {

/// SHA-256, by Nettle, which unlike Qt uses the processor's own instructions for it.
class Digest
{
public:
    Digest();

    void add(QByteArrayView bytes);
    /// Of all that has been added so far, in lower-case hexadecimal.
    [[nodiscard]] QString text() const;

private:
    sha256_ctx m_state{};
};

QString digestOf(const QByteArray& bytes);

/// A new token of 200 random bits. Only its digest may be stored.
QString newSecret();

/// Whether `secret` has that digest. The time taken does not depend on where they differ.
bool matchesDigest(const QString& secret, const QString& digest);

} // namespace belay
