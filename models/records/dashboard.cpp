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

QString widgetLines(const WidgetSpec& widget)
{
    const Json members = encode(widget);
    QStringList lines;
    for (const char* key : {"type", "kind", "title", "query", "x", "y", "series", "unit"}) {
        if (const Json& value = member(members, key); value.is_string() ? !stringIn(value).isEmpty() : !value.empty())
            lines << memberLine(key, value.is_object() ? queryLines(value) : toText(value));
    }
    return bracketed(lines, 2, "{}");
}

} // namespace

QString specText(const Dashboard& dashboard)
{
    QStringList widgets;
    for (const WidgetSpec& widget : dashboard.widgets)
        widgets << widgetLines(widget);
    const QStringList lines{memberLine("title", toText(dashboard.title)),
                            memberLine("widgets", bracketed(widgets, 1, "[]"))};
    return bracketed(lines, 0, "{}") + '\n';
}

} // namespace belay
