#pragma once

#include "models/client/connection.h"

namespace belay {

/// One decision for several cards.
struct JointDecision
{
    bool approves = false;
    QString reason; ///< For a rejection.
};

/// Decides the actions one after another, each by its own command, so that each has its own token and outcome and
/// one that goes wrong spoils no other. An approved action has ended or is held before the next begins, so of two
/// that share rows the earlier always wins. `each` gets every outcome, by its place in `ids`. It stops once `context`
/// is gone.
void decideTogether(Connection& connection, const std::vector<ActionId>& ids, const JointDecision& decision,
                    QObject* context, const std::function<void(std::size_t, const Result<Action>&)>& each);

/// Whether the decision did what it could. An approved action may still wait for other people, or for the coding
/// agent that runs it.
bool wentAsMeant(const JointDecision& decision, const Result<Action>& outcome);

} // namespace belay
