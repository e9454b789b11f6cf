#include "app/tools/catalog/widget_reading.h"

#include "app/tools/catalog/tool_definitions.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

#include <algorithm>

namespace belay {
namespace {

using namespace arguments;

/// A condition whose value is ":name" gets that filter's, and goes if the filter is not set.
Json withFilterValues(Json query, const Json& values)
{
    if (!member(query, "where").is_array())
        return query;
    Json conditions = Json::array();
    for (Json& condition : query["where"]) {
        const QString value = stringIn(member(condition, "value"));
        const auto bound = value.startsWith(':') ? values.find(value.mid(1).toStdString()) : values.end();
        if (bound != values.end())
            condition["value"] = *bound;
        if (bound == values.end() || !bound->is_null())
            conditions.push_back(std::move(condition));
    }
    query["where"] = std::move(conditions);
    return query;
}

/// A query that was stored without its source was written for the only one, which is the one that can answer it.
Json withItsSource(const Catalog& catalog, Json query)
{
    if (!stringIn(member(query, "source")).isEmpty() || catalog.sources().size() < 2)
        return query;
    QStringList able;
    for (const Catalog::Entry& entry : catalog.sources()) {
        query["source"] = entry.config.name;
        const Result<Rows> tried = runWidgetQuery(catalog, query, Json::object(), 0);
        if (tried || tried.error().code == ErrorCode::Unavailable || tried.error().code == ErrorCode::Timeout)
            able << entry.config.name;
    }
    if (able.size() != 1)
        refuse(QString(R"(This query names no source, and %1 could answer it. Set its "source".)")
                   .arg(able.isEmpty() ? "none" : able.join(" or ")));
    query["source"] = able.front();
    return query;
}

/// Only an option is let through, and as the cell that it is, since "7" need not equal 7.
void bindChoices(const Catalog& catalog, const Filters& filters, Json& values)
{
    for (const FilterSpec& filter : filters) {
        const QString text = stringIn(cellAt(values, filter.name));
        if (filter.type != FilterType::Choice || text.isEmpty())
            continue;
        const WidgetData options = need(readOptions(catalog, filter));
        QStringList texts;
        for (const Json& row : options.rows)
            texts << cellText(row.at(0));
        if (!texts.contains(text))
            throw unknownName("option of " + filter.name + " called", text, texts);
        values[filter.name.toStdString()] = options.rows[texts.indexOf(text)].at(0);
    }
}

void noteObjects(const Catalog& catalog, const WidgetSpec& widget, const Json& query, WidgetData& data)
{
    const QString name = widget.opens.isEmpty() ? stringIn(member(query, "type")) : widget.opens;
    if (name.isEmpty())
        return;
    const Catalog::Entry& entry = *need(catalog.source(stringIn(member(query, "source"))));
    const Ontology ontology = need(entry.source->describe());
    const std::optional<qsizetype> index = indexOfName(namesOf(ontology.types), name);
    const QStringList key = index ? ontology.types[*index].key : QStringList();
    if (key.isEmpty()
        || std::ranges::any_of(key, [&data](const QString& part) { return !data.columns.contains(part); }))
        return;
    data.objectSource = entry.config.name;
    data.objectType = ontology.types[*index].name;
    data.objectKey = key;
}

} // namespace

Result<Rows> runWidgetQuery(const Catalog& catalog, const Json& query, const Json& values, int maxRows)
{
    return caught([&] {
        if (query.contains("sql")) {
            const auto given = readAs<RunSqlTool>(query);
            if (!given.limit.is_null() || given.explain == true)
                refuse(R"(A widget takes no "explain", and its LIMIT belongs in the SQL.)");
            return need(need(catalog.source(given.source))
                            ->source->read({.sql = given.sql, .values = values, .maxRows = maxRows}));
        }
        const auto given = readAs<QueryObjectsTool>(withFilterValues(query, values));
        Source& source = *need(catalog.source(given.source))->source;
        return need(runQuery(source, objectQueryFrom(need(source.describe()), given), maxRows));
    });
}

Result<WidgetData> readWidget(const Catalog& catalog, const WidgetSpec& widget, const Filters& filters,
                              const Json& given)
{
    return caught([&] {
        const Json chosen = need(chosenFilters(filters, given));
        const Json query = withItsSource(catalog, widget.query);
        const auto rowsIn = [&](Period period) {
            std::optional<Json> values = boundFilters(filters, chosen, QDate::currentDate(), period);
            if (!values)
                return Rows();
            bindChoices(catalog, filters, *values);
            // A stat shows one value, and `cut` then says that there were more.
            return need(
                runWidgetQuery(catalog, query, *values, widget.type == WidgetType::Stat ? 1 : maxRowsForWidget));
        };
        Rows found = rowsIn(Period::Chosen);
        WidgetData data{found.columns, std::move(found.rows), found.cut, found.filtered};
        if (widget.type == WidgetType::Table)
            noteObjects(catalog, widget, query, data);
        if (widget.compare && !data.rows.empty() && data.columns.size() > 1) {
            data.previous = data.rows.front().at(1);
        } else if (widget.compare) {
            const Rows before = rowsIn(Period::Before);
            data.previous = before.rows.empty() || before.columns.isEmpty() ? Json() : before.rows.front().at(0);
        }
        return data;
    });
}

Result<WidgetData> readOptions(const Catalog& catalog, const FilterSpec& choice)
{
    return caught([&] {
        Rows found{.columns = {choice.name}};
        if (choice.options.is_object())
            found = need(runWidgetQuery(catalog, choice.options, Json::object(), maxRowsForWidget));
        for (const Json& option : choice.options.is_array() ? choice.options : Json())
            found.rows.push_back(Json::array({option}));
        if (found.columns.isEmpty())
            refuse(QString("The options of the filter %1 come from a query that gives no column.").arg(choice.name));
        if (found.cut)
            refuse(QString("The filter %1 has more than 10,000 options. Make it a text.").arg(choice.name));
        std::erase_if(found.rows, [](const Json& row) { return row.at(0).is_null() || row.at(0) == Json(""); });
        return WidgetData{found.columns, std::move(found.rows)};
    });
}

Json glanceAt(const Catalog& catalog, const WidgetSpec& widget, const Filters& filters)
{
    constexpr std::size_t rowsShown = 5;
    constexpr qsizetype columnsShown = 12;
    const Result<WidgetData> data = readWidget(catalog, widget, filters);
    if (!data)
        return {{"error", shortened(data.error().message, 500)}};
    const auto brief = [](const Json& cell) {
        return cell.is_string() || cell.is_structured() ? Json(shortened(cellText(cell), 60)) : cell;
    };
    Json glance = {{"row_count", data->rows.size()}};
    if (widget.type == WidgetType::Stat) {
        const bool hasValue = !data->rows.empty() && !data->rows.front().empty();
        glance = {{"value", hasValue ? brief(data->rows.front().front()) : Json()}};
    } else {
        glance["columns"] = encode(data->columns.mid(0, columnsShown));
        for (std::size_t index = 0; index < std::min(data->rows.size(), rowsShown); ++index) {
            Json& row = glance["first_rows"].emplace_back(Json::array());
            for (const Json& cell : data->rows[index]) {
                if (std::ssize(row) < columnsShown)
                    row.push_back(brief(cell));
            }
        }
    }
    if (data->rows.empty())
        glance["note"] = "Its query gives no rows, so it is empty.";
    else if (data->cut)
        glance["note"] = "Its query gives more rows than it shows.";
    return glance;
}

} // namespace belay
