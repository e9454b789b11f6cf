#pragma once

#include "app/sources/source.h"
#include "app/sources/sqlite/schema.h"

namespace belay::sqlite {

/// The schema with what `config` hides hidden, along with every column that would give that away.
std::shared_ptr<const Schema> governedSchema(Database& database, const SourceConfig& config);

/// The query, with a stand-in that has only the visible columns for each table that hides some. Empty if it has no
/// star, or would mean something else that way.
QString withoutHiddenColumnsInStars(const QString& sql, const Schema& schema);

} // namespace belay::sqlite
