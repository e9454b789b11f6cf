#pragma once

/// Running a dashboard's queries, under the same guard as a model's. Each call blocks on a source.

#include "app/tools/catalog/catalog.h"
#include "models/records/dashboard.h"

namespace belay {

/// `values` are those of `boundFilters`.
Result<Rows> runWidgetQuery(const Catalog& catalog, const Json& query, const Json& values, int maxRows);

/// `given` has a text for each filter that is not to have its default.
Result<WidgetData> readWidget(const Catalog& catalog, const WidgetSpec& widget, const Filters& filters = {},
                              const Json& given = Json::object());

/// A row for each, with its value first.
Result<WidgetData> readOptions(const Catalog& catalog, const FilterSpec& choice);

/// What the widget shows now, in a few hundred bytes for a model.
Json glanceAt(const Catalog& catalog, const WidgetSpec& widget, const Filters& filters);

} // namespace belay
