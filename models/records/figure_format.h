#pragma once

#include <QString>

namespace belay {

/// "integer", "percent", or as in "decimal:2", "percent:2" and "currency:EUR".
bool isFigureFormat(const QString& format);

/// Such as "1,204", "12.5%" for 0.125, "1,204.50" or "€1,204.50".
QString formattedFigure(double value, const QString& format);

} // namespace belay
