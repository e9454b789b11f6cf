#include "models/items/chart_data.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/figures.h"

#include <QDateTime>
#include <QTimeZone>

#include <map>
#include <numeric>

namespace belay {
namespace {

/// More would be thinner than a pixel or two.
constexpr qsizetype mostBars = 240;
constexpr std::size_t mostSlices = 8;

/// Reads 2024-12, 2024-12-31 and that with a time. Without a zone it is drawn as it is written.
std::optional<double> instantIn(const Json& cell)
{
    QString text = stringIn(cell);
    if (text.size() < 7 || text.size() > 40 || text[4] != '-')
        return std::nullopt;
    QDateTime time = QDateTime::fromString(text.size() == 7 ? text + "-01" : text, Qt::ISODateWithMs);
    if (time.timeSpec() == Qt::LocalTime)
        time = QDateTime(QDate::fromString((text + "-01").left(10), Qt::ISODate),
                         text.size() > 10 ? QTime::fromString(text.mid(11), Qt::ISODateWithMs) : QTime(0, 0),
                         QTimeZone::utc());
    return time.isValid() ? std::optional(static_cast<double>(time.toMSecsSinceEpoch())) : std::nullopt;
}

/// Empty unless there is a value, and every one but NULL can be read.
std::vector<std::optional<double>> readAll(const std::vector<Json>& cells, std::optional<double> (*read)(const Json&))
{
    std::vector<std::optional<double>> values;
    for (const Json& cell : cells) {
        if (!values.emplace_back(read(cell)) && !cell.is_null())
            return {};
    }
    if (std::ranges::count(values, std::optional<double>()) == std::ssize(values))
        values.clear();
    return values;
}

} // namespace

Result<ChartData> ChartData::of(const WidgetSpec& widget, const WidgetData& data)
{
    for (const QString& column : widget.y + QStringList{widget.x, widget.series}) {
        if (!column.isEmpty() && !data.columns.contains(column))
            return Error{ErrorCode::Invalid, tr("The query no longer has the column “%1”.").arg(Wording::line(column))};
    }
    // Any of the missing rows could add to a bar, or outweigh every slice.
    if (data.cut) {
        return Error{ErrorCode::LimitExceeded,
                     tr("The query gives more than %1, and a chart of only those would mislead. Group or filter them "
                        "in the query.")
                         .arg(counted(std::ssize(data.rows), "row"))};
    }
    ChartData chart;
    chart.kind = widget.kind.value_or(ChartKind::Bar);
    chart.unit = Wording::line(widget.unit);
    chart.format = widget.format;
    const std::vector<Json> cells =
        widget.series.isEmpty() ? chart.takeColumns(widget, data) : chart.takeGroups(widget, data);
    if (chart.m_unreadable > 0)
        chart.notes << tr("Left out, as not numbers: %1").arg(counted(chart.m_unreadable, "value"));
    if (chart.kind == ChartKind::Bar && std::ssize(cells) * std::ssize(chart.series) > mostBars) {
        chart.kind = ChartKind::Line;
        chart.notes << tr("Too many for bars, so drawn as a line");
    }
    chart.isStacked = widget.stacked && chart.kind == ChartKind::Bar;
    chart.labelCells = cells;
    chart.place(cells);
    if (chart.kind == ChartKind::Pie)
        chart.slice();
    for (const Series& one : chart.series) {
        if (std::ranges::count(one.values, std::optional<double>()) < std::ssize(one.values))
            return chart;
    }
    const QString columns = Wording::line(widget.y.join(", "));
    return Error{ErrorCode::NotFound,
                 chart.kind == ChartKind::Pie ? tr("No numbers above zero in %1").arg(columns)
                                              : tr("No numbers in %1").arg(columns)};
}

QString ChartData::valueText(std::optional<double> value) const
{
    return value ? (figureText(*value, format) + ' ' + unit).trimmed() : tr("no value");
}

std::optional<double> ChartData::valueIn(const Json& cell)
{
    const std::optional<double> value = figureIn(cell);
    m_unreadable += !value && !cell.is_null() ? 1 : 0;
    return value;
}

std::vector<Json> ChartData::takeColumns(const WidgetSpec& widget, const WidgetData& data)
{
    for (const QString& name : widget.y) {
        Series& added = series.emplace_back(Series{Wording::line(name)});
        const qsizetype column = data.columns.indexOf(name);
        for (const Json& row : data.rows)
            added.values.push_back(valueIn(row.at(column)));
    }
    std::vector<Json> cells;
    cells.reserve(data.rows.size());
    const qsizetype x = data.columns.indexOf(widget.x);
    for (const Json& row : data.rows)
        cells.push_back(row.at(x));
    return cells;
}

std::vector<Json> ChartData::takeGroups(const WidgetSpec& widget, const WidgetData& data)
{
    const qsizetype x = data.columns.indexOf(widget.x);
    const qsizetype y = data.columns.indexOf(widget.y.value(0));
    const qsizetype group = data.columns.indexOf(widget.series);
    // Sorted, so that a series keeps its colour when the rows come in another order.
    std::map<Json, std::size_t> groups;
    std::map<Json, std::size_t> places;
    std::vector<Json> cells;
    for (const Json& row : data.rows) {
        groups.try_emplace(row.at(group));
        if (places.try_emplace(row.at(x), cells.size()).second)
            cells.push_back(row.at(x));
    }
    for (auto& [name, index] : groups) {
        index = series.size();
        if (std::ssize(series) < maxSeries)
            series.push_back({columnText(name), std::vector<std::optional<double>>(cells.size())});
    }
    if (groups.size() > series.size())
        notes << tr("The first %1 of %2 series").arg(series.size()).arg(withCommas(std::ssize(groups)));

    bool merged = false;
    for (const Json& row : data.rows) {
        const std::size_t index = groups.at(row.at(group));
        if (const std::optional<double> value = index < series.size() ? valueIn(row.at(y)) : std::nullopt) {
            std::optional<double>& sum = series[index].values[places.at(row.at(x))];
            merged |= sum.has_value();
            sum = sum.value_or(0) + *value;
        }
    }
    if (merged)
        notes << tr("Rows of the same series and label are added up");
    return cells;
}

void ChartData::place(const std::vector<Json>& cells)
{
    for (const Json& cell : cells) {
        positions.push_back(static_cast<double>(labels.size()));
        labels << columnText(cell);
    }
    std::vector<std::optional<double>> along = readAll(cells, instantIn);
    scale = Scale::Time;
    if (along.empty()) {
        along = readAll(cells, [](const Json& cell) { return cell.is_number() ? figureIn(cell) : std::nullopt; });
        scale = along.empty() ? Scale::Category : Scale::Number;
    }
    if (!isContinuous())
        return;
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < along.size(); ++index) {
        if (along[index])
            order.push_back(index);
        positions[index] = along[index].value_or(0);
    }
    if (order.size() < along.size())
        notes << tr("Left out, as x is NULL: %1").arg(counted(std::ssize(along) - std::ssize(order), "row"));
    std::ranges::stable_sort(order, {}, [this](std::size_t index) { return positions[index]; });
    pick(order);
}

