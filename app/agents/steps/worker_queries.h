#pragma once

#include "app/agents/steps/tool_runner.h"

namespace belay {

/// See Workers::answer.
void answerWithTools(ToolRunner& tools, const Actor& actor, const Query& query, const Callback<Json>& done);

} // namespace belay
