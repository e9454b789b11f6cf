#include "models/base/digest.h"

#include "models/base/ids.h"

namespace belay {

Digest::Digest()
{
    sha256_init(&m_state);
}

void Digest::add(QByteArrayView bytes)
{
    if (!bytes.isEmpty())
        sha256_update(&m_state, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
}

QString Digest::text() const
{
    sha256_ctx finished = m_state;
    QByteArray bytes(SHA256_DIGEST_SIZE, Qt::Uninitialized);
    sha256_digest(&finished, bytes.size(), reinterpret_cast<uint8_t*>(bytes.data()));
    return QString::fromLatin1(bytes.toHex());
}

QString digestOf(const QByteArray& bytes)
{
    Digest digest;
    digest.add(bytes);
    return digest.text();
}

QString newSecret()
{
    return "belay_" + randomText(40);
}

bool matchesDigest(const QString& secret, const QString& digest)
{
    const QString actual = digestOf(secret.toUtf8());
    if (actual.size() != digest.size())
        return false;
    unsigned difference = 0;
    for (qsizetype i = 0; i < actual.size(); ++i)
        difference |= static_cast<unsigned>(actual[i].unicode() ^ digest[i].unicode());
    return difference == 0;
}

} // namespace belay
