#pragma once

#include "app/agents/offline/data_types.h"

namespace belay::offline {

/// Looks at a type and at those that refer to it, and gives the spec of a dashboard that suits what they hold.
Result<Json> planDashboard(Turn& turn, const DataTypes& types, const DataType& type);

/// A figure about one type.
struct Measure
{
    QString function = "count"; ///< `count`, `sum` or `avg`.
    QString field;              ///< Empty for a count.
};

Json statWidget(const DataType& type, const Measure& measure);
Json tableWidget(const DataType& type);
Json chartWidget(const DataType& type, const QString& kind, const Measure& measure, const QString& by,
                 const QString& series = {});

} // namespace belay::offline
