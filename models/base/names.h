#pragma once

/// Names of tokens and agents stand as actors in the audit, so they are plain and cannot pose as the engine or the
/// owner. An agent's is also a file's name, and never a path.

#include "models/base/result.h"

namespace belay {

/// The actor of what the engine does by itself.
constexpr auto engineActor = "belay";

/// The actor of what a rule decides. No token or agent can have a colon in its name.
inline QString ruleActor(const QString& rule)
{
    return "rule:" + rule;
}

Result<> checkTokenName(const QString& name);
Result<> checkAgentName(const QString& name);
Result<> checkAutomationName(const QString& name);

} // namespace belay
