#include "app/programs/cli/commands/dashboard_check.h"

#include "app/tools/catalog/widget_reading.h"
#include "models/base/name_lookup.h"

namespace belay {
namespace {

QStringList faultsOfDashboard(const Dashboard& dashboard, const Catalog& catalog)
{
    QStringList faults;
    for (const FilterSpec& filter : dashboard.filters) {
        if (const Result<WidgetData> options = readOptions(catalog, filter); !options)
            faults << filter.name + ": " + options.error().message;
    }
    for (const WidgetSpec& widget : dashboard.widgets) {
        const Result<WidgetData> data = readWidget(catalog, widget, dashboard.filters);
        if (!data) {
            faults << widget.title + ": " + data.error().message;
            continue;
        }
        QStringList columns = widget.y + QStringList{widget.x, widget.series};
        for (const RowAction& button : widget.actions) {
            if (!namesOf(catalog.actions()).contains(button.action))
                faults << QString("%1: There is no action %2 any more.").arg(widget.title, inQuotes(button.action));
            for (const Json& column : button.params)
                columns << stringIn(column);
        }
        for (const QString& column : columns) {
            if (!column.isEmpty() && !data->columns.contains(column))
                faults << QString("%1: Its query no longer has the column %2.").arg(widget.title, inQuotes(column));
        }
    }
    return faults;
}

} // namespace

std::vector<std::pair<QString, QStringList>> faultsOfDashboards(History& history, const Catalog& catalog)
{
    std::vector<std::pair<QString, QStringList>> found;
    for (ListDashboards query;;) {
        const Result<Page<Dashboard>> page = history.page(query);
        if (!page)
            return {{"list", {page.error().message}}};
        for (const Dashboard& dashboard : page->items)
            found.emplace_back(QString("%1 (%2)").arg(dashboard.title, dashboard.id.text),
                               faultsOfDashboard(dashboard, catalog));
        if (!page->next)
            return found;
        query.after = page->next;
    }
}

} // namespace belay
