#include "app/config/config_file.h"
#include "app/programs/cli/dialogue/listing.h"
#include "app/programs/cli/text/dashboard_text.h"
#include "app/programs/cli/text/wording.h"
#include "models/presentation/analytics_widgets.h"
#include "models/presentation/csv.h"
#include "models/records/filtered_rows.h"

namespace belay {
namespace {

/// On failure it has ended the invocation.
std::optional<GetDashboard> namedDashboard(Invocation& invocation)
{
    std::optional<qint64> revision;
    if (!invocation.readNumber("revision", 1, std::numeric_limits<int>::max(), revision)
        || !invocation.openConnection())
        return std::nullopt;
    return GetDashboard{{invocation.arguments().operands.front()}, std::optional<int>(revision)};
}

Json givenFilters(const Invocation& invocation)
{
    Json given = Json::object();
    for (const QString& pair : invocation.arguments().values("filter"))
        given[pair.section('=', 0, 0).toStdString()] = pair.section('=', 1);
    return given;
}

Lines dashboardCells(const Dashboard& dashboard)
{
    return {dashboard.id.text, QString::number(dashboard.widgets.size()),
            Line(localTime(dashboard.updatedAt), Style::Muted), dashboard.updatedBy, dashboard.title};
}

void printDashboardList(Invocation& invocation)
{
    ListDashboards query;
    if (readPaging(invocation, query) && invocation.openConnection()) {
        printList(invocation, query,
                  Listing<Dashboard>{.titles = {"ID", "WIDGETS", "CHANGED", "BY", "TITLE"},
                                     .alignments = {Align::Left, Align::Right},
                                     .cells = dashboardCells,
                                     .whenEmpty = "There are no dashboards. Ask an agent to build one."});
    }
}

void showDashboard(Invocation& invocation)
{
    if (const std::optional<GetDashboard> query = namedDashboard(invocation)) {
        readLiveDashboard(invocation.connection(), *query, &invocation,
                          invocation.then<LiveDashboard>([&invocation](const LiveDashboard& live) {
                              printDashboard(invocation.console(), live);
                              invocation.finish(dashboardAsJson(live));
                          }),
                          givenFilters(invocation));
    }
}

void publishSpecFile(Invocation& invocation)
{
    const QString path = invocation.arguments().operands.front();
    const Result<QByteArray> text = readConfigFile(path);
    if (!text)
        return invocation.fail(text.error());
    const Result<Json> spec = parseJson(*text);
    if (!spec)
        return invocation.fail({spec.error().code, path + ": " + spec.error().message});
    if (!invocation.openConnection())
        return;
    invocation.send(SaveDashboard{{invocation.arguments().value("id")}, *spec}, [&invocation](const Dashboard& saved) {
        invocation.console().print(QString("Saved revision %1. To see it: ").arg(saved.revision)
                                   + Line(invocation.commandLine("dashboards show " + saved.id.text), Style::Accent));
        invocation.finish(encode(saved));
    });
}

void exportDashboard(Invocation& invocation)
{
    std::optional<qint64> index;
    if (!invocation.readNumber("widget", 0, maxWidgets - 1, index))
        return;
    const std::optional<GetDashboard> query = namedDashboard(invocation);
    if (!query)
        return;
    if (!index) {
        return invocation.query(*query, [&invocation](const Dashboard& dashboard) {
            invocation.console().printData(specText(dashboard).toUtf8());
            invocation.end(ExitStatus::Done);
        });
    }
    invocation.query(ReadWidget{query->id, query->revision, static_cast<int>(*index), givenFilters(invocation)},
                     [&invocation](const WidgetData& data) {
                         keepOutputPrivate();
                         if (invocation.wantsJson())
                             return invocation.finish(encode(data));
                         // A CSV file has no place to say that it is incomplete.
                         if (data.cut) {
                             return invocation.fail({ErrorCode::LimitExceeded,
                                                     "The query has more rows than its widget holds, so nothing was "
                                                     "exported. Narrow the query, or get the first ones with --json."});
                         }
                         invocation.console().printData(csvOf(data));
                         if (!data.filtered.isEmpty())
                             invocation.console().note(noteOnFiltered(data.filtered), Style::Attention);
                         invocation.end(ExitStatus::Done);
                     });
}

void eraseDashboard(Invocation& invocation)
{
    if (const std::optional<GetDashboard> named = namedDashboard(invocation)) {
        invocation.send(DeleteDashboard{named->id}, [&invocation](const Dashboard& deleted) {
            invocation.console().print(QString("Deleted \"%1\".").arg(deleted.title));
            invocation.finish(encode(deleted));
        });
    }
}

void showAnalytics(Invocation& invocation)
{
    if (!invocation.openConnection())
        return;
    const GetAnalytics query{{invocation.arguments().value("session")}};
    invocation.query(query, [&invocation, query](const Analytics& analytics) {
        printDashboard(invocation.console(), AnalyticsWidgets::of(analytics, !query.session.isEmpty()));
        invocation.finish(encode(analytics));
    });
}

} // namespace

Verbs dashboardsVerbs()
{
    const Option revision{"revision", "N", "An earlier revision, counted from 1"};
    const Option filter{"filter", "NAME=VALUE", "Set a filter for this reading; an empty value means any", true};
    return {
        {.name = "dashboards list", .summary = "List dashboards", .options = withPaging({}), .run = printDashboardList},
        {.name = "dashboards show",
         .operands = {"ID"},
         .summary = "Show a dashboard's current data",
         .options = {revision, filter},
         .run = showDashboard},
        {.name = "dashboards publish",
         .operands = {"FILE"},
         .summary = "Check a spec and keep it as a dashboard",
         .options = {{"id", "ID", "Revise this dashboard instead of adding one"}},
         .run = publishSpecFile},
        {.name = "dashboards export",
         .operands = {"ID"},
         .summary = "Print a dashboard's spec, or one widget's rows as CSV",
         .options = {{"widget", "N", "The rows of this widget, counted from 0"}, revision, filter},
         .run = exportDashboard},
        {.name = "dashboards delete", .operands = {"ID"}, .summary = "Delete a dashboard", .run = eraseDashboard},
        {.name = "analytics",
         .summary = "Show turns, tool calls, cost and time to approval",
         .options = {{"session", "ID", "Only this session's"}},
         .run = showAnalytics},
    };
}

} // namespace belay
