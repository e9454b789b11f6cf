#pragma once

#include "app/tools/catalog/catalog.h"

namespace belay::test {

/// Each row of `stock` has it in the hidden column `cost`.
constexpr auto hiddenCost = "770011";

/// A workspace with the database `shop.db`, which no target may change.
QString shopFolder();
/// With that database as the source "shop".
Catalog shopCatalog(std::vector<ActionDefinition> actions = {});
void requireShopUnchanged();

} // namespace belay::test
