#pragma once

/// Tells a model when a result that looks like an answer may come from a wrong guess.

#include "app/tools/catalog/object_query.h"

namespace belay {

/// What the query compares its fields with, as Rows::compared has it for SQL.
std::vector<ComparedText> comparedIn(const ObjectQuery& query);

/// For a result that found nothing: the values that exist, where a field has none like the text that it was compared
/// with. For any result: that SQL took a bare day for one instant. Empty if there is nothing to say, or no time to.
QString noteOnComparisons(Source& source, const Rows& result, const std::vector<ComparedText>& compared);

} // namespace belay
