#pragma once

/// The parts of previewing and executing a plan that do not depend on the database.

#include "app/sources/relational/failure.h"
#include "app/sources/source.h"

#include <functional>

namespace belay::relational {

constexpr auto receiptsTable = "belay_receipts";

QString labelOf(const Check& check);
QString effectLabel(const Plan& plan, qsizetype effect);

/// Runs `work`, and puts `label` before the message of a failure that is the statement's fault.
void blaming(const QString& label, const std::function<void()>& work);

/// Fails unless `holds` returns true.
CheckResult requireCheck(const Check& check, const std::function<bool()>& holds);

/// The outcome if `now`, which it then takes, is not what was approved.
std::optional<execution::Stale> staleness(const RowChanges& approved, Preview& now);

/// What a failure before the commit means for an approved action.
Execution outcomeOf(const Error& error, bool brokeConstraint);

/// The rows in the `changes` column of a receipt.
RowChanges rowsInReceipt(const ActionId& id, const QString& changes);

} // namespace belay::relational
