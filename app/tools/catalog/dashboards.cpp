#include "app/tools/catalog/dashboards.h"

#include "app/tools/catalog/tool_definitions.h"
#include "models/base/cell.h"
#include "models/base/codec.h"
#include "models/base/enum_names.h"
#include "models/base/name_lookup.h"
#include "models/base/text.h"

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
            if (!given.limit.is_null() || given.explain == true)
                refuse(R"(A widget takes no "explain", and its LIMIT belongs in the SQL.)");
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

QStringList columnsOfQuery(const Catalog& catalog, const Json& query, const SpecPart& part)
{
    const Result<Rows> described = runWidgetQuery(catalog, query, 0);
    if (!described) {
        // What is missing is part of the spec, not the dashboard that a request names.
        const Error& error = described.error();
        part.fail(error.message, error.code == ErrorCode::NotFound ? ErrorCode::Invalid : error.code);
    }
    return described->columns;
}

/// `columns` are unknown if the query has a mistake of its own.
void readChart(WidgetSpec& widget, const SpecPart& part, const std::optional<QStringList>& columns, SpecFaults& faults)
{
    faults.check([&] { widget.kind = part["kind"].choice<ChartKind>(); });
    const bool hasSeries = faults.check([&] { checkSeries(part, widget.kind); });
    if (!columns)
        return;
    faults.check([&] { widget.x = part["x"].column(*columns); });
    const SpecPart y = part["y"];
    for (std::size_t index = 0; hasSeries && index < y.value().size(); ++index)
        faults.check([&] { widget.y << (y.value().is_array() ? y.item(index) : y).column(*columns); });
    if (part["series"].isSet())
        faults.check([&] { widget.series = part["series"].column(*columns); });
}

WidgetSpec widgetIn(const SpecPart& part, const Catalog& catalog, SpecFaults& faults)
{
    WidgetSpec widget;
    if (!faults.check([&] { part.expectObject(widgetKeys()); }) && !part.value().is_object())
        return widget;
    const bool hasType = faults.check([&] { widget.type = part["type"].choice<WidgetType>(); });
    faults.check([&] { widget.title = part["title"].text(maxTitleLength); });
    std::optional<QStringList> columns;
    // A source that is down would keep each widget waiting in turn.
    if (faults.check([&] { widget.query = queryIn(part); }) && !faults.isSourceDown())
        faults.check([&] { columns = columnsOfQuery(catalog, widget.query, part["query"]); });
    if (!hasType)
        return widget;
    if (part["unit"].isSet() && widget.type == WidgetType::Table)
        faults.check([&] { part["unit"].fail("Only a stat or a chart takes this key."); });
    else if (part["unit"].isSet())
        faults.check([&] { widget.unit = part["unit"].text(maxUnitLength); });
    if (widget.type == WidgetType::Chart) {
        readChart(widget, part, columns, faults);
        return widget;
    }
    for (const char* key : {"kind", "x", "y", "series"}) {
        if (part[key].isSet())
            faults.check([&] { part[key].fail("Only a chart takes this key."); });
    }
    return widget;
}

} // namespace

Result<DashboardSpec> checkDashboard(const Catalog& catalog, const Json& spec)
{
    return caught([&] {
        const SpecPart root(spec);
        SpecFaults faults;
        if (!faults.check([&] { root.expectObject(specKeys()); }) && !spec.is_object())
            faults.throwAny();
        DashboardSpec checked;
        faults.check([&] { checked.title = root["title"].text(maxTitleLength); });
        faults.check([&] {
            const SpecPart widgets = root["widgets"];
            if (!widgets.value().is_array() || !widgets.isSet())
                widgets.failAs("a list of at least one widget");
            widgets.expectAtMost(std::ssize(widgets.value()), maxWidgets, "widgets");
            root.expectAtMost(toBytes(spec).size(), maxSpecBytes, "bytes");
            for (std::size_t index = 0; index < widgets.value().size(); ++index)
                checked.widgets.push_back(widgetIn(widgets.item(index), catalog, faults));
        });
        faults.throwAny();
        return checked;
    });
}

Json glanceAt(const Catalog& catalog, const WidgetSpec& widget)
{
    constexpr std::size_t rowsShown = 3;
    constexpr qsizetype columnsShown = 12;
    const Result<WidgetData> data = readWidget(catalog, widget);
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
