#pragma once

#include "models/protocol/answerer.h"
#include "models/records/actor.h"
#include "models/records/dashboard.h"

namespace belay {

/// Checks a spec against its sources and keeps it. A refusal starts with the path of the fault, as in
/// "widgets[2].x: ".
struct SaveDashboard
{
    static constexpr auto name = "save_dashboard";
    static constexpr auto permission = Permission::Publish;
    using Reply = Dashboard;

    DashboardId id; ///< The one to revise; empty for a new one.
    Json spec;
    std::optional<int> revision; ///< If given, it is refused unless this is still the latest.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("spec", self.spec);
        field("revision", self.revision);
    }
};

/// Erases every revision. The audit stays.
struct DeleteDashboard
{
    static constexpr auto name = "delete_dashboard";
    static constexpr auto permission = Permission::Operate;
    using Reply = Dashboard;

    DashboardId id;

    static void fields(auto& self, auto field) { field("id", self.id); }
};

/// Without data.
struct GetDashboard
{
    static constexpr auto name = "get_dashboard";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Engine;
    using Reply = Dashboard;

    DashboardId id;
    std::optional<int> revision; ///< By default the latest.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("revision", self.revision);
    }
};

/// Runs one widget's query. It names a stored widget, so that a viewer can run no query of their own.
struct ReadWidget
{
    static constexpr auto name = "read_widget";
    static constexpr auto permission = Permission::Browse;
    static constexpr auto answerer = Answerer::Workers;
    using Reply = WidgetData;

    DashboardId id;
    std::optional<int> revision;
    int index = 0;
    Json filter = Json::object(); ///< A text for each filter that is not to have its default.
    QString optionsOf;            ///< Instead of a widget's rows, the options of this filter.

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("revision", self.revision);
        field("index", self.index);
        field("filter", self.filter);
        field("options_of", self.optionsOf);
    }
};

} // namespace belay
