#include "app/tools/catalog/dashboards.h"

#include "app/tools/catalog/spec_part.h"
#include "app/tools/catalog/tool_definitions.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/records/figure_format.h"

#include <QRegularExpression>

namespace belay {
namespace {

using namespace arguments;

constexpr qsizetype maxSpecBytes = 256 * kibibyte;
constexpr int maxUnitLength = 20;
constexpr int maxRowActions = 4;

void checkSeries(const SpecPart& part, std::optional<ChartKind> kind)
{
    const SpecPart y = part["y"];
    if (!y.isSet() || (!y.value().is_array() && !y.value().is_string()))
        y.failAs("a list of the columns that hold the values");
    y.expectAtMost(std::ssize(y.value()), maxSeries, "series");
    if (kind == ChartKind::Pie && part["series"].isSet())
        part["series"].fail("A pie has one series. Use a bar or a line chart.");
    if (y.value().size() > 1 && (kind == ChartKind::Pie || part["series"].isSet()))
        y.failAs(R"(one column for a pie, or beside "series")");
}

QString formatIn(const SpecPart& part)
{
    if (part.isSet() && !isFigureFormat(stringIn(part.value())))
        part.failAs(R"("integer", "percent", or as in "decimal:2" and "currency:EUR")");
    return stringIn(part.value());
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
        const SpecPart root(spec);
        if (!m_faults.check([&] { root.expectObject(specKeys()); }) && !spec.is_object())
            m_faults.throwAny();
        m_faults.check([&] { m_spec.title = root["title"].text(maxTitleLength); });
        m_faults.check([&] {
            const SpecPart widgets = root["widgets"];
            if (!widgets.value().is_array() || !widgets.isSet())
                widgets.failAs("a list of at least one widget");
            const std::vector<SpecPart> parts = widgets.items(maxWidgets, "widgets");
            root.expectAtMost(toBytes(spec).size(), maxSpecBytes, "bytes");
            for (const SpecPart& filter : root["filters"].items(maxFilters, "filters"))
                m_faults.check([&] { readFilter(filter); });
            m_values = *boundFilters(m_spec.filters, need(chosenFilters(m_spec.filters, Json::object())),
                                     QDate::currentDate());
            for (const SpecPart& part : parts)
                m_spec.widgets.push_back(widgetIn(part));
        });
        m_faults.throwAny();
        return m_spec;
    }

private:
    /// It names its source, so that it still works when there are more.
    [[nodiscard]] Json queryIn(const SpecPart& given, const SpecPart& source) const
    {
        if (!given["sql"].isSet() && !given["type"].isSet())
            given.failAs(R"(the arguments of run_sql, as in {"sql": …}, or of query_objects, as in {"type": …})");
        given.expectObject(given["sql"].isSet() ? RunSqlTool().arguments() : QueryObjectsTool().arguments());
        if (source.isSet() && given["source"].isSet() && given["source"].value() != source.value())
            source.fail("The query names another source. Name only one.");
        const auto entry = m_catalog.source(stringIn((source.isSet() ? source : given["source"]).value()));
        if (!entry)
            given.fail(entry.error().message);
        Json query = given.value();
        query["source"] = (*entry)->config.name;
        return query;
    }

    [[nodiscard]] QStringList columnsOf(const Json& query, const SpecPart& part) const
    {
        const Result<Rows> described = runWidgetQuery(m_catalog, query, m_values, 0);
        if (!described) {
            // What is missing is part of the spec, not the dashboard that a request names.
            const Error& error = described.error();
            part.fail(error.message, error.code == ErrorCode::NotFound ? ErrorCode::Invalid : error.code);
        }
        return described->columns;
    }

    void readFilter(const SpecPart& part)
    {
        static const QRegularExpression plainName(R"(\A[A-Za-z]\w{0,39}\z)");
        part.expectObject(filterKeys());
        const QString name = stringIn(part["name"].value());
        if (!name.contains(plainName) || boundFilters(m_spec.filters, {}, {})->contains(name.toStdString())
            || namesOf(m_spec.filters).contains(name))
            part["name"].failAs("a name of its own, in letters, digits and underscores");
        FilterSpec& filter = m_spec.filters.emplace_back(FilterSpec{name, part["type"].choice<FilterType>()});
        const SpecPart options = part["options"];
        if ((filter.type == FilterType::Choice) != options.isSet())
            options.fail(R"(A choice, and no other filter, has these: a list, or a query as in {"sql": …}.)");
        if (options.value().is_array() || !options.isSet()) {
            for (const SpecPart& option : options.items(maxRowsForModel, "options"))
                filter.options.push_back(option.value().is_number() ? option.value() : Json(option.text(200)));
        } else {
            filter.options = queryIn(options, options["source"]);
            std::ignore = columnsOf(filter.options, options);
        }
        if (const SpecPart usual = part["default"]; usual.isSet()) {
            const Result<Json> chosen = chosenFilters({filter}, {{name.toStdString(), usual.value()}});
            if (!chosen)
                usual.fail(chosen.error().message);
            filter.defaultValue = cellText(usual.value());
        }
    }

