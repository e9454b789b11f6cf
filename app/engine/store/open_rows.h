#pragma once

/// Which rows each open action would change, so that those that share some can be found without reading them all.

#include "app/engine/store/commit.h"

namespace belay::store {

/// Adds none unless the rows are a preview's.
void addOpenRows(std::vector<OpenRow>& opened, const ActionRows& rows, const QString& source);

/// By an open row's digest, the actions that share it, by their numbers.
using Sharers = std::map<QString, std::map<qint64, ActionId>>;

Page<Overlap> overlapsAmong(const Sharers& sharersOfRow, const ListOverlaps& query);

} // namespace belay::store
