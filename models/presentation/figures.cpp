#include "models/presentation/figures.h"

#include "models/base/cell.h"
#include "models/base/text.h"

#include <QLocale>

#include <cmath>

namespace belay {

std::optional<double> figureIn(const Json& cell)
{
    bool isNumber = cell.is_number();
    const double value = isNumber ? cell.get<double>() : stringIn(cell).toDouble(&isNumber);
    return isNumber && std::abs(value) < 1e300 ? std::optional(value) : std::nullopt;
}

QString figureText(double value)
{
    if (std::abs(value) < 1 || std::abs(value) >= 1e15)
        return QString::number(value, 'g', 3);
    const QString text = QLocale(QLocale::English).toString(value, 'f', 2);
    return text.chopped(text.endsWith(".00") ? 3 : text.endsWith('0') ? 1 : 0);
}

QString headlineText(const Json& cell)
{
    if (cell.is_number_integer())
        return QLocale(QLocale::English).toString(cell.get<qint64>());
    return cell.is_number() ? figureText(cell.get<double>()) : columnText(cell);
}

QString columnText(const Json& cell)
{
    constexpr qsizetype longest = 400;
    // Enough digits for money, and too few for the noise that adding reals leaves.
    if (cell.is_number_float())
        return QString::number(cell.get<double>(), 'g', 12);
    return revealInvisible(shortened(cellText(cell), longest).simplified());
}

} // namespace belay
