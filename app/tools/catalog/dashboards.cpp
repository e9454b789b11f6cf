#include "app/tools/catalog/dashboards.h"

#include "app/tools/catalog/tool_definitions.h"
#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"

#include <QRegularExpression>

namespace belay {
namespace {

using namespace arguments;

constexpr qsizetype maxSpecBytes = 256 * kibibyte;
constexpr int maxUnitLength = 20;

/// A value in a spec, which knows its path. Its refusals are thrown, as in tool_arguments.h.
class SpecPart
{
public:
    explicit SpecPart(const Json& value, QString path = {}) : m_value(value), m_path(std::move(path)) { }

    [[nodiscard]] const Json& value() const { return m_value; }
    /// Models fill the keys that do not apply with null, "" or [].
    [[nodiscard]] bool isSet() const { return m_value.is_string() ? !stringIn(m_value).isEmpty() : !m_value.empty(); }

    SpecPart operator[](const char* key) const
    {
        return SpecPart(member(m_value, key), m_path.isEmpty() ? key : m_path + '.' + key);
    }

    [[nodiscard]] SpecPart item(std::size_t index) const
    {
        return SpecPart(m_value.at(index), m_path + '[' + QString::number(index) + ']');
    }

    [[noreturn]] void fail(const QString& message, ErrorCode code = ErrorCode::Invalid) const
    {
        throw Error{code, (m_path.isEmpty() ? "spec" : m_path) + ": " + message};
    }

    [[noreturn]] void failAs(const QString& expected) const
    {
        fail(m_value.is_null() ? QString("This is missing. It must be %1.").arg(expected)
                               : QString("This must be %1, not %2.").arg(expected, shown(m_value)));
    }

    void expectAtMost(qsizetype count, qsizetype limit, const char* things) const
    {
        if (count > limit)
            fail(QString("This has %1 %2, and the limit is %3.").arg(count).arg(things).arg(limit),
                 ErrorCode::LimitExceeded);
    }

    void expectObject(const ArgumentList& list) const
    {
        const QStringList keys = keysOf(list);
        static const QRegularExpression plainKey(R"(\A\w{1,80}\z)");
        if (!m_value.is_object())
            failAs("an object with the keys " + keys.join(", "));
        if (const std::optional<QString> key = firstUnknownKey(m_value, keys))
            (key->contains(plainKey) ? (*this)[qPrintable(*key)] : *this).fail(unknownName("key", *key, keys).message);
    }

    [[nodiscard]] QString text(int longest) const
    {
        QString text = stringIn(m_value);
        if (text.trimmed().isEmpty())
            failAs("a string that is not empty");
        expectAtMost(text.toUcs4().size(), longest, "characters");
        return text;
    }

    template<NamedEnum E>
    [[nodiscard]] E choice() const
    {
        const std::optional<E> chosen = enumNamed<E>(stringIn(m_value));
        if (!chosen)
            failAs("one of " + allNames<E>().join(", "));
        return *chosen;
    }