    WidgetSpec widgetIn(const SpecPart& part)
    {
        WidgetSpec widget;
        if (!m_faults.check([&] { part.expectObject(widgetKeys()); }) && !part.value().is_object())
            return widget;
        const bool hasType = m_faults.check([&] { widget.type = part["type"].choice<WidgetType>(); });
        m_faults.check([&] { widget.title = part["title"].text(maxTitleLength); });
        std::optional<QStringList> columns;
        // A source that is down would keep each widget waiting in turn.
        if (m_faults.check([&] { widget.query = queryIn(part["query"], part["source"]); }) && !m_faults.isSourceDown())
            m_faults.check([&] { columns = columnsOf(widget.query, part["query"]); });
        for (const QString& key : hasType ? keysOf(widgetKeys()) : QStringList()) {
            if (const SpecPart given = part[qPrintable(key)]; given.isSet())
                m_faults.check([&] { readLook(widget, key, given); });
        }
        if (hasType && widget.type == WidgetType::Chart)
            readChart(widget, part, columns);
        else if (hasType && widget.type == WidgetType::Table && columns)
            m_faults.check([&] { readTable(widget, part, *columns); });
        if (widget.compare && columns && columns->size() < 2
            && std::ranges::count(m_spec.filters, FilterType::DateRange, &FilterSpec::type) == 0)
            m_faults.check([&] {
                part["compare"].fail("It needs a date_range filter, or the earlier value as a second column.");
            });
        return widget;
    }

    /// The keys that need no columns.
    void readLook(WidgetSpec& widget, const QString& key, const SpecPart& given) const
    {
        if (!takesKey(widget.type, key)) {
            QStringList takers;
            for (const WidgetType type : {WidgetType::Stat, WidgetType::Table, WidgetType::Chart}) {
                if (takesKey(type, key))
                    takers << "a " + nameOf(type);
            }
            given.fail(QString("Only %1 takes this key.").arg(takers.join(" or ")));
        }
        if (key == "unit")
            widget.unit = given.text(maxUnitLength);
        else if (key == "format")
            widget.format = formatIn(given);
        else if (key == "compare")
            widget.compare = given.flag();
        else if (key == "stacked")
            widget.stacked = given.flag();
        else if (key == "filter")
            widget.filter = given.oneOf(namesOf(m_spec.filters), "filter");
        else if (key == "width" && given.value().is_number_integer() && given.value() >= 1
                 && given.value() <= widthOfLine)
            widget.width = given.value().get<int>();
        else if (key == "width")
            given.failAs("1, 2, 3 or 4 quarters of a line");
    }

    /// `columns` are unknown if the query has a mistake of its own.
    void readChart(WidgetSpec& widget, const SpecPart& part, const std::optional<QStringList>& columns)
    {
        if (m_faults.check([&] { widget.kind = part["kind"].choice<ChartKind>(); }) && widget.stacked
            && widget.kind != ChartKind::Bar)
            m_faults.check([&] { part["stacked"].fail("Only bars can be stacked."); });
        const bool hasSeries = m_faults.check([&] { checkSeries(part, widget.kind); });
        if (!columns)
            return;
        m_faults.check([&] { widget.x = part["x"].column(*columns); });
        const SpecPart y = part["y"];
        for (std::size_t index = 0; hasSeries && index < y.value().size(); ++index)
            m_faults.check([&] { widget.y << (y.value().is_array() ? y.item(index) : y).column(*columns); });
        if (part["series"].isSet())
            m_faults.check([&] { widget.series = part["series"].column(*columns); });
        const QStringList filters = namesOf(m_spec.filters);
        if (const std::optional<qsizetype> namesake = indexOfName(filters, widget.x);
            namesake && widget.filter.isEmpty())
            widget.filter = filters[*namesake];
    }

    void readTable(WidgetSpec& widget, const SpecPart& part, const QStringList& columns) const
    {
        const SpecPart formats = part["formats"];
        if (formats.isSet() && !formats.value().is_object())
            formats.failAs("an object with a format for each column");
        for (const auto& item : formats.value().items()) {
            const Json name = item.key();
            if (formats.isSet())
                widget.formats[SpecPart(name, formats.path()).column(columns).toStdString()] =
                    formatIn(formats[item.key().c_str()]);
        }
        for (const SpecPart& action : part["actions"].items(maxRowActions, "actions"))
            widget.actions.push_back(rowActionIn(action, columns));
        if (const SpecPart opens = part["opens"]; opens.isSet()) {
            const Ontology ontology =
                need(need(m_catalog.source(stringIn(widget.query["source"])))->source->describe());
            widget.opens = opens.oneOf(namesOf(ontology.types), "type");
            const QStringList key = std::ranges::find(ontology.types, widget.opens, &ObjectType::name)->key;
            if (key.isEmpty() || std::ranges::any_of(key, [&](const QString& name) { return !columns.contains(name); }))
                opens.fail(QString("The query must give the key of %1: %2.").arg(widget.opens, key.join(", ")));
        }
    }

    [[nodiscard]] RowAction rowActionIn(const SpecPart& part, const QStringList& columns) const
    {
        part.expectObject(rowActionKeys());
        RowAction button{part["action"].oneOf(namesOf(m_catalog.actions()), "declared action")};
        const QStringList known =
            namesOf(std::ranges::find(m_catalog.actions(), button.action, &ActionDefinition::name)->params);
        const SpecPart params = part["params"];
        if (!params.value().is_object())
            params.failAs("an object with a column for each parameter that the row gives");
        for (const auto& item : params.value().items()) {
            const Json name = item.key();
            button.params[SpecPart(name, params.path()).oneOf(known, "parameter").toStdString()] =
                params[item.key().c_str()].column(columns);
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
