#pragma once

/// Comments on a card, questions to its agent, and what its editors changed.

#include "app/engine/rules/draft.h"

namespace belay::rules {

Result<Subject> handle(Draft& draft, const CommentOnAction& command);

/// Does nothing for an empty note.
Result<> noteApproval(Draft& draft, ActionRecord& record, const QString& note);

/// Puts an agent's own words on its card.
Result<> addAnswer(Draft& draft, ActionRecord& record, const QString& by, const QString& text);

/// Puts the reply on the cards that the agent was asked about, unless it is only on its way to an answer.
void takeAnswerForCards(Draft& draft, Agent& agent, const ModelReply& reply);

/// A question that is still under way is from now on about the card's replacement.
void moveQuestions(Agent& agent, const ActionId& from, const ActionId& to);

/// Such as "changed amount from 5 to 6", for each parameter that differs.
QStringList parameterChanges(const Json& before, const Json& after);

/// Takes out of a card whatever came from its session's transcript.
void eraseWords(ActionRecord& record);

} // namespace belay::rules
