#pragma once

/// The script of the offline crew's story, in which they win back a prize turnip.

#include "models/records/session.h"

#include <QString>

namespace belay::offline {

/// The agreed plan. It states every fact that a member may later get wrong.
QString storyPlan();

/// What a member contributes in a round, in the character that its name suggests. `seat` is its place in the crew.
QString storyLine(const QString& name, qsizetype seat, qsizetype round);

/// What the line in `speech` was about, such as "the parrot"; empty if it holds none of the script's.
QString storySubjectOf(const QString& speech);

/// A member repeats a part of the plan. One with a secret role gets a fact of it wrong.
QString storyCheck(qsizetype seat, qsizetype round, const SecretRole& secret);

} // namespace belay::offline
