#include "app/tools/catalog/dashboards.h"

#include "app/tools/catalog/tool_definitions.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/name_lookup.h"
#include "models/records/figure_format.h"

#include <QRegularExpression>

namespace belay {
namespace {

using namespace arguments;

constexpr qsizetype maxSpecBytes = 256 * kibibyte;
constexpr int maxUnitLength = 20;
constexpr int maxRowActions = 4;

/// Collects the mistakes in a spec, so that one refusal can name them all.
class SpecFaults
{
public:
    /// Whether the check passed.
    bool check(const std::function<void()>& work)
    {
        try {
            work();
            return true;
        } catch (const Error& error) {
            m_isSourceDown = m_isSourceDown || error.code == ErrorCode::Unavailable || error.code == ErrorCode::Timeout;
            m_all = {m_all.message.isEmpty() ? error.code : m_all.code,
                     (m_all.message + '\n' + error.message).trimmed()};
            return false;
        }
    }

    [[nodiscard]] bool isSourceDown() const { return m_isSourceDown; }

    void throwAny() const
    {
        if (!m_all.message.isEmpty())
            throw Error(m_all);
    }

private:
    Error m_all;
    bool m_isSourceDown = false;
};

void expectAtMost(const JsonReader& part, qsizetype count, qsizetype limit, const char* things)
{
    if (count > limit)
        part.refuse(QString("This has %1 %2, and the limit is %3.").arg(count).arg(things).arg(limit),
                    ErrorCode::LimitExceeded);
}

void expectObject(const JsonReader& part, const ArgumentList& list)
{
    if (!part)
        part.expected("an object");
    part.allowKeys(keysOf(list));
}

QString boundedText(const JsonReader& part, int longest)
{
    QString text = stringIn(part.json());
    if (text.trimmed().isEmpty())
        part.expected("a string that is not empty");
    expectAtMost(part, text.toUcs4().size(), longest, "characters");
    return text;
}

/// None if it is not set.
std::vector<JsonReader> boundedItems(const JsonReader& part, qsizetype most, const char* things)
{
    if (part.json().is_array())
        expectAtMost(part, std::ssize(part.json()), most, things);
    return part.isSet() ? part.items() : std::vector<JsonReader>();
}

/// The one of `known` that it names. `kind` is what they are.
QString oneNamed(const JsonReader& part, const QStringList& known, const QString& kind)
{
    const std::optional<qsizetype> index = indexOfName(known, boundedText(part, 1'000));
    if (!index)
        part.refuse(unknownName(kind, stringIn(part.json()), known).message);
    return known[*index];
}

/// As the query spells it.
QString namedColumn(const JsonReader& part, const QStringList& columns)
{
    if (!part.json().is_string())
        part.expected("the name of one of the query's columns");
    QString name = oneNamed(part, columns, "column");
    if (columns.count(name) > 1)
        part.refuse(QString("The query has several columns called %1. Rename them with AS.").arg(shown(part.json())));
    return name;
}

void checkSeries(const JsonReader& part, std::optional<ChartKind> kind)
{
    const JsonReader y = part["y"];
    if (!y.isSet() || (!y.json().is_array() && !y.json().is_string()))
        y.expected("a list of the columns that hold the values");
    expectAtMost(y, std::ssize(y.json()), maxSeries, "series");
    if (kind == ChartKind::Pie && part["series"].isSet())
        part["series"].refuse("A pie has one series. Use a bar or a line chart.");
    if (y.json().size() > 1 && (kind == ChartKind::Pie || part["series"].isSet()))
        y.expected(R"(one column for a pie, or beside "series")");
}

QString formatIn(const JsonReader& part)
{
    if (part.isSet() && !isFigureFormat(stringIn(part.json())))
        part.expected(R"("integer", "percent", or as in "decimal:2" and "currency:EUR")");
    return stringIn(part.json());
}

bool takesKey(WidgetType type, const QString& key)
{
    const QStringList ofCharts{"kind", "x", "y", "series", "stacked", "filter"};
    const QStringList ofTables{"formats", "opens", "actions"};
    if (key == "unit" || key == "format")
        return type != WidgetType::Table;
    return (type == WidgetType::Chart || !ofCharts.contains(key))
        && (type == WidgetType::Table || !ofTables.contains(key)) && (type == WidgetType::Stat || key != "compare");
}

class SpecReader
{
public:
    explicit SpecReader(const Catalog& catalog) : m_catalog(catalog) { }

    DashboardSpec read(const Json& spec)
    {
        const JsonReader root = JsonReader::ofSpec(spec);
        if (!m_faults.check([&] { expectObject(root, specKeys()); }) && !spec.is_object())
            m_faults.throwAny();
        m_faults.check([&] { m_spec.title = boundedText(root["title"], maxTitleLength); });
        m_faults.check([&] {
            const JsonReader widgets = root["widgets"];
            if (!widgets.json().is_array() || !widgets.isSet())
                widgets.expected("a list of at least one widget");
            const std::vector<JsonReader> parts = boundedItems(widgets, maxWidgets, "widgets");
            expectAtMost(root, toBytes(spec).size(), maxSpecBytes, "bytes");
            for (const JsonReader& filter : boundedItems(root["filters"], maxFilters, "filters"))
                m_faults.check([&] { readFilter(filter); });
            m_values = *boundFilters(m_spec.filters, need(chosenFilters(m_spec.filters, Json::object())),
                                     QDate::currentDate());
            for (const JsonReader& part : parts)
                m_spec.widgets.push_back(widgetIn(part));
        });
        m_faults.throwAny();
        return m_spec;
    }

private:
    /// It names its source, so that it still works when there are more.
    [[nodiscard]] Json queryIn(const JsonReader& given, const JsonReader& source) const
    {
        if (!given["sql"].isSet() && !given["type"].isSet())
            given.expected(R"(the arguments of run_sql, as in {"sql": …}, or of query_objects, as in {"type": …})");
        expectObject(given, given["sql"].isSet() ? RunSqlTool().arguments() : QueryObjectsTool().arguments());
        if (source.isSet() && given["source"].isSet() && given["source"].json() != source.json())
            source.refuse("The query names another source. Name only one.");
        const auto entry = m_catalog.source(stringIn((source.isSet() ? source : given["source"]).json()));
        if (!entry)
            given.refuse(entry.error().message);
        Json query = given.json();
        query["source"] = (*entry)->config.name;
        return query;
    }

    [[nodiscard]] QStringList columnsOf(const Json& query, const JsonReader& part) const
    {
        const Result<Rows> described = runWidgetQuery(m_catalog, query, m_values, 0);
        if (!described) {
            // What is missing is part of the spec, not the dashboard that a request names.
            const Error& error = described.error();
            part.refuse(error.message, error.code == ErrorCode::NotFound ? ErrorCode::Invalid : error.code);
        }
        return described->columns;
    }

    void readFilter(const JsonReader& part)
    {
        static const QRegularExpression plainName(R"(\A[A-Za-z]\w{0,39}\z)");
        expectObject(part, filterKeys());
        const QString name = stringIn(part["name"].json());
        if (!name.contains(plainName) || boundFilters(m_spec.filters, {}, {})->contains(name.toStdString())
            || namesOf(m_spec.filters).contains(name))
            part["name"].expected("a name of its own, in letters, digits and underscores");
        FilterSpec& filter = m_spec.filters.emplace_back(FilterSpec{name, part["type"].as<FilterType>()});
        const JsonReader options = part["options"];
        if ((filter.type == FilterType::Choice) != options.isSet())
            options.refuse(R"(A choice, and no other filter, has these: a list, or a query as in {"sql": …}.)");
        if (options.json().is_array() || !options.isSet()) {
            for (const JsonReader& option : boundedItems(options, maxRowsForModel, "options"))
                filter.options.push_back(option.json().is_number() ? option.json() : Json(boundedText(option, 200)));
        } else {
            filter.options = queryIn(options, options["source"]);
            std::ignore = columnsOf(filter.options, options);
        }
        if (const JsonReader usual = part["default"]; usual.isSet()) {
            const Result<Json> chosen = chosenFilters({filter}, {{name.toStdString(), usual.json()}});
            if (!chosen)
                usual.refuse(chosen.error().message);
            filter.defaultValue = cellText(usual.json());
        }
    }

    WidgetSpec widgetIn(const JsonReader& part)
    {
        WidgetSpec widget;
        if (!m_faults.check([&] { expectObject(part, widgetKeys()); }) && !part.json().is_object())
            return widget;
        const bool hasType = m_faults.check([&] { widget.type = part["type"].as<WidgetType>(); });
        m_faults.check([&] { widget.title = boundedText(part["title"], maxTitleLength); });
        std::optional<QStringList> columns;
        // A source that is down would keep each widget waiting in turn.
        if (m_faults.check([&] { widget.query = queryIn(part["query"], part["source"]); }) && !m_faults.isSourceDown())
            m_faults.check([&] { columns = columnsOf(widget.query, part["query"]); });
        for (const QString& key : hasType ? keysOf(widgetKeys()) : QStringList()) {
            if (const JsonReader given = part[key]; given.isSet())
                m_faults.check([&] { readLook(widget, key, given); });
        }
        if (hasType && widget.type == WidgetType::Chart)
            readChart(widget, part, columns);
        else if (hasType && widget.type == WidgetType::Table && columns)
            m_faults.check([&] { readTable(widget, part, *columns); });
        if (widget.compare && columns && columns->size() < 2
            && std::ranges::count(m_spec.filters, FilterType::DateRange, &FilterSpec::type) == 0)
            m_faults.check([&] {
                part["compare"].refuse("It needs a date_range filter, or the earlier value as a second column.");
            });
        return widget;
    }

    /// The keys that need no columns.
    void readLook(WidgetSpec& widget, const QString& key, const JsonReader& given) const
    {
        if (!takesKey(widget.type, key)) {
            QStringList takers;
            for (const WidgetType type : {WidgetType::Stat, WidgetType::Table, WidgetType::Chart}) {
                if (takesKey(type, key))
                    takers << "a " + nameOf(type);
            }
            given.refuse(QString("Only %1 takes this key.").arg(takers.join(" or ")));
        }
        if (key == "unit")
            widget.unit = boundedText(given, maxUnitLength);
        else if (key == "format")
            widget.format = formatIn(given);
        else if (key == "compare")
            widget.compare = given.as<bool>();
        else if (key == "stacked")
            widget.stacked = given.as<bool>();
        else if (key == "filter")
            widget.filter = oneNamed(given, namesOf(m_spec.filters), "filter");
        else if (key == "width" && given.json().is_number_integer() && given.json() >= 1 && given.json() <= widthOfLine)
            widget.width = given.json().get<int>();
        else if (key == "width")
            given.expected("1, 2, 3 or 4 quarters of a line");
    }

    /// `columns` are unknown if the query has a mistake of its own.
    void readChart(WidgetSpec& widget, const JsonReader& part, const std::optional<QStringList>& columns)
    {
        if (m_faults.check([&] { widget.kind = part["kind"].as<ChartKind>(); }) && widget.stacked
            && widget.kind != ChartKind::Bar)
            m_faults.check([&] { part["stacked"].refuse("Only bars can be stacked."); });
        const bool hasSeries = m_faults.check([&] { checkSeries(part, widget.kind); });
        if (!columns)
            return;
        m_faults.check([&] { widget.x = namedColumn(part["x"], *columns); });
        if (const JsonReader y = part["y"]; hasSeries) {
            for (const JsonReader& series : y.json().is_array() ? y.items() : std::vector{y})
                m_faults.check([&] { widget.y << namedColumn(series, *columns); });
        }
        if (part["series"].isSet())
            m_faults.check([&] { widget.series = namedColumn(part["series"], *columns); });
        const QStringList filters = namesOf(m_spec.filters);
        if (const std::optional<qsizetype> namesake = indexOfName(filters, widget.x);
            namesake && widget.filter.isEmpty())
            widget.filter = filters[*namesake];
    }

    void readTable(WidgetSpec& widget, const JsonReader& part, const QStringList& columns) const
    {
        const JsonReader formats = part["formats"];
        if (formats.isSet() && !formats.json().is_object())
            formats.expected("an object with a format for each column");
        for (const auto& item : formats.json().items()) {
            const Json name = item.key();
            if (formats.isSet())
                widget.formats[namedColumn(JsonReader::ofSpec(name, formats.path()), columns).toStdString()] =
                    formatIn(formats[item.key().c_str()]);
        }
        for (const JsonReader& action : boundedItems(part["actions"], maxRowActions, "actions"))
            widget.actions.push_back(rowActionIn(action, columns));
        if (const JsonReader opens = part["opens"]; opens.isSet()) {
            const Ontology ontology =
                need(need(m_catalog.source(stringIn(widget.query["source"])))->source->describe());
            widget.opens = oneNamed(opens, namesOf(ontology.types), "type");
            const QStringList key = std::ranges::find(ontology.types, widget.opens, &ObjectType::name)->key;
            if (key.isEmpty() || std::ranges::any_of(key, [&](const QString& name) { return !columns.contains(name); }))
                opens.refuse(QString("The query must give the key of %1: %2.").arg(widget.opens, key.join(", ")));
        }
    }

    [[nodiscard]] RowAction rowActionIn(const JsonReader& part, const QStringList& columns) const
    {
        expectObject(part, rowActionKeys());
        RowAction button{oneNamed(part["action"], namesOf(m_catalog.actions()), "declared action")};
        const QStringList known =
            namesOf(std::ranges::find(m_catalog.actions(), button.action, &ActionDefinition::name)->params);
        const JsonReader params = part["params"];
        if (!params.json().is_object())
            params.expected("an object with a column for each parameter that the row gives");
        for (const auto& item : params.json().items()) {
            const Json name = item.key();
            button.params[oneNamed(JsonReader::ofSpec(name, params.path()), known, "parameter").toStdString()] =
                namedColumn(params[item.key().c_str()], columns);
        }
        return button;
    }

    const Catalog& m_catalog;
    SpecFaults m_faults;
    DashboardSpec m_spec;
    Json m_values = Json::object(); ///< Of the filters, by default.
};

} // namespace

Result<DashboardSpec> checkDashboard(const Catalog& catalog, const Json& spec)
{
    return caught([&] { return SpecReader(catalog).read(spec); });
}

Result<SaveDashboard> readPublishArguments(const Json& arguments)
{
    return caught([&] {
        const auto given = readAs<PublishDashboardTool>(arguments);
        return SaveDashboard{given.id, unwrapped(given.spec)};
    });
}

Result<DashboardId> readGetDashboardArguments(const Json& arguments)
{
    return caught([&] { return readAs<GetDashboardTool>(arguments).id; });
}

} // namespace belay
