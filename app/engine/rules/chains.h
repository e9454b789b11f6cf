#pragma once

#include "app/engine/rules/automations.h"

/// A run of an automation: one session, whose steps begin one after another.
namespace belay::rules {

/// Makes the session, with no step begun. After an error nothing has changed.
Result<Session*> openRun(Draft& draft, const AutomationPlan& plan, const Occasion& occasion);

/// Takes the outcome of the step under way, and begins the next once that is over. `settle` calls it first.
void advanceChain(Draft& draft, Session& session);
bool hasStepsLeft(const Draft& draft, const Session& session);
/// Makes the report of a run that has just ended. `settle` calls it last.
void concludeRun(Draft& draft, Session& session);

/// What the cards of this session should say of where it began. Most have nothing to say.
QStringList remarksOnOrigin(const Session& session);

} // namespace belay::rules
