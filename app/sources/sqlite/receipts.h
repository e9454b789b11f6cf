#pragma once

#include "app/sources/source.h"
#include "app/sources/sqlite/database.h"

namespace belay::sqlite {

/// Inserts the action's receipt, and the table if need be. False if it has one already.
bool claimReceipt(Database& database, const ActionId& id);

void fillReceipt(Database& database, const ActionId& id, const QByteArray& changes);

std::optional<QString> findReceipt(Database& database, const ActionId& id);

std::vector<Receipt> listReceipts(Database& database, Timestamp since);

} // namespace belay::sqlite
