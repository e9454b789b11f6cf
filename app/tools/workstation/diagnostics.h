#pragma once

#include "app/tools/workstation/folder.h"
#include "app/tools/workstation/settings.h"

#include <QProcessEnvironment>

#include <stop_token>

namespace belay {

/// Starts the language server, shows it `text` as the file's content, and returns its errors and warnings, each as in
/// "Line 3: error: Use of undeclared identifier 'x'". Nothing is written to the file. The text can make the server
/// quote files outside the folder, so its words are for people only. Blocks, on a thread with no event loop of its own.
Result<QStringList> diagnose(const LanguageServer& server, const Folder& folder, const QString& path,
                             const QByteArray& text, const QProcessEnvironment& environment, Milliseconds limit,
                             const std::stop_token& cancellation);

} // namespace belay
