#include "app/sources/relational/values.h"

#include "app/sources/relational/pieces.h"
#include "models/base/cell.h"
#include "models/base/text.h"

#include <QRegularExpression>

#include <boost/multiprecision/cpp_int.hpp>

#include <cmath>

namespace belay::relational {
namespace {

constexpr qsizetype quotedLength = 60;

using Units = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/// A whole number, or a decimal that the database gave as text.
bool isExactNumber(const Json& cell)
{
    static const QRegularExpression decimal(R"(\A-?\d{1,200}(\.\d{1,200})?\z)");
    return cell.is_number_integer() || (cell.is_string() && decimal.match(stringIn(cell)).hasMatch());
}

qsizetype scaleOf(const Json& cell)
{
    return cellText(cell).section('.', 1).size();
}

Units unitsOf(const Json& cell, qsizetype scale)
{
    Units units = 0;
    const QString text = cellText(cell) + QString(scale - scaleOf(cell), '0');
    for (const QChar digit : text) {
        if (digit.isDigit())
            units = units * 10 + digit.digitValue();
    }
    return text.startsWith('-') ? -units : units;
}

Json cellOfUnits(const Units& units, qsizetype scale)
{
    QString text = QString::fromStdString(abs(units).str()).rightJustified(scale + 1, '0');
    if (scale > 0)
        text.insert(text.size() - scale, '.');
    text.prepend(units < 0 ? "-" : "");
    bool fits = false;
    const qint64 whole = text.toLongLong(&fits);
    return fits ? Json(whole) : Json(text);
}

/// Cutting a text up is slow, and most that differ are single times in the same zone or in none.
bool mayBeInOtherZones(const Json& left, const Json& right)
{
    constexpr std::size_t lengthOfTime = 8;
    const auto zoneOf = [](const Json& cell) {
        const std::string_view text = cell.get_ref<const std::string&>();
        return text.substr(std::min(text.find_first_of("+-Z", lengthOfTime), text.size()));
    };
    return zoneOf(left) != zoneOf(right);
}

QString zonelessText(const Json& cell)
{
    if (!cell.is_string() || cell.get_ref<const std::string&>().find(':') == std::string::npos)
        return toText(cell);
    QString text = "'";
    for (const Piece& piece : piecesOf(cell))
        text += piece.moment && piece.moment->zone ? QString("@%1").arg(piece.moment->micros) : piece.text;
    return text;
}

} // namespace

QStringList namesIn(const Json& row)
{
    QStringList names;
    for (const auto& cell : row.items())
        names << exactText(cell.key());
    return names;
}

bool sameValue(const Json& left, const Json& right)
{
    return identical(left, right)
        || (left.is_string() && right.is_string() && mayBeInOtherZones(left, right)
            && zonelessText(left) == zonelessText(right));
}

QString identityOf(const Json& row, const QStringList& columns)
{
    QString identity;
    for (const QString& column : columns) {
        const QString text = zonelessText(cellAt(row, column));
        identity += QString::number(text.size()) + ':' + text;
    }
    return identity;
}

Json keyAfter(const RowChange& change)
{
    Json key = change.key;
    for (const auto& part : key.items()) {
        if (change.after.contains(part.key()))
            part.value() = change.after.at(part.key());
    }
    return key;
}

bool alters(const RowChange& change, const QString& column)
{
    return change.op != RowOperation::Update || !identical(cellAt(change.before, column), cellAt(change.after, column));
}

std::optional<Json> movedAlike(const Json& start, const Json& from, const Json& to)
{
    if (isExactNumber(start) && isExactNumber(from) && isExactNumber(to)) {
        const qsizetype scale = std::max({scaleOf(start), scaleOf(from), scaleOf(to)});
        return cellOfUnits(unitsOf(start, scale) + unitsOf(to, scale) - unitsOf(from, scale), scale);
    }
    if (start.is_number() && from.is_number() && to.is_number())
        return Json(start.get<double>() + (to.get<double>() - from.get<double>()));
    return std::nullopt;
}

bool sameNumber(const Json& left, const Json& right)
{
    if (isExactNumber(left) && isExactNumber(right)) {
        const qsizetype scale = std::max(scaleOf(left), scaleOf(right));
        return unitsOf(left, scale) == unitsOf(right, scale);
    }
    constexpr double rounding = 1e-12;
    return left.is_number() && right.is_number()
        && std::abs(left.get<double>() - right.get<double>()) <= rounding * std::max(1.0, std::abs(left.get<double>()));
}

QString briefly(const Json& cell)
{
    return shortened(cellText(cell), quotedLength);
}

QString rowCalled(const QString& table, Json key, const QStringList& hidden)
{
    for (const QString& column : hidden)
        key.erase(column.toStdString());
    return key.empty() ? "a row of " + table
                       : QString("row %1 of %2").arg(shortened(keyText(key), quotedLength), table);
}

} // namespace belay::relational
