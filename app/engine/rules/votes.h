#pragma once

/// People's approvals of a card, one by one, and the admin's way past them.

#include "app/engine/rules/draft.h"

namespace belay::rules {

/// Records the sender's approval, or their breaking of the glass. True if the card may now run.
Result<bool> castVote(Draft& draft, ActionRecord& record, const ApproveAction& command);

/// Fails if a decision names a digest, and the card has another.
Result<> checkDigestShown(const Action& action, const QString& digest);

} // namespace belay::rules
