#include "models/records/dashboard.h"

#include "models/base/codec.h"

namespace belay {
namespace {

QString bracketed(const QStringList& lines, int depth, const char* brackets)
{
    const QString indent = '\n' + QString("  ").repeated(depth);
    return brackets[0] + indent + "  " + lines.join(',' + indent + "  ") + indent + brackets[1];
}

QString memberLine(const QString& key, const QString& value)
{
    return toText(key) + ": " + value;
}

QString queryLines(const Json& query)
{
    QStringList lines;
    for (const auto& [key, value] : query.items())
        lines.insert(key == "type" ? 0 : lines.size(), memberLine(exactText(key), toText(value)));
    return lines.size() == 1 ? '{' + lines.front() + '}' : bracketed(lines, 3, "{}");
}

QString objectLines(const Json& members, std::initializer_list<const char*> keys)
{
    QStringList lines;
    for (const char* key : keys) {
        if (const Json& value = member(members, key); !value.empty() && value != Json("") && value != false)
            lines << memberLine(key, qstrcmp(key, "query") == 0 ? queryLines(value) : toText(value));
    }
    return bracketed(lines, 2, "{}");
}

} // namespace

QString specText(const Dashboard& dashboard)
{
    QStringList widgets;
    for (const WidgetSpec& widget : dashboard.widgets)
        widgets << objectLines(encode(widget),
                               {"type", "kind", "title", "query", "x", "y", "series", "stacked", "filter", "unit",
                                "format", "formats", "compare", "opens", "actions", "width"});
    QStringList filters;
    for (const FilterSpec& filter : dashboard.filters)
        filters << objectLines(encode(filter), {"name", "type", "default", "options"});
    QStringList lines{memberLine("title", toText(dashboard.title))};
    if (!filters.isEmpty())
        lines << memberLine("filters", bracketed(filters, 1, "[]"));
    lines << memberLine("widgets", bracketed(widgets, 1, "[]"));
    return bracketed(lines, 0, "{}") + '\n';
}

} // namespace belay
