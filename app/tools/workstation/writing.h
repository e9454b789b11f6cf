#pragma once

#include "app/tools/workstation/folder.h"
#include "models/base/limits.h"
#include "models/records/proposal.h"

namespace belay {

// Each says what would change, as a `fileChange`, and writes nothing.

Result<RowChange> planWrite(const Folder& folder, const QString& path, const QByteArray& text);
Result<RowChange> planEdit(const Folder& folder, const QString& path, const QByteArray& oldText,
                           const QByteArray& newText);
Result<RowChange> planDelete(const Folder& folder, const QString& path);
/// Refuses if the file is no longer as `written` left it.
Result<RowChange> planUndo(const Folder& folder, const RowChange& written);

/// Makes the change in one step, if the file is still as it was. A file that is replaced keeps its mode.
Execution applyFileChange(const Folder& folder, const RowChange& change);

} // namespace belay
