#pragma once

/// Making and ending the tokens by which people and programs are known.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const AddToken& command);
Result<Subject> handle(Draft& draft, const RevokeToken& command);
Result<Subject> handle(Draft& draft, const AddOwnToken& command);
Result<Subject> handle(Draft& draft, const EndOwnToken& command);
Result<Subject> handle(Draft& draft, const NoteTokenUses& command);

} // namespace belay::rules
