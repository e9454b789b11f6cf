#include "app/tools/catalog/dashboards.h"
#include "models/base/codec.h"
#include "tests/fuzz/targets/shop.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

namespace belay::test {
namespace {

bool fuzzSpec(const QByteArray& bytes)
{
    static const Catalog catalog = shopCatalog();
    const Result<Json> given = parseJson(bytes);
    const Result<DashboardSpec> spec = given ? checkDashboard(catalog, *given) : given.error();
    if (!spec)
        return false;
    const QString saved = specText({.title = spec->title, .widgets = spec->widgets, .filters = spec->filters});
    const DashboardSpec reread = must(checkDashboard(catalog, must(parseJson(saved.toUtf8(), 128))));
    require(reread.widgets == spec->widgets && reread.filters == spec->filters, "A spec changes when it is saved.");
    for (const WidgetSpec& widget : spec->widgets) {
        const Result<WidgetData> data = readWidget(catalog, widget, spec->filters);
        require(!data || bytes.contains(hiddenCost) || !toBytes(encode(data->rows)).contains(hiddenCost),
                "A widget shows a hidden value.");
    }
    return true;
}

/// What a viewer types into a filter. It counts as accepted if it is a range of days.
bool fuzzFilter(const QByteArray& bytes)
{
    const QDate today(2028, 3, 1);
    const QString text = QString::fromUtf8(bytes).trimmed();
    for (const FilterType type : {FilterType::Date, FilterType::Number, FilterType::Text}) {
        const FilterSpec filter{"f", type};
        if (const Result<Json> chosen = chosenFilters({filter}, {{"f", text}})) {
            require(!boundFilters({filter}, *chosen, today)->at("f").is_structured(),
                    "A filter binds no single value.");
            require(text.isEmpty() || type == FilterType::Date || !filterInWords(filter, text, today).isEmpty(),
                    "A filter that is set is not shown.");
        }
    }
    const std::optional<DayRange> days = dayRangeIn(text, today);
    if (!days)
        return false;
    require(!days->last.isValid() || days->first <= days->last, "A range ends before it starts.");
    const Filters range{{"f", FilterType::DateRange}};
    if (const std::optional<Json> before = boundFilters(range, {{"f", text}}, today, Period::Before)) {
        require(stringIn(before->at("f_after")) == days->first.toString(Qt::ISODate),
                "The period before does not end where the chosen one starts.");
    }
    return true;
}

} // namespace

FuzzTargets dashboardTargets()
{
    return {{"spec", fuzzSpec}, {"filter", fuzzFilter}};
}

} // namespace belay::test
