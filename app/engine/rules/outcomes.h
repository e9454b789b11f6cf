#pragma once

/// How an action ends, and how its agent hears of it.

#include "app/engine/rules/draft.h"

namespace belay::rules {

constexpr auto agentStoppedNote = "The agent that proposed it was stopped.";

void close(ActionRecord& record, ActionStatus status, const QString& note);

/// Answers the call that proposed the action, if an agent did.
void tellAgent(Draft& draft, const ActionRecord& record, const RowChanges& written = {}, const QString& output = {});

/// Each closes the action, logs that and tells the agent.
void withdraw(Draft& draft, ActionRecord& record, const QString& note);
void expire(Draft& draft, ActionRecord& record, const QString& note);

/// What the audit may keep for ever of a source's trouble. A service's own words follow the first sentence, and may
/// quote a row.
QString auditedPartOf(const QString& trouble, const Action& action);

void markUnknown(Draft& draft, ActionRecord& record, const QString& cause, const QString& output = {});
void concludeCall(Draft& draft, ActionRecord& record, const execution::Answered& answered);

/// Ends an open action as far as that is still possible: it is withdrawn if it has not begun, and otherwise a call is
/// broken off, while a transaction runs to its true outcome.
void callOff(Draft& draft, ActionRecord& record, const QString& note);

/// Ties the rows, which are stored beside the audit, to its chain.
void noteRows(Event& event, const RowSet& rows);

} // namespace belay::rules
