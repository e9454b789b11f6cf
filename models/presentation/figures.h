#pragma once

#include "models/base/json.h"

#include <optional>

namespace belay {

/// The cell's value if it is a number, or text that spells one, of a size that an axis can hold.
std::optional<double> figureIn(const Json& cell);

/// For a headline or a tooltip: "1,204", "33.33" or "0.00125".
QString figureText(double value, const QString& format = {});
/// The same for a number, with every digit of a whole one. Anything else is its start, on one line.
QString headlineText(const Json& cell, const QString& format = {});
/// For a column of a table, where a number may be a year or a key, and so is not grouped.
QString columnText(const Json& cell, const QString& format = {});

/// Such as "▲ 12.5% from 1,200". Empty unless both are numbers.
QString comparisonText(const Json& now, const Json& before, const QString& format);

} // namespace belay
