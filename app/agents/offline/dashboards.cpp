#include "app/agents/offline/dashboards.h"

#include "app/agents/offline/dashboard_plan.h"
#include "app/agents/offline/markdown.h"
#include "models/base/enum_names.h"
#include "models/records/dashboard.h"

#include <QRegularExpression>

namespace belay::offline {
namespace {

constexpr auto publishTool = "publish_dashboard";

/// Changes a spec, and says what it has done.
using Revision = std::function<Answer(Json& spec)>;

QRegularExpressionMatch matchWhole(const QString& text, const QString& pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern), QRegularExpression::CaseInsensitiveOption)
        .match(text);
}

QString unquoted(const QString& text)
{
    Words words(text);
    const Word first = words.take();
    return first.quoted && words.atEnd() ? first.text : text;
}

Result<qsizetype> onlyMatch(const QString& text, const QStringList& titles, const QString& kind)
{
    const std::vector<qsizetype> matches = matchesOf(unquoted(text), titles);
    if (matches.size() == 1)
        return matches.front();
    if (!matches.empty())
        return cannot(
            QString("Several %1s are called “%2”. Change the one that you mean in its editor.").arg(kind, text));
    return cannot(QString("Which %1 do you mean? Name it: %2.").arg(kind, listed(titles, "or")));
}

/// Without a title: the one that this conversation last published, or else the only one.
Result<QString> dashboardCalled(Turn& turn, const QString& title)
{
    const Result<Json> own = parseJson(turn.latestResultOf(publishTool).toUtf8());
    if (own && (title.isEmpty() || !matchesOf(unquoted(title), {stringIn(member(*own, "title"))}).empty()))
        return stringIn(member(*own, "id"));
    const Result<Json> found = turn.call("get_dashboard");
    if (!found)
        return found.error();
    const Json& all = member(*found, "dashboards");
    if (all.empty())
        return cannot("There is no dashboard yet. Ask me to build one first.");
    const Result<qsizetype> index = title.isEmpty() && all.size() == 1
        ? Result<qsizetype>(0)
        : onlyMatch(title, stringsIn(all, "title"), "dashboard");
    return index ? Result(stringsIn(all, "id").at(*index)) : index.error();
}

Answer revise(Turn& turn, const QString& title, const Revision& revision)
{
    const Result<QString> id = dashboardCalled(turn, title);
    const Result<Json> found = id ? turn.call("get_dashboard", {{"id", *id}}) : id.error();
    if (!found)
        return found.error();
    Json spec = member(*found, "spec");
    Answer done = revision(spec);
    if (!done)
        return done;
    const Result<Json> published = turn.call(publishTool, {{"id", *id}, {"spec", spec}});
    return published ? done : published.error();
}

QString titleIn(const Json& part)
{
    return "**" + escaped(stringIn(member(part, "title"))) + "**";
}

Answer buildDashboard(Turn& turn, const DataTypes& types, Words words)
{
    const Result<DataType> type = readType(turn, types, words);
    if (type && !words.atEnd())
        return notUnderstood(words.rest());
    const Result<Json> spec = type ? planDashboard(turn, types, *type) : type.error();
    const Result<Json> published = spec ? turn.call(publishTool, {{"spec", *spec}}) : spec.error();
    if (!published)
        return published.error();
    QString text = QString("I published the dashboard %1. Each widget holds a query, so it follows the data:\n\n")
                       .arg(titleIn(*spec));
    for (const Json& widget : member(*spec, "widgets")) {
        const QString kind = stringIn(member(widget, "kind")) + ' ' + stringIn(member(widget, "type"));
        text += QString("- %1 (%2)\n").arg(escaped(stringIn(member(widget, "title"))), kind.trimmed());
    }
    return text;
}

/// Reads "total quantity of stock by depot", or a part of that.
Result<Json> readFigure(Turn& turn, const DataTypes& types, const QString& text, const QString& chartKind)
{
    const auto parts = matchWhole(text,
                                  "(?:(?:count of|number of|(total|sum of|average|mean)(?: of)? (.+?) (?:of|in)) )?"
                                  "(?:the )?(.+?)(?: (?:by|per) (.+))?");
    Words name(parts.captured(3));
    const Result<DataType> type = readType(turn, types, name);
    if (!type || !name.atEnd())
        return type ? notUnderstood(name.rest()) : type.error();
    const auto fieldIn = [&type](const QString& given) {
        Words words(given);
        const std::optional<QString> field = acceptField(*type, words);
        return field && words.atEnd()
            ? Result(*field)
            : cannot(QString("%1 has no field “%2”. It has %3.").arg(type->name, given, listed(type->fields)));
    };
    Measure measure;
    if (parts.hasCaptured(2)) {
        const Result<QString> field = fieldIn(parts.captured(2));
        if (const Result<> holds = field ? checkHoldsNumbers(turn, *type, *field) : field.error(); !holds)
            return holds.error();
        measure = {Words(parts.captured(1)).startsWith("total|sum") ? "sum" : "avg", *field};
    }
    if (chartKind.isEmpty())
        return parts.hasCaptured(4) ? notUnderstood("by " + parts.captured(4)) : Result(statWidget(*type, measure));
    if (!parts.hasCaptured(4))
        return cannot("A chart by which field? Ask again, with “by” and its name.");
    const Result<QString> by = fieldIn(parts.captured(4));
    return by ? Result(chartWidget(*type, chartKind, measure, *by)) : by.error();
}

