#pragma once

/// A bare day, such as "1997-03-31", stands for that whole day in whatever form a field keeps its times.

#include "app/tools/catalog/object_query.h"

#include <QDate>

namespace belay {

enum class TimeForm {
    None,
    Iso,
    OtherText, ///< Such as "31/03/1997", which does not sort.
    UnixSeconds,
    UnixMilliseconds,
    JulianDay,
    Digits ///< 19970331
};

TimeForm timeFormOf(const Json& cell);

/// Invalid for anything but a bare day.
QDate bareDayIn(const Json& cell);

/// A few values of a field, from which to tell its form.
ObjectQuery someValuesOf(const QString& type, const QString& field);
/// The one among them that says most of that form. Null if none is a time.
Json exampleTimeIn(const Rows& values);

/// Turns each comparison with a bare day into one with that day's bounds. It may have to look at the field first.
Result<ObjectQuery> withWholeDays(Source& source, ObjectQuery query);

} // namespace belay
