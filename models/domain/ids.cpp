#include "models/domain/ids.h"

#include <QRandomGenerator>

namespace belay {

QString randomText(int length)
{
    constexpr QStringView alphabet = u"0123456789abcdefghjkmnpqrstvwxyz";
    QString text;
    text.reserve(length);
    for (int i = 0; i < length; ++i)
        text += alphabet[QRandomGenerator::system()->bounded(static_cast<int>(alphabet.size()))];
    return text;
}

} // namespace belay