Result<Json> readNewWidget(Turn& turn, const DataTypes& types, const QRegularExpressionMatch& request)
{
    const QString form = request.captured("form").toLower();
    if (form != "table") {
        const QString kind = request.captured("kind").toLower();
        return readFigure(turn, types, request.captured("what"), form == "chart" && kind.isEmpty() ? "bar" : kind);
    }
    Words words(request.captured("what"));
    const Result<DataType> type = readType(turn, types, words);
    if (!type || !words.atEnd())
        return type ? notUnderstood(words.rest()) : type.error();
    return tableWidget(*type);
}

Answer removeWidget(Json& spec, const QString& title)
{
    Json& widgets = spec["widgets"];
    const Result<qsizetype> index = onlyMatch(title, stringsIn(widgets, "title"), "widget");
    if (!index)
        return index.error();
    QString done = QString("I removed %1 from %2.").arg(titleIn(widgets[*index]), titleIn(spec));
    widgets.erase(widgets.begin() + *index);
    return done;
}

Answer redrawChart(Json& spec, const QString& title, const QString& kind)
{
    const Result<qsizetype> index = onlyMatch(title, stringsIn(spec["widgets"], "title"), "widget");
    if (!index)
        return index.error();
    Json& widget = spec["widgets"][*index];
    widget["kind"] = kind;
    return QString("%1 is now a %2 chart.").arg(titleIn(widget), kind);
}

} // namespace

std::optional<Answer> answerDashboard(Turn& turn, const DataTypes& types, Words words)
{
    const QString text = words.rest().simplified();
    if (words.accept("build|make|create|publish|give|show|i want|i need")) {
        words.accept("me|us");
        if (words.accept("a dashboard|a new dashboard|dashboard") && words.accept("for|of|about|on")) {
            words.accept("all the|the|our|my");
            return buildDashboard(turn, types, words);
        }
    }
    const QString board = "(?:the |this |my |that )?(?:(?<board>.+?) )??dashboard";
    const QString kinds = "(?<kind>" + allNames<ChartKind>().join('|') + ')';
    if (const auto request = matchWhole(text,
                                        "add an? (?:" + kinds
                                            + " (?=chart))?(?<form>chart|table|stat) (?:of|for|with) "
                                              "(?:the )?(?<what>.+?)(?: to "
                                            + board + ")?");
        request.hasMatch()) {
        const Result<Json> widget = readNewWidget(turn, types, request);
        if (!widget)
            return widget.error();
        return revise(turn, request.captured("board"), [&widget](Json& spec) {
            spec["widgets"].push_back(*widget);
            return QString("I added %1 to %2.").arg(titleIn(*widget), titleIn(spec));
        });
    }
    if (const auto request = matchWhole(text, "(?:remove|drop) (?:the )?(?<what>.+) from " + board); request.hasMatch())
        return revise(turn, request.captured("board"),
                      [&request](Json& spec) { return removeWidget(spec, request.captured("what")); });
    if (const auto request = matchWhole(text,
                                        "(?:make|show|turn) (?:the )?(?<what>.+?) (?:as |into )?a " + kinds
                                            + " chart(?: (?:on|in) " + board + ")?");
        request.hasMatch()) {
        return revise(turn, request.captured("board"), [&request](Json& spec) {
            return redrawChart(spec, request.captured("what"), request.captured("kind").toLower());
        });
    }
    if (const auto request = matchWhole(text, "rename " + board + " (?:to|as) (?<what>.+)"); request.hasMatch()) {
        return revise(turn, request.captured("board"), [&request](Json& spec) {
            spec["title"] = unquoted(request.captured("what"));
            return QString("The dashboard is now called %1.").arg(titleIn(spec));
        });
    }
    return std::nullopt;
}

QStringList dashboardPatterns(const Turn& turn)
{
    if (!turn.offers(publishTool))
        return {};
    return {"build a dashboard for TYPE", "add a pie chart of total FIELD of TYPE by FIELD to the dashboard",
            "remove WIDGET from the dashboard"};
}

} // namespace belay::offline
