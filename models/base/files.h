#pragma once

#include "models/base/result.h"

#include <QByteArray>

namespace belay {

/// Empty if it cannot be read.
QByteArray fileContent(const QString& path);

/// Replaces the file in one step.
Result<> replaceFile(const QString& path, const QByteArray& content);

} // namespace belay
