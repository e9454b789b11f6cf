#pragma once

#include "app/sources/postgres/connection.h"
#include "app/sources/source.h"

namespace belay::postgres {

/// Makes the table if it is missing, in a transaction of its own, which no other action then has to wait for.
void prepareReceipts(Connection& connection);

/// Inserts the action's receipt. False if it has one already.
bool claimReceipt(Connection& connection, const ActionId& id);

void fillReceipt(Connection& connection, const ActionId& id, const RowChanges& written);

/// First waits for any transaction that has claimed it, since that one may still commit.
std::optional<RowChanges> findReceipt(Connection& connection, const ActionId& id);

std::vector<Receipt> listReceipts(Connection& connection, Timestamp since);

/// What keeps the role from writing receipts, with the remedy. Empty if nothing does.
QString receiptsObstacle(Connection& connection);

} // namespace belay::postgres
