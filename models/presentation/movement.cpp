#include "models/presentation/movement.h"

#include <QRegularExpression>

namespace belay {
namespace {

struct Decimal
{
    bool negative = false;
    QString digits;
    qsizetype scale = 0; ///< How many of them follow the point.
};

std::optional<Decimal> decimalIn(const Json& cell)
{
    static const QRegularExpression form(R"(\A([-+]?)([0-9]+)(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]{1,3}))?\z)");
    // A real's last digits are noise: 10.1 + 2.2 would rise by 2.200000000000001.
    const QString text = cell.is_number_float() ? QString::number(cell.get<double>(), 'g', 15)
        : cell.is_string()                      ? stringIn(cell)
                                                : toText(cell);
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch())
        return std::nullopt;
    return Decimal{parts.captured(1) == "-", parts.captured(2) + parts.captured(3),
                   parts.capturedLength(3) - parts.captured(4).toInt()};
}

/// Both are equally long and start with a zero, and `larger` is not the smaller.
QString addDigits(QString larger, const QString& smaller, int sign)
{
    int carry = 0;
    for (qsizetype place = larger.size() - 1; place >= 0; --place) {
        const int sum = larger[place].digitValue() + sign * smaller[place].digitValue() + carry;
        carry = sum < 0 ? -1 : sum / 10;
        larger[place] = QChar('0' + (sum + 10) % 10);
    }
    return larger;
}

} // namespace

std::optional<Movement> movementBetween(const Json& before, const Json& after)
{
    std::optional<Decimal> from = decimalIn(before);
    std::optional<Decimal> to = decimalIn(after);
    if (!from || !to)
        return std::nullopt;
    const qsizetype scale = std::max({from->scale, to->scale, qsizetype{0}});
    from->digits += QString(scale - from->scale, '0');
    to->digits += QString(scale - to->scale, '0');
    const qsizetype length = std::max({from->digits.size(), to->digits.size(), scale}) + 1;
    const QString start = from->digits.rightJustified(length, '0');
    const QString end = to->digits.rightJustified(length, '0');

    const bool crossesZero = from->negative != to->negative;
    QString distance = addDigits(std::max(start, end), std::min(start, end), crossesZero ? 1 : -1);
    if (distance.count('0') == length)
        return std::nullopt;
    while (distance.size() > scale + 1 && distance.front() == '0')
        distance.remove(0, 1);
    if (scale > 0)
        distance.insert(distance.size() - scale, '.');
    return Movement{crossesZero ? to->negative : (end < start) != to->negative, distance};
}

} // namespace belay
