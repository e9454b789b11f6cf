#pragma once

#include "app/agents/providers/model.h"
#include "app/agents/registry/registry.h"
#include "app/agents/steps/transcripts.h"

namespace belay {

struct PreparedCall
{
    ModelRequest request;
    CallPolicy policy;
};

/// Builds a turn's request from the store. A message that arrived while the agent was busy is moved to the turn that
/// delivered it, and results are put in the order of their calls, so each request starts with the one before it.
Result<PreparedCall> prepareCall(const CallModel& step, QList<ToolSpec> tools, const Config& config, Registry& registry,
                                 History& history, Transcripts& transcripts);

} // namespace belay
