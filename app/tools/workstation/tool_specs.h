#pragma once

#include "models/records/message.h"

namespace belay {

/// Stands for all the file tools in an agent's `tools`.
constexpr auto filesystemTools = "filesystem";

constexpr auto listFilesTool = "list_files";
constexpr auto searchFilesTool = "search_files";
constexpr auto readFileTool = "read_file";
constexpr auto writeFileTool = "write_file";
constexpr auto editFileTool = "edit_file";
constexpr auto deleteFileTool = "delete_file";
constexpr auto runShellTool = "run_shell";

QStringList fileToolNames();

/// The file tools and the shell, always in the same order and words, since providers cache them.
const std::vector<ToolSpec>& workstationTools();

} // namespace belay
