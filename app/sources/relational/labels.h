#pragma once

#include "app/config/source_config.h"
#include "app/sources/relational/layout.h"

namespace belay::relational {

/// The columns that name a row of the table: those under the source's "labels", or else a guess. None is hidden.
QStringList labelColumnsOf(const Relation& table, const SourceConfig& config);

/// The row's name from those columns, less the ones that are `hidden` in it.
QString labelFrom(const Json& row, const QStringList& columns, const QStringList& hidden = {});

/// For `belay check`: the entries under "labels" that name nothing that could be shown.
QStringList uselessLabels(const Layout& layout, const SourceConfig& config);

} // namespace belay::relational
