#pragma once

/// Reads the arguments of the workstation's tools, and does what needs no approval. Each blocks on the disk.

#include "app/tools/workstation/folder.h"
#include "models/records/message.h"
#include "models/records/row_change.h"

namespace belay {

bool onlyReadsFiles(const QString& tool);

/// `list_files`, `search_files` or `read_file`.
Result<ToolOutput> runFileRead(const Folder& folder, int windowLines, const QString& tool, const Json& arguments);

/// `write_file`, `edit_file` or `delete_file`.
Result<RowChange> planFileChange(const Folder& folder, const QString& tool, const Json& arguments);

Result<QString> readShellCommand(const Json& arguments);

} // namespace belay
