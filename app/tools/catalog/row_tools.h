#pragma once

/// The tools whose result is a table. Both throw their refusals.

#include "app/tools/catalog/read_tool_definitions.h"

namespace belay {

ToolOutput queryObjects(Source& source, const arguments::QueryObjectsTool& given);
ToolOutput runSql(Source& source, const arguments::RunSqlTool& given);

} // namespace belay
