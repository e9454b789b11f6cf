#pragma once

/// Numbers and dates as people write them.

#include "models/protocol/import_requests.h"

namespace belay::sheets {

/// Digits with at most a sign and a point, and no zero that says nothing. Empty if `text` is no number with this mark.
std::optional<QString> plainNumber(const QString& text, DecimalMark mark);

/// "2026-04-03", with " 17:05:00" and a zone if it has them, unless that is midnight with no zone. Empty if `text` is
/// no date in this order.
std::optional<QString> isoTime(const QString& text, DateOrder order);

} // namespace belay::sheets
