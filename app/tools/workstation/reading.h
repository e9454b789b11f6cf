#pragma once

#include "app/tools/workstation/folder.h"
#include "models/records/message.h"

namespace belay {

/// The part of a file or a listing that one call returns.
struct Window
{
    qint64 first = 1;
    int lines = 500;
};

// Each blocks on the disk, and says in its text where to go on if there is more than the window holds.

Result<ToolOutput> listFiles(const Folder& folder, const QString& path, Window window);
Result<ToolOutput> readFileWindow(const Folder& folder, const QString& path, Window window);

/// The lines that hold `text`, in any case, in the text files under `path` whose names fit the wildcard `names`.
Result<ToolOutput> searchFiles(const Folder& folder, const QString& path, const QString& text, const QString& names,
                               Window window);

} // namespace belay
