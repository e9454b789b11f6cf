#include "models/base/digest.h"

#include "models/base/ids.h"

#include <QCryptographicHash>

namespace belay {

QString digestOf(const QByteArray& bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex());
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
