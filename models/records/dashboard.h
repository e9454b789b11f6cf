#pragma once

#include "models/base/ids.h"
#include "models/base/json.h"
#include "models/base/result.h"
#include "models/base/timestamp.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace belay {

constexpr int maxWidgets = 24;
constexpr int maxSeries = 12;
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
    }
};

/// One that has passed its checks.
struct DashboardSpec
{
    QString title;
    std::vector<WidgetSpec> widgets;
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

    static void fields(auto& self, auto field)
    {
        field("id", self.id);
        field("number", self.number);
        field("revision", self.revision);
        field("title", self.title);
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

    friend bool operator==(const WidgetData&, const WidgetData&) = default;

    static void fields(auto& self, auto field)
    {
        field("columns", self.columns);
        field("rows", self.rows);
        field("cut", self.cut);
        field("filtered", self.filtered);
    }
};

/// The spec as a person edits it and a model is shown it: in reading order, and without the keys that are not set.
QString specText(const Dashboard& dashboard);

/// A dashboard, with what each of its widgets' queries gave.
struct LiveDashboard
{
    Dashboard dashboard;
    std::vector<Result<WidgetData>> data;
};

} // namespace belay
