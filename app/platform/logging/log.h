#pragma once

/// What a server says of itself, through `qCInfo` and its like. A line never holds a token, a parameter, a row or
/// transcript text: write names, ids, counts and codes. Below `qCCritical` all is silent until `logToStandardError`.

#include "models/base/result.h"

#include <QLoggingCategory>

namespace belay {

Q_DECLARE_LOGGING_CATEGORY(lcAudit)
Q_DECLARE_LOGGING_CATEGORY(lcConfig)
Q_DECLARE_LOGGING_CATEGORY(lcEngine)
Q_DECLARE_LOGGING_CATEGORY(lcFault)
Q_DECLARE_LOGGING_CATEGORY(lcServer)
Q_DECLARE_LOGGING_CATEGORY(lcSources)
Q_DECLARE_LOGGING_CATEGORY(lcStore)

/// From here on each message is one line on standard error, with a priority if that is the journal.
void logToStandardError();

/// Writes the code. Only a failure of the store also has its message, since any other may quote data.
QDebug operator<<(QDebug line, const Error& error);

/// For a failure that nobody waits for and that stops nothing. `what` says what was not done.
void logIfFailed(const QLoggingCategory& category, const char* what, const Result<>& result);

} // namespace belay