void ChartData::slice()
{
    std::vector<std::optional<double>>& values = series.front().values;
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (values[index] > 0.0)
            order.push_back(index);
    }
    if (order.size() < values.size())
        notes << tr("Left out, as not above zero: %1").arg(counted(std::ssize(values) - std::ssize(order), "row"));
    std::ranges::stable_sort(order, std::greater(), [&values](std::size_t index) { return *values[index]; });
    if (order.size() > mostSlices) {
        const std::size_t rest = order[mostSlices - 1];
        for (std::size_t at = mostSlices; at < order.size(); ++at)
            *values[rest] += *values[order[at]];
        labels[static_cast<qsizetype>(rest)] =
            tr("%1 others").arg(withCommas(std::ssize(order) + 1 - qint64{mostSlices}));
        labelCells[rest] = nullptr;
        order.resize(mostSlices);
    }
    pick(order);
    std::iota(positions.begin(), positions.end(), 0);
}

void ChartData::pick(const std::vector<std::size_t>& indexes)
{
    const auto keep = [&indexes]<class List>(List& list) {
        List kept;
        kept.reserve(static_cast<typename List::size_type>(indexes.size()));
        for (const std::size_t index : indexes)
            kept.push_back(list[static_cast<typename List::size_type>(index)]);
        list = std::move(kept);
    };
    keep(labels);
    keep(labelCells);
    keep(positions);
    for (Series& one : series)
        keep(one.values);
}

} // namespace belay
