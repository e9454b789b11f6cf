#include "models/client/live_dashboard.h"

#include "models/base/cell.h"

#include <memory>

namespace belay {

void readLiveDashboard(Connection& connection, const GetDashboard& query, QObject* context,
                       const Callback<LiveDashboard>& done, const Json& filter)
{
    connection.query(query, context, [&connection, context, done, filter](const Result<Dashboard>& dashboard) {
        if (!dashboard)
            return done(dashboard.error());
        const Result<Json> chosen = chosenFilters(dashboard->filters, filter);
        if (!chosen)
            return done(chosen.error());
        const std::size_t count = dashboard->widgets.size();
        const auto live = std::make_shared<LiveDashboard>(LiveDashboard{*dashboard, {count, WidgetData{}}, *chosen});
        const auto awaited = std::make_shared<std::size_t>(count);
        for (std::size_t index = 0; index < count; ++index) {
            connection.query(ReadWidget{dashboard->id, dashboard->revision, static_cast<int>(index), filter}, context,
                             [live, awaited, index, done](Result<WidgetData> data) {
                                 live->data[index] = std::move(data);
                                 if (--*awaited == 0)
                                     done(std::move(*live));
                             });
        }
    });
}

Json dashboardAsJson(const LiveDashboard& live)
{
    Json json = encode(live.dashboard);
    for (Json& filter : json["filters"])
        filter["value"] = cellAt(live.chosen, stringIn(filter["name"]));
    auto widget = json["widgets"].begin();
    for (const Result<WidgetData>& data : live.data) {
        widget->update(data ? encode(*data) : encode(WidgetData{}));
        (*widget++)["error"] = data ? Json() : encode(data.error());
    }
    return json;
}

} // namespace belay
