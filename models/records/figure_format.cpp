#include "models/records/figure_format.h"

#include <QLocale>
#include <QMap>
#include <QRegularExpression>

#include <cmath>

namespace belay {

bool isFigureFormat(const QString& format)
{
    static const QRegularExpression form(R"(\A(integer|percent(:\d)?|decimal:\d|currency:[A-Z]{3})\z)");
    return format.contains(form);
}

QString formattedFigure(double value, const QString& format)
{
    static const QMap<QString, QString> signs{{"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}, {"JPY", "¥"}, {"INR", "₹"}};
    static const QStringList withoutCents{"JPY", "KRW", "VND", "CLP", "ISK"};
    static const QStringList withMils{"BHD", "JOD", "KWD", "OMR", "TND"};
    static const QRegularExpression nonZero("[1-9]");
    const QString kind = format.section(':', 0, 0);
    const QString detail = format.section(':', 1);
    const bool isMoney = kind == "currency";
    const bool isShare = kind == "percent";
    const int ofMoney = withoutCents.contains(detail) ? 0 : withMils.contains(detail) ? 3 : 2;
    const int decimals = isMoney ? ofMoney : format == "percent" ? 1 : detail.toInt();
    const QString digits = QLocale(QLocale::English).toString(std::abs(value) * (isShare ? 100 : 1), 'f', decimals);
    return (value < 0 && digits.contains(nonZero) ? "-" : "")
        + (isMoney ? signs.value(detail, detail + ' ') : QString()) + digits + (isShare ? "%" : "");
}

} // namespace belay
