#include "app/tools/sheets/spellings.h"

#include <QDate>
#include <QLocale>
#include <QRegularExpression>

namespace belay::sheets {
namespace {

/// 0 unless `word` is three or more letters from the start of an English month's name.
int monthCalled(const QString& word)
{
    for (int month = 1; month <= 12 && word.size() >= 3; ++month) {
        if (QLocale::c().monthName(month).startsWith(word, Qt::CaseInsensitive))
            return month;
    }
    return 0;
}

/// Of two digits it is in this century, and known only if that is at most ten years ahead.
int yearIn(const QString& digits)
{
    const int recent = 2000 + digits.toInt();
    return digits.size() == 4                                              ? digits.toInt()
        : digits.size() == 2 && recent <= QDate::currentDate().year() + 10 ? recent
                                                                           : 0;
}

QDate dateIn(const QString& text, DateOrder order)
{
    static const QRegularExpression form(R"(\A(?:[A-Za-z]+day,? )?(\d{1,4}|[A-Za-z]+)(?:st|nd|rd|th)?([-/., ]+))"
                                         R"((\d{1,2}|[A-Za-z]+)(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\z)");
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch())
        return text.size() == 8 ? QDate::fromString(text, "yyyyMMdd") : QDate();
    const QString first = parts.captured(1);
    const QString second = parts.captured(3);
    const auto month = [](const QString& part) { return part[0].isDigit() ? part.toInt() : monthCalled(part); };
    if (first.size() == 4 && first[0].isDigit())
        return {first.toInt(), month(second), parts.captured(4).toInt()};
    // 26-03-15 may as well start with its year.
    if (parts.captured(2) == "-" && first[0].isDigit() && second[0].isDigit() && parts.capturedLength(4) < 4)
        return {};
    // Nobody who puts the month first writes dots.
    const bool isMonthFirst = !first[0].isDigit()
        || (order == DateOrder::MonthFirst && second[0].isDigit() && !parts.captured(2).startsWith('.'));
    return {yearIn(parts.captured(4)), month(isMonthFirst ? first : second), (isMonthFirst ? second : first).toInt()};
}

} // namespace

std::optional<QString> plainNumber(const QString& text, DecimalMark mark)
{
    static const QRegularExpression currency(R"(\s*\p{Sc}\s*|\A[A-Z]{3}\s+|\s+[A-Z]{3}\z)",
                                             QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression negative(R"(\A(?|[-\x{2212}]\s*(.+)|(.+)-|\((.+)\))\z)");
    static const QString form(
        R"(\A\+?(\d*|[1-9]\d{0,2}(?:([%1\x{20}\x{a0}\x{2009}\x{202f}'\x{2019}])(?:\d{2,3}\2)*\d{3})))"
        R"((?:[%2](\d*))?([eE][-+]?\d{1,2})?\z)");
    static const QRegularExpression withPoint(form.arg(",", "."));
    static const QRegularExpression withComma(form.arg(".", ","));
    static const QRegularExpression needless(R"(\A0+(?=\d)|\.?0*\z)");

    static const QRegularExpression plain(R"(\A[1-9][0-9]*(\.[0-9]*[1-9])?\z)");
    if (mark == DecimalMark::Point && text.contains(plain))
        return text;

    const QString amount = QString(text).remove(currency);
    const QRegularExpressionMatch sign = negative.match(amount);
    const QRegularExpressionMatch parts =
        (mark == DecimalMark::Point ? withPoint : withComma).match(sign.hasMatch() ? sign.captured(1) : amount);
    if ((parts.captured(1) + parts.captured(3)).isEmpty())
        return std::nullopt;
    QString digits = '0' + parts.captured(1).remove(parts.captured(2)) + '.' + parts.captured(3);
    if (parts.hasCaptured(4)) {
        // A spreadsheet writes 1.23457E+11 for a long number whose last digits it has dropped.
        if (parts.captured(4).mid(1).toInt() > parts.captured(3).size())
            return std::nullopt;
        bool fits = false;
        digits = QString::number((digits + parts.captured(4)).toDouble(&fits), 'f', QLocale::FloatingPointShortest);
        if (!fits)
            return std::nullopt;
    }
    if (digits.contains('.'))
        digits.remove(needless);
    return sign.hasMatch() && digits != "0" ? '-' + digits : digits;
}

std::optional<QString> isoTime(const QString& text, DateOrder order)
{
    static const QRegularExpression clock(
        R"((?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d)(?:(\.\d*[1-9])0*|\.0+)?)? ?([AaPp][Mm])? ?(Z|[-+]\d\d(?::?\d\d)?)?\z)");
    static const QRegularExpression isoDay(R"(\A\d{4}-\d\d-\d\d\z)");
    if (text.contains(isoDay))
        return QDate::fromString(text, Qt::ISODate).isValid() ? std::optional(text) : std::nullopt;
    const QString spaced = text.simplified();
    const QRegularExpressionMatch parts = clock.match(spaced);
    const QDate date = dateIn(parts.hasMatch() ? spaced.left(parts.capturedStart()) : spaced, order);
    int hour = parts.captured(1).toInt();
    if (parts.hasCaptured(5) && hour <= 12)
        hour = hour % 12 + (parts.captured(5).startsWith('p', Qt::CaseInsensitive) ? 12 : 0);
    const QTime time(hour, parts.captured(2).toInt(), parts.captured(3).toInt());
    if (!date.isValid() || !time.isValid())
        return std::nullopt;
    if (!parts.hasMatch())
        return date.toString(Qt::ISODate);
    const QString rest = time.toString(" HH:mm:ss") + parts.captured(4) + parts.captured(6);
    return date.toString(Qt::ISODate) + (rest == " 00:00:00" ? QString() : rest);
}

} // namespace belay::sheets
