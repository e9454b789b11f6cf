#pragma once

/// A change to a text file travels as one `RowChange`: the table "file", the key {"path"}, and {"text"} before and
/// after. So it is stored, paged and tied to the audit like any other change.

#include "models/base/limits.h"
#include "models/records/row_change.h"

#include <optional>

namespace belay {

/// Both versions must fit one message, even if JSON spells out every byte.
constexpr qsizetype largestFileChanged = 256 * kibibyte;

/// The texts are UTF-8, exactly as on disk. One is left out for a file that is created or deleted.
RowChange fileChange(const QString& path, const std::optional<QByteArray>& before,
                     const std::optional<QByteArray>& after);

QString filePathOf(const RowChange& change);
/// The text in a change's `before` or `after`, which must outlive it.
std::string_view fileTextIn(const Json& side);

/// Such as "src/main.c: 3 lines added, 1 removed". The path is shortened if it is in `folder`.
QString summarizeFileChange(const RowChange& change, const QString& folder = {});

} // namespace belay
