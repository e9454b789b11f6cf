#pragma once

#include <QString>

#include <optional>

namespace belay {

/// Where in the JSON `text` the fault lies that `message` names: by a leading path such as "widgets[2].x: ", or by
/// the parser's line and column. For a key that is missing, it is where its object starts.
std::optional<qsizetype> placeOfFault(const QString& text, const QString& message);

} // namespace belay
