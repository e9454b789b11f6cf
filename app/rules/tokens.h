#pragma once

#include "app/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const AddToken& command);
Result<Subject> handle(Draft& draft, const RevokeToken& command);

/// Names of tokens and agents stand as actors in the audit, so they are plain and cannot pose as the engine or the
/// owner. `whose` starts the error's sentence.
Result<> checkName(const QString& whose, const QString& name);

} // namespace belay::rules
