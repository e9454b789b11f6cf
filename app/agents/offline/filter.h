#pragma once

#include "app/agents/offline/data_types.h"

namespace belay::offline {

struct Filter
{
    Json where = Json::array(); ///< For `query_objects`.
    QStringList wording;        ///< Each condition as it was understood, so that the answer can repeat it.
};

constexpr auto filterStart = "where|with|whose|that have|that has|which have|having|have|has";
constexpr auto orderStart = "sorted by|sort by|ordered by|order by|grouped by|group by|by|per";

/// Reads conditions such as "price below 10 and country is France", and leaves whatever follows them unread.
Result<Filter> readFilter(Turn& turn, const DataType& type, Words& words);

} // namespace belay::offline
