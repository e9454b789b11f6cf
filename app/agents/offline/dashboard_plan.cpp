#include "app/agents/offline/dashboard_plan.h"

#include "app/agents/offline/markdown.h"
#include "models/base/sql_text.h"
#include "models/base/text.h"
#include "models/records/dashboard.h"

#include <QRegularExpression>

namespace belay::offline {
namespace {

/// What a type's fields are good for.
struct Profile
{
    DataType type;
    qint64 rows = 0;
    std::vector<Measure> measures;
    QStringList categories; ///< Fields with a few values.
    QStringList labels;     ///< Text that tells one row from another.
    QString date;
    qint64 days = 0; ///< From the first date to the last.
};

QString asTitle(QString text)
{
    text.replace('_', ' ');
    return shortened(capitalised(text), maxTitleLength);
}

bool looksLike(const QString& field, const char* pattern)
{
    return field.contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

QString columnOf(const Measure& measure)
{
    if (measure.field.isEmpty())
        return "count";
    return (measure.function == "avg" ? "average " : "total ") + measure.field;
}

QString subjectOf(const DataType& type, const Measure& measure)
{
    return measure.field.isEmpty() ? type.name : columnOf(measure) + " in " + type.name;
}

Json queryOn(const DataType& type, Json query)
{
    if (!query.contains("sql"))
        query["type"] = type.name;
    if (!type.source.isEmpty())
        query["source"] = type.source;
    return query;
}

Json aggregatesOf(const Measure& measure)
{
    Json aggregate = {{"fn", measure.function}, {"as", columnOf(measure)}};
    if (!measure.field.isEmpty())
        aggregate["field"] = measure.field;
    return Json::array({aggregate});
}

/// The field by which `from` refers to `to`, if a single one does.
QString referringField(const DataType& from, const DataType& to)
{
    for (const Json& fields : member(to.referrers, from.name.toUtf8().constData())) {
        if (!stringIn(fields).contains(", "))
            return stringIn(fields);
    }
    return {};
}

bool mayBeDate(const DataType& type, const QString& field)
{
    const FieldKind kind = kindOf(type, field);
    return kind == FieldKind::Time || (kind != FieldKind::Number && looksLike(field, "date|time|day|_at$|_on$"));
}

/// One query that tells, for each field, how many values it has, and where that is in doubt, of what kind.
Json surveyOf(const DataType& type)
{
    constexpr qsizetype mostFields = 24;
    Json aggregates = Json::array({{{"fn", "count"}, {"as", "rows"}}});
    for (const QString& field : type.fields.mid(0, mostFields)) {
        const bool isUntyped = type.fieldTypes.value(type.fields.indexOf(field)).isEmpty();
        if (kindOf(type, field) != FieldKind::Unknown || isUntyped)
            aggregates.push_back({{"fn", "count_distinct"}, {"field", field}});
        if (mayBeDate(type, field))
            aggregates.push_back({{"fn", "min"}, {"field", field}});
        if (mayBeDate(type, field) || isUntyped)
            aggregates.push_back({{"fn", "max"}, {"field", field}});
    }
    return {{"aggregates", aggregates}};
}

void classify(Profile& profile, const QString& field, const Json& survey)
{
    const auto found = [&](const QString& function) { return member(survey, qUtf8Printable(function + '_' + field)); };
    const DataType& type = profile.type;
    const qint64 distinct = found("count_distinct").is_number() ? found("count_distinct").get<qint64>() : 0;
    const QDate first = dateIn(stringIn(found("min")).left(10));
    const QDate last = dateIn(stringIn(found("max")).left(10));
    const bool refers = type.references.contains(field);
    const bool isNumber = kindOf(type, field) == FieldKind::Number || found("max").is_number();
    const bool isName =
        refers || type.key.contains(field) || looksLike(field, "(^|[_ ])id$|(?-i:I[Dd])$|year|zip|code");
    if (first.isValid() && last.isValid()) {
        if (profile.date.isEmpty() && first != last) {
            profile.date = field;
            profile.days = first.daysTo(last);
        }
    } else if (isNumber && !isName) {
        const bool addsUp = !looksLike(field, "price|rat(e|io|ing)|percent|discount|level|days|score|^age$|temp");
        profile.measures.push_back({addsUp ? "sum" : "avg", field});
    } else if (distinct > 1 && distinct <= maxSeries && distinct < profile.rows) {
        profile.categories << field;
    } else if (!isNumber && distinct == profile.rows) {
        profile.labels.insert(looksLike(field, "name|title") ? 0 : profile.labels.size(), field);
    }
}

Result<Profile> profileOf(Turn& turn, const DataType& named)
{
    const Result<DataType> type = withReferrers(turn, named);
    if (!type)
        return type.error();
    const Result<Json> found = callOn(turn, *type, "query_objects", surveyOf(*type));
    if (!found)
        return found.error();

    Profile profile{*type};
    Json survey = Json::object();
    const Json& columns = member(*found, "columns");
    for (const Json& row : member(*found, "rows")) {
        for (std::size_t column = 0; column < std::min(columns.size(), row.size()); ++column)
            survey[stringIn(columns[column]).toStdString()] = row[column];
    }
    profile.rows = survey.value("rows", qint64{0});
    for (const QString& field : type->fields)
        classify(profile, field, survey);
    return profile;
}

Measure mainMeasure(const Profile& profile)
{
    const auto total = std::ranges::find(profile.measures, "sum", &Measure::function);
    return total == profile.measures.end() ? Measure{} : *total;
}

/// SQL, since `query_objects` cannot group by a part of a date.
Json timelineWidget(const Profile& profile)
{
    const Measure measure = mainMeasure(profile);
    const QString period = profile.days > 120 ? "month" : "day";
    const QString sql =
        QString(
            "SELECT substr(CAST(%1 AS TEXT), 1, %2) AS %3, %4 AS %5 FROM %6 WHERE %1 IS NOT NULL GROUP BY 1 ORDER BY 1")
            .arg(sqlName(profile.date), period == "day" ? "10" : "7", sqlName(period),
                 measure.field.isEmpty() ? "count(*)" : "sum(" + sqlName(measure.field) + ')',
                 sqlName(columnOf(measure)), sqlName(profile.type.name));
    return {{"type", "chart"},
            {"kind", "line"},
            {"title", asTitle(subjectOf(profile.type, measure) + " per " + period)},
            {"query", queryOn(profile.type, {{"sql", sql}})},
            {"x", period},
            {"y", Json::array({columnOf(measure)})}};
}

Json largestOnly(Json chart, qint64 groups)
{
    constexpr int mostBars = 12;
    if (groups <= mostBars || chart.contains("series"))
        return chart;
    chart["title"] = asTitle(stringIn(chart["title"]) + QString(", top %1").arg(mostBars));
    chart["query"]["order_by"] = Json::array({{{"field", chart["y"][0]}, {"direction", "desc"}}});
    chart["query"]["limit"] = mostBars;
    return chart;
}

/// Stats come first on a dashboard, so they are kept apart.
struct Plan
{
    Json stats = Json::array();
    Json charts = Json::array();
};

void planOwn(Plan& plan, const Profile& own)
{
    constexpr std::size_t mostMeasures = 2;
    plan.stats.push_back(statWidget(own.type, {}));
    for (std::size_t index = 0; index < std::min(own.measures.size(), mostMeasures); ++index)
        plan.stats.push_back(statWidget(own.type, own.measures[index]));
    const Measure measure =
        own.measures.empty() || !mainMeasure(own).field.isEmpty() ? mainMeasure(own) : own.measures.front();
    if (!measure.field.isEmpty() && !own.labels.isEmpty())
        plan.charts.push_back(largestOnly(chartWidget(own.type, "bar", measure, own.labels.front()), own.rows));
    else if (!measure.field.isEmpty() && !own.categories.isEmpty())
        plan.charts.push_back(chartWidget(own.type, "bar", measure, own.categories.front(), own.categories.value(1)));
    if (!own.categories.isEmpty())
        plan.charts.push_back(chartWidget(own.type, "pie", {}, own.categories.last()));
    if (!own.date.isEmpty())
        plan.charts.push_back(timelineWidget(own));
}

void planReferring(Plan& plan, const Profile& own, const Profile& other)
{
    const QString by = referringField(other.type, own.type);
    // Where a row is one of several for its owner, as a depot's water is, the rest of its key says which.
    QString series;
    for (const QString& field : other.type.key) {
        if (field != by && other.categories.contains(field) && own.rows <= maxSeries)
            series = field;
    }
    const Measure measure = mainMeasure(other);
    plan.stats.push_back(statWidget(other.type, other.date.isEmpty() ? measure : Measure{}));
    plan.charts.push_back(largestOnly(chartWidget(other.type, "bar", measure, by, series), own.rows));
    if (!other.date.isEmpty() && own.date.isEmpty())
        plan.charts.push_back(timelineWidget(other));
}

} // namespace

Json statWidget(const DataType& type, const Measure& measure)
{
    return {{"type", "stat"},
            {"title", asTitle(subjectOf(type, measure))},
            {"query", queryOn(type, {{"aggregates", aggregatesOf(measure)}})}};
}

Json tableWidget(const DataType& type)
{
    return {{"type", "table"}, {"title", asTitle("all " + type.name)}, {"query", queryOn(type, Json::object())}};
}

Json chartWidget(const DataType& type, const QString& kind, const Measure& measure, const QString& by,
                 const QString& series)
{
    const QStringList groups = series.isEmpty() ? QStringList{by} : QStringList{by, series};
    Json chart = {{"type", "chart"},
                  {"kind", kind},
                  {"title", asTitle(subjectOf(type, measure) + " by " + listed(groups))},
                  {"query", queryOn(type, {{"group_by", groups}, {"aggregates", aggregatesOf(measure)}})},
                  {"x", by},
                  {"y", Json::array({columnOf(measure)})}};
    if (!series.isEmpty())
        chart["series"] = series;
    return chart;
}

Result<Json> planDashboard(Turn& turn, const DataTypes& types, const DataType& type)
{
    constexpr std::size_t mostReferring = 2;
    const Result<Profile> own = profileOf(turn, type);
    if (!own)
        return own.error();
    std::vector<Result<Profile>> referring;
    for (const DataType& other : types.all) {
        if (other.source == type.source && other.name != type.name && referring.size() < mostReferring
            && !referringField(other, own->type).isEmpty())
            referring.push_back(profileOf(turn, other));
    }
    Plan plan;
    planOwn(plan, *own);
    for (const Result<Profile>& other : referring) {
        if (!other)
            return other.error();
        planReferring(plan, *own, *other);
    }
    Json widgets = plan.stats;
    widgets.insert(widgets.end(), plan.charts.begin(), plan.charts.end());
    widgets.push_back(tableWidget(type));
    return Json{{"title", asTitle(type.name)}, {"widgets", widgets}};
}

} // namespace belay::offline
