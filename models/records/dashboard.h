#pragma once

#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/result.h"
#include "models/base/timestamp.h"
#include "models/records/dashboard_filter.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace belay {

constexpr int maxWidgets = 24;
constexpr int maxSeries = 12;
constexpr int widthOfLine = 4;
constexpr int maxTitleLength = 200;
constexpr int maxRowsForWidget = 10'000;

enum class WidgetType { Stat, Table, Chart };

constexpr auto enumNames(WidgetType /*tag*/)
{
    return std::array{"stat", "table", "chart"};
}

enum class ChartKind { Bar, Line, Pie };

constexpr auto enumNames(ChartKind /*tag*/)
{
    return std::array{"bar", "line", "pie"};
}

/// A button on each row of a table.
struct RowAction
{
    QString action;
    Json params = Json::object(); ///< For each parameter that the row gives, its column.

    friend bool operator==(const RowAction&, const RowAction&) = default;

    static void fields(auto& self, auto field)
    {
        field("action", self.action);
        field("params", self.params);
    }
};

/// A question to a source, and how to show the answer. It holds no data and no styling.
struct WidgetSpec
{
    WidgetType type = WidgetType::Table;
    QString title;
    Json query;   ///< The arguments of `query_objects` or of `run_sql`.
    QString unit; ///< Follows a stat's or a chart's values.

    // Of a chart, each as the query spells its column:
    std::optional<ChartKind> kind;
    QString x;
    QStringList y;
    QString series; ///< If set, each of this column's values is a series, and `y` has one column.
    bool stacked = false;
    QString filter; ///< The one that a click on a label sets.

    QString format;           ///< Of a stat's or a chart's values: see figure_format.h.
    std::optional<int> width; ///< Out of `widthOfLine`.
    bool compare = false;     ///< A stat also shows its change from the period before.

    // Of a table:
    Json formats = Json::object(); ///< By column.
    QString opens;                 ///< The type whose objects its rows are, unless its query says so.
    std::vector<RowAction> actions;

    friend bool operator==(const WidgetSpec&, const WidgetSpec&) = default;

    static void fields(auto& self, auto field)
    {
        field("type", self.type);
        field("title", self.title);
        field("query", self.query);
        field("unit", self.unit);
        field("kind", self.kind);
        field("x", self.x);
        field("y", self.y);
        field("series", self.series);
        field("stacked", self.stacked);
        field("filter", self.filter);
        field("format", self.format);
        field("width", self.width);
        field("compare", self.compare);
        field("formats", self.formats);
        field("opens", self.opens);
        field("actions", self.actions);
    }
};

/// One that has passed its checks.
struct DashboardSpec
{
    QString title;
    std::vector<WidgetSpec> widgets;
    Filters filters;
};

struct Dashboard
{
    DashboardId id;
    qint64 number = 0; ///< Rises with each new dashboard; lists are paged by it.
    int revision = 0;  ///< 1, 2, 3… The earlier ones are kept until it is deleted.
    QString title;
    std::vector<WidgetSpec> widgets;
    QString updatedBy;
    SessionId sessionId; ///< Where an agent made this revision, if one did.
    Timestamp createdAt;
    Timestamp updatedAt;
    bool deleted = false; ///< Only in the update and the reply that say so.
    Filters filters;

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("revision", self.revision);
        field("title", self.title);
        field("filters", self.filters);
        field("widgets", self.widgets);
        field("updated_by", self.updatedBy);
        field("session_id", self.sessionId);
        field("created_at", self.createdAt);
        field("updated_at", self.updatedAt);
        field("deleted", self.deleted);
    }
};

/// What a widget's query gives now.
struct WidgetData
{
    QStringList columns;
    std::vector<Json> rows; ///< Each a list of cells (see cell.h).
    bool cut = false;       ///< There are more rows than these.
    QStringList filtered;   ///< The tables of which row-level security may have left out rows.
    Json previous;          ///< The value of a stat that compares, in the period before.
    // If its rows are objects that can be browsed:
    QString objectSource;
    QString objectType;
    QStringList objectKey;

    friend bool operator==(const WidgetData&, const WidgetData&) = default;

    static void fields(auto& self, auto field)
    {
        field("columns", self.columns);
        field("rows", self.rows);
        field("cut", self.cut);
        field("filtered", self.filtered);
        field("previous", self.previous);
        field("object_source", self.objectSource);
        field("object_type", self.objectType);
        field("object_key", self.objectKey);
    }
};

/// The spec as a person edits it and a model is shown it: in reading order, and without the keys that are not set.
QString specText(const Dashboard& dashboard);

/// A dashboard, with what each of its widgets' queries gave.
struct LiveDashboard
{
    Dashboard dashboard;
    std::vector<Result<WidgetData>> data;
    Json chosen = Json::object(); ///< The text of each filter.
};

} // namespace belay
