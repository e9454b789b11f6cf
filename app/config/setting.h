#pragma once

#include "models/base/json_reader.h"

#include <QProcessEnvironment>

namespace belay {

/// One place in a configuration file.
using Setting = JsonReader;

/// Its `requiredText`, with each ${VARIABLE} replaced.
QString expandedText(const Setting& setting, const QString& what, const QProcessEnvironment& environment);

} // namespace belay
