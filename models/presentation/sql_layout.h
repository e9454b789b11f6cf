#pragma once

#include "models/presentation/sql_tokens.h"
#include "models/records/action.h"

namespace belay {

/// All the statements that its proposer wrote. Empty for an action that is not made of such SQL.
QString sqlOf(const Action& action);

/// A clause on each line. Only the spaces between tokens change, and invisible characters are spelled out. Line
/// breaks are in `Space` tokens alone: a string that has one shows "↵", and goes on in the next line.
std::vector<SqlToken> layOutSql(const QString& sql);
QString laidOutSql(const QString& sql);

} // namespace belay
