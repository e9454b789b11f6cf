#include "models/base/cell.h"

#include "models/base/text.h"

#include <QStringList>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace belay {

Json blobCell(QByteArrayView bytes)
{
    return {{"blob", bytes.toByteArray().toHex().toStdString()}};
}

const Json& cellAt(const Json& row, const QString& column)
{
    // A large card asks this a million times, and nearly every name is short and in ASCII.
    std::array<char, 64> name{};
    if (column.size() >= std::ssize(name) || std::ranges::any_of(column, [](QChar letter) { return letter > u'~'; }))
        return member(row, column.toUtf8().constData());
    std::ranges::transform(column, name.begin(), &QChar::toLatin1);
    return member(row, name.data());
}

bool identical(const Json& left, const Json& right)
{
    return left.is_number_float() == right.is_number_float() && left == right;
}

std::optional<double> cellNumber(const Json& cell)
{
    if (!cell.is_string())
        return cell.is_number() ? std::optional(cell.get<double>()) : std::nullopt;
    const auto& text = cell.get_ref<const std::string&>();
    const char* const end = text.data() + text.size();
    double number = 0;
    const std::from_chars_result read = std::from_chars(text.data(), end, number);
    return read.ec == std::errc() && read.ptr == end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

QString cellText(const Json& cell)
{
    if (cell.is_null())
        return "NULL";
    if (cell.is_string())
        return cell.get<QString>();
    if (const Json& real = member(cell, "real"); real.is_string())
        return real.get<QString>();
    for (const char* kind : {"blob", "text_bytes"}) {
        const Json& hex = member(cell, kind);
        if (!hex.is_string())
            continue;
        constexpr std::size_t shownDigits = 32;
        const auto& digits = hex.get_ref<const std::string&>();
        const QString start = exactText(digits.substr(0, shownDigits));
        if (digits.size() <= shownDigits)
            return QString("x'%1'").arg(start);
        return QString("x'%1…' (%2)").arg(start, counted(std::ssize(digits) / 2, "byte"));
    }
    return toText(cell);
}

QString keyText(const Json& key)
{
    if (key.size() == 1)
        return cellText(key.front());
    QStringList parts;
    for (const auto& [column, cell] : key.items())
        parts << exactText(column) + '=' + cellText(cell);
    return parts.join(", ");
}

} // namespace belay