    /// The column that it names, as the query spells it.
    [[nodiscard]] QString column(const QStringList& columns) const
    {
        if (!m_value.is_string())
            failAs("the name of one of the query's columns");
        const std::optional<qsizetype> index = indexOfName(columns, stringIn(m_value));
        if (!index)
            fail(unknownName("column", stringIn(m_value), columns).message);
        if (columns.count(columns[*index]) > 1)
            fail(QString("The query has several columns called %1. Rename them with AS.").arg(shown(m_value)));
        return columns[*index];
    }

private:
    const Json& m_value;
    QString m_path;
};

Result<Rows> runWidgetQuery(const Catalog& catalog, const Json& query, int maxRows)
{
    return caught([&] {
        if (query.contains("sql")) {
            const auto given = readAs<RunSqlTool>(query);
            return need(need(catalog.source(given.source))->source->read({.sql = given.sql, .maxRows = maxRows}));
        }
        const auto given = readAs<QueryObjectsTool>(query);
        Source& source = *need(catalog.source(given.source))->source;
        return need(runQuery(source, objectQueryFrom(need(source.describe()), given), maxRows));
    });
}

Json queryIn(const SpecPart& widget)
{
    const SpecPart given = widget["query"];
    if (!given["sql"].isSet() && !given["type"].isSet())
        given.failAs(R"(the arguments of run_sql, as in {"sql": …}, or of query_objects, as in {"type": …})");
    given.expectObject(given["sql"].isSet() ? RunSqlTool().arguments() : QueryObjectsTool().arguments());

    Json query = given.value();
    if (const SpecPart source = widget["source"]; source.isSet()) {
        if (given["source"].isSet() && given["source"].value() != source.value())
            source.fail("The query names another source. Name only one.");
        query["source"] = source.value();
    }
    return query;
}

/// All but the names of columns, which only the source can judge.
WidgetSpec widgetIn(const SpecPart& part)
{
    part.expectObject(widgetKeys());
    WidgetSpec widget{.type = part["type"].choice<WidgetType>(), .title = part["title"].text(maxTitleLength)};
    widget.query = queryIn(part);
    if (part["unit"].isSet() && widget.type == WidgetType::Table)
        part["unit"].fail("Only a stat or a chart takes this key.");
    if (part["unit"].isSet())
        widget.unit = part["unit"].text(maxUnitLength);
    if (widget.type != WidgetType::Chart) {
        for (const char* key : {"kind", "x", "y", "series"}) {
            if (part[key].isSet())
                part[key].fail("Only a chart takes this key.");
        }
        return widget;
    }

    widget.kind = part["kind"].choice<ChartKind>();
    const SpecPart y = part["y"];
    if (!y.isSet() || (!y.value().is_array() && !y.value().is_string()))
        y.failAs("a list of the columns that hold the values");
    y.expectAtMost(std::ssize(y.value()), maxSeries, "series");
    if (widget.kind == ChartKind::Pie && part["series"].isSet())
        part["series"].fail("A pie has one series. Use a bar or a line chart.");
    if (y.value().size() > 1 && (widget.kind == ChartKind::Pie || part["series"].isSet()))
        y.failAs(R"(one column for a pie, or beside "series")");
    return widget;
}

void matchColumns(WidgetSpec& widget, const SpecPart& part, const Catalog& catalog)
{
    const Result<Rows> described = runWidgetQuery(catalog, widget.query, 0);
    if (!described) {
        // What is missing is part of the spec, not the dashboard that a request names.
        const Error& error = described.error();
        part["query"].fail(error.message, error.code == ErrorCode::NotFound ? ErrorCode::Invalid : error.code);
    }
    if (widget.type != WidgetType::Chart)
        return;
    widget.x = part["x"].column(described->columns);
    const SpecPart y = part["y"];
    for (std::size_t index = 0; index < y.value().size(); ++index)
        widget.y << (y.value().is_array() ? y.item(index) : y).column(described->columns);
    if (part["series"].isSet())
        widget.series = part["series"].column(described->columns);
}

} // namespace

Result<DashboardSpec> checkDashboard(const Catalog& catalog, const Json& spec)
{
    return caught([&] {
        const SpecPart root(spec);
        root.expectObject(specKeys());
        DashboardSpec checked{root["title"].text(maxTitleLength)};
        const SpecPart widgets = root["widgets"];
        if (!widgets.value().is_array() || !widgets.isSet())
            widgets.failAs("a list of at least one widget");
        widgets.expectAtMost(std::ssize(widgets.value()), maxWidgets, "widgets");
        for (std::size_t index = 0; index < widgets.value().size(); ++index)
            checked.widgets.push_back(widgetIn(widgets.item(index)));
        root.expectAtMost(toBytes(spec).size(), maxSpecBytes, "bytes");
        for (std::size_t index = 0; index < checked.widgets.size(); ++index)
            matchColumns(checked.widgets[index], widgets.item(index), catalog);
        return checked;
    });
}

Result<WidgetData> readWidget(const Catalog& catalog, const WidgetSpec& widget)
{
    // A stat shows one value, and `cut` then says that there were more.
    Result<Rows> found = runWidgetQuery(catalog, widget.query, widget.type == WidgetType::Stat ? 1 : maxRowsForWidget);
    if (!found)
        return found.error();
    return WidgetData{found->columns, std::move(found->rows), found->cut, found->filtered};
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
