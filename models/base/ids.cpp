#include "models/base/ids.h"

#include <QRandomGenerator>
#include <QVarLengthArray>

namespace belay {

QString randomText(int length)
{
    constexpr QStringView alphabet = u"0123456789abcdefghjkmnpqrstvwxyz";
    QVarLengthArray<quint32, 64> draws(length);
    QRandomGenerator::system()->fillRange(draws.data(), length);
    QString text;
    text.reserve(length);
    for (const quint32 draw : draws)
        text += alphabet[draw % alphabet.size()];
    return text;
}

} // namespace belay
