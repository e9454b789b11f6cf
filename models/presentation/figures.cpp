#include "models/presentation/figures.h"

#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/records/figure_format.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace belay {

std::optional<double> figureIn(const Json& cell)
{
    bool isNumber = cell.is_number();
    const double value = isNumber ? cell.get<double>() : stringIn(cell).toDouble(&isNumber);
    return isNumber && std::abs(value) < 1e300 ? std::optional(value) : std::nullopt;
}

QString figureText(double value, const QString& format)
{
    if (!format.isEmpty())
        return formattedFigure(value, format);
    if (std::abs(value) < 1 || std::abs(value) >= 1e15)
        return QString::number(value, 'g', 3);
    const QString text = QLocale(QLocale::English).toString(value, 'f', 2);
    return text.chopped(text.endsWith(".00") ? 3 : text.endsWith('0') ? 1 : 0);
}

QString headlineText(const Json& cell, const QString& format)
{
    // PostgreSQL's decimals come as text.
    static const QRegularExpression decimal(R"(\A-?\d+\.\d+\z)");
    if (cell.is_number_integer() && format.isEmpty())
        return withCommas(cell.get<qint64>());
    const std::optional<double> value =
        cell.is_number() || stringIn(cell).contains(decimal) ? figureIn(cell) : std::nullopt;
    return value ? figureText(*value, format) : columnText(cell, format);
}

QString comparisonText(const Json& now, const Json& before, const QString& format)
{
    const std::optional<double> to = figureIn(now);
    const std::optional<double> from = figureIn(before);
    if (!to || !from)
        return {};
    if (*to == *from)
        return "No change";
    const QString share = *from == 0 ? QString() : formattedFigure(std::abs((*to - *from) / *from), "percent") + ' ';
    return QString("%1 %2from %3").arg(*to > *from ? "▲" : "▼", share, figureText(*from, format));
}

QString columnText(const Json& cell, const QString& format)
{
    if (const std::optional<double> value = format.isEmpty() ? std::nullopt : figureIn(cell))
        return formattedFigure(*value, format);
    constexpr qsizetype longest = 400;
    // Enough digits for money, and too few for the noise that adding reals leaves.
    if (cell.is_number_float())
        return QString::number(cell.get<double>(), 'g', 12);
    return revealInvisible(shortened(cellText(cell), longest).simplified());
}

} // namespace belay
