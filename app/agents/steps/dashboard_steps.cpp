#include "app/agents/steps/dashboard_steps.h"

#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <QElapsedTimer>

namespace belay {

Input checkPublication(const Catalog& catalog, const RunTool& step)
{
    if (step.mustAsk) {
        return ToolAnswered{step.id, step.call.id,
                            Error{ErrorCode::Refused,
                                  "Not published: a rule asks about this tool, and a dashboard cannot wait for "
                                  "approval. Give the operator the spec instead."}};
    }
    QElapsedTimer clock;
    clock.start();
    const Result<SaveDashboard> request = readPublishArguments(step.call.arguments);
    Result<DashboardSpec> spec = request ? checkDashboard(catalog, request->spec) : request.error();
    if (!spec)
        return ToolAnswered{step.id, step.call.id, spec.error(), Milliseconds(clock.elapsed())};
    constexpr Milliseconds timeForGlances(10'000);
    std::vector<Json> glances;
    for (const WidgetSpec& widget : spec->widgets) {
        if (!clock.hasExpired(timeForGlances.count()))
            glances.push_back(glanceAt(catalog, widget, spec->filters));
    }
    return CallPublished{step.id,           step.call.id, request->id, *std::move(spec), Milliseconds(clock.elapsed()),
                         std::move(glances)};
}

Result<ToolOutput> describeDashboards(History& history, const Json& arguments)
{
    const Result<DashboardId> id = readGetDashboardArguments(arguments);
    if (!id)
        return id.error();
    if (!id->isEmpty()) {
        const Result<Dashboard> dashboard = history.page(GetDashboard{*id});
        if (!dashboard)
            return dashboard.error();
        const Json spec = Json::parse(specText(*dashboard).toStdString());
        return ToolOutput{toText({{"id", id->text}, {"revision", dashboard->revision}, {"spec", spec}}),
                          counted(std::ssize(dashboard->widgets), "widget")};
    }
    const Result<Page<Dashboard>> page = history.page(ListDashboards{});
    if (!page)
        return page.error();
    Json list = Json::array();
    for (const Dashboard& dashboard : page->items)
        list.push_back({{"id", dashboard.id.text}, {"title", dashboard.title}});
    return ToolOutput{toText({{"dashboards", list}, {"cut", page->next.has_value()}}),
                      counted(std::ssize(list), "dashboard")};
}

Result<WidgetWork> findWidget(History& history, const ReadWidget& query)
{
    const Result<Dashboard> dashboard = history.page(GetDashboard{query.id, query.revision});
    if (!dashboard)
        return dashboard.error();
    const Filters& filters = dashboard->filters;
    if (!query.optionsOf.isEmpty()) {
        const auto choice = std::ranges::find(filters, query.optionsOf, &FilterSpec::name);
        if (choice == filters.end())
            return unknownName("filter", query.optionsOf, namesOf(filters), ErrorCode::NotFound);
        return WidgetWork{stringIn(member(choice->options, "source")),
                          [filter = *choice](const Catalog& catalog) { return readOptions(catalog, filter); }};
    }
    if (query.index < 0 || query.index >= std::ssize(dashboard->widgets)) {
        return Error{ErrorCode::NotFound,
                     QString("There is no widget %1. This dashboard's go from 0 to %2.")
                         .arg(query.index)
                         .arg(dashboard->widgets.size() - 1)};
    }
    const WidgetSpec& widget = dashboard->widgets[static_cast<std::size_t>(query.index)];
    return WidgetWork{stringIn(member(widget.query, "source")),
                      [widget, filters, given = query.filter](const Catalog& catalog) {
                          return readWidget(catalog, widget, filters, given);
                      }};
}

} // namespace belay
