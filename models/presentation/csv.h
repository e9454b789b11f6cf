#pragma once

#include "models/records/dashboard.h"

namespace belay {

/// Text as one field, which no spreadsheet takes for a formula.
QString csvCell(QString text);

/// A whole file, with a header. Numbers stay numbers, and NULL is an empty field.
QByteArray csvOf(const WidgetData& data);

} // namespace belay
