#pragma once

/// The tools that touch nothing but the engine's own records, and so need no step: `spawn_agent`, `call_tower` and
/// `remember`.

#include "app/engine/rules/draft.h"

namespace belay::rules {

bool isCoordinationTool(const QString& tool);

/// Gives the call's result, or none if the call now waits. After an error nothing has changed.
Result<std::optional<ToolOutput>> coordinate(Draft& draft, Agent& agent, OpenCall& open);

/// Ends a subagent, and gives its parent the answer or the reason that there is none.
void finishSubagent(Draft& draft, Agent& child, const Result<QString>& answer);

Result<Subject> handle(Draft& draft, const AnswerQuestion& command);

} // namespace belay::rules
