#pragma once

#include "app/engine/rules/decide.h"
#include "app/engine/rules/draft.h"

/// Who is who in Slack, and where cards were posted there.
namespace belay::rules {

Result<Subject> handle(Draft& draft, const OfferSlackLink& command);
Result<Subject> handle(Draft& draft, const LinkSlackUser& command);
Result<Subject> handle(Draft& draft, const UnlinkSlackUser& command);
Result<Subject> handle(Draft& draft, const NoteSlackPost& command);

/// For a restored store, which may hold links that have since been ended.
void unlinkEverybody(Draft& draft);

} // namespace belay::rules
