#include "app/programs/cli/text/dashboard_text.h"

#include "app/programs/cli/terminal/table.h"
#include "models/base/cell.h"
#include "models/base/text.h"
#include "models/presentation/figures.h"
#include "models/records/filtered_rows.h"

namespace belay {
namespace {

Line statValue(const WidgetSpec& widget, const Result<WidgetData>& data)
{
    if (!data)
        return {data.error().message, Style::Danger};
    if (data->rows.empty() || data->rows.front().front().is_null())
        return {"no value", Style::Muted};
    const QString value = (headlineText(data->rows.front().front(), widget.format) + ' ' + widget.unit).trimmed();
    const QString change = comparisonText(data->rows.front().front(), data->previous, widget.format);
    return Line(value, Style::Strong) + Line(change.isEmpty() ? change : "  " + change, Style::Muted)
        + Line(data->cut ? " (the first of several rows)" : "", Style::Muted);
}

Lines firstRows(const WidgetSpec& widget, const WidgetData& data)
{
    constexpr std::size_t mostRows = 20;
    if (data.rows.empty())
        return {Line("No rows.", Style::Muted)};
    std::vector<Align> alignments;
    for (const Json& cell : data.rows.front())
        alignments.push_back(cell.is_number() ? Align::Right : Align::Left);
    Table table(alignments);
    table.addHeader(data.columns);
    for (std::size_t row = 0; row < std::min(data.rows.size(), mostRows); ++row) {
        Lines cells;
        for (const Json& cell : data.rows[row]) {
            const QString column = data.columns[std::ssize(cells)];
            const QString format = widget.y.contains(column) ? widget.format : stringIn(cellAt(widget.formats, column));
            cells.emplace_back(columnText(cell, format), cell.is_null() ? Style::Muted : Style::Plain);
        }
        table.add(cells);
    }
    Lines lines = table.take();
    if (data.rows.size() > mostRows || data.cut) {
        lines.emplace_back(QString("… of %1%2").arg(data.cut ? "over " : "", counted(std::ssize(data.rows), "row")),
                           Style::Muted);
    }
    return lines;
}

} // namespace

void printDashboard(Console& console, const LiveDashboard& live)
{
    console.separate();
    console.print(Line(live.dashboard.title, Style::Strong)
                  + Line(live.dashboard.id.isEmpty() ? QString() : "  " + live.dashboard.id.text, Style::Muted));
    for (const FilterSpec& filter : live.dashboard.filters) {
        console.print(Line(filter.name + ": ", Style::Muted)
                      + filterInWords(filter, stringIn(cellAt(live.chosen, filter.name)), QDate::currentDate()));
    }
    Table stats;
    Lines blocks;
    QStringList filtered;
    auto next = live.data.begin();
    for (const WidgetSpec& widget : live.dashboard.widgets) {
        const Result<WidgetData>& data = *next++;
        if (data)
            filtered << data->filtered;
        if (widget.type == WidgetType::Stat) {
            stats.add({widget.title, statValue(widget, data)});
            continue;
        }
        append(blocks, {Line(), Line(widget.title, Style::Accent)});
        append(blocks, data ? firstRows(widget, *data) : paragraph(data.error().message, Style::Danger));
    }
    console.separate();
    console.printLines(stats.take());
    for (const Line& line : blocks) {
        if (line.isEmpty())
            console.separate();
        else
            console.print(console.width() > 0 ? line.clipped(console.width()) : line);
    }
    filtered.removeDuplicates();
    if (!filtered.isEmpty()) {
        console.separate();
        console.printLines(paragraph(noteOnFiltered(filtered), Style::Attention, {}, console.width()));
    }
}

} // namespace belay
