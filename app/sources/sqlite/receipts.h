#pragma once

#include "app/sources/sqlite/database.h"
#include "models/domain/ids.h"
#include "models/domain/row_change.h"

namespace belay::sqlite {

/// Inserts the action's receipt, and the table if need be. False if it has one already.
bool claimReceipt(Database& database, const ActionId& id);

void fillReceipt(Database& database, const ActionId& id, const RowChanges& written);

std::optional<RowChanges> findReceipt(Database& database, const ActionId& id);

std::vector<Receipt> listReceipts(Database& database, Timestamp since);

} // namespace belay::sqlite
