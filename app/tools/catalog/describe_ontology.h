#pragma once

#include "app/tools/catalog/catalog.h"
#include "app/tools/catalog/read_tool_definitions.h"

namespace belay {

/// Throws its refusals. `asker` is the person or token that the model works for, and may be empty.
ToolOutput describeOntology(const Catalog& catalog, const arguments::DescribeOntologyTool& given, const QString& asker);

/// "Thursday 2026-12-31", in this machine's time zone. Models are poor at working out a weekday.
QString dayInWords(Timestamp time);

} // namespace belay
