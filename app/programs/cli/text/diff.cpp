#include "app/programs/cli/text/diff.h"

#include "app/programs/cli/terminal/table.h"
#include "models/base/cell.h"
#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/presentation/outlook.h"

#include <algorithm>
#include <map>

namespace belay {
namespace {

constexpr std::size_t briefRowsOfAKind = 30;
constexpr qsizetype briefValueLength = 200;

/// Text is quoted where it could be taken for a number, NULL or a mark of ours, or has blanks at an end.
QString unambiguousText(const Json& cell)
{
    QString text = cellText(cell);
    if (!cell.is_string())
        return text;
    bool isNumber = false;
    text.toDouble(&isNumber);
    const bool looksSpecial = text == "NULL" || readsAsOutlook(text) || text.startsWith("x'") || text.startsWith('"');
    const bool isUnclear = text.isEmpty() || text != text.trimmed() || text.contains(u'→');
    return isNumber || looksSpecial || isUnclear ? '"' + text + '"' : text;
}

/// Its key, with several columns in the table's order.
QString rowName(const RowChange& change)
{
    QStringList parts;
    for (const QString& column : change.columns) {
        if (change.key.contains(column.toStdString()))
            parts << column + '=' + cellText(cellAt(change.key, column));
    }
    return parts.size() > 1 ? parts.join(", ") : keyText(change.key);
}

/// The row's first text that does not change, such as a product's name, since a key is often a bare number.
QString rowLabel(const RowChange& change, const QStringList& changed)
{
    if (change.key.size() > 1)
        return {};
    for (const QString& column : change.columns) {
        const Json& cell = cellAt(change.before, column);
        if (cell.is_string() && !changed.contains(column) && !change.key.contains(column.toStdString()))
            return shortened(stringIn(cell), 28);
    }
    return {};
}

class DiffWriter
{
public:
    DiffWriter(ChangeSet set, Detail detail) : m_set(set), m_detail(detail) { }

    Diff take() { return std::move(m_diff); }

    /// The rows share their table, operation and cause.
    void addKind(const std::vector<const RowChange*>& rows)
    {
        const RowChange& first = *rows.front();
        const auto kind = static_cast<std::size_t>(first.op);
        const Style style = std::array{Style::Success, Style::Attention, Style::Danger}.at(kind);
        Line heading = Line(first.table, Style::Strong) + ": "
            + Line(nameOf(first.op) + ' ' + counted(std::ssize(rows), "row"), style);
        if (first.indirect)
            heading += Line(", by a trigger or a foreign key", Style::Attention);
        if (!m_diff.lines.empty())
            m_diff.lines.emplace_back();
        m_diff.lines.push_back(heading);

        const std::size_t shown = m_detail == Detail::Full ? rows.size() : std::min(rows.size(), briefRowsOfAKind);
        const bool hasOnlyNumbers = std::all_of(rows.begin(), rows.end(), changesOnlyNumbers);
        const Align values = hasOnlyNumbers ? Align::Right : Align::Left;
        Table table = first.op == RowOperation::Update
            ? Table({Align::Left, Align::Left, Align::Left, values, Align::Left, values})
            : Table();
        for (std::size_t index = 0; index < shown; ++index)
            addRow(table, *rows[index], Line(std::array{"+", "~", "-"}.at(kind), style));
        append(m_diff.lines, table.take(), "  ");
        if (shown < rows.size()) {
            m_diff.isPartial = true;
            const auto more = static_cast<qint64>(rows.size() - shown);
            m_diff.lines.emplace_back("  … and " + counted(more, "more row"), Style::Attention);
        }
    }

private:
    static bool changesOnlyNumbers(const RowChange* change)
    {
        const QStringList columns = changedColumns(*change);
        return std::all_of(columns.begin(), columns.end(), [change](const QString& column) {
            return cellAt(change->after, column).is_number() && !change->generated.contains(column);
        });
    }

    void addRow(Table& table, const RowChange& change, Line mark)
    {
        const QStringList columns = changedColumns(change);
        Line row = shown(rowName(change), Style::Plain);
        if (const QString label = rowLabel(change, columns); !label.isEmpty())
            row += Line(' ' + label, Style::Muted);
        if (columns.isEmpty())
            table.add({mark, row});
        for (const QString& column : columns) {
            const Line before = shown(unambiguousText(cellAt(change.before, column)), Style::Danger);
            if (change.op == RowOperation::Update)
                table.add({mark, row, column, before, Line("→", Style::Muted), newValue(change, column)});
            else
                table.add({mark, column, change.op == RowOperation::Insert ? newValue(change, column) : before});
            mark = row = {};
        }
    }

    Line newValue(const RowChange& change, const QString& column)
    {
        const Outlook outlook = m_set == ChangeSet::Previewed ? outlookFor(change, column) : Outlook{};
        if (outlook.kind == Outlook::NewRow)
            return {"the new row of " + outlook.table, Style::Muted};
        if (outlook.kind == Outlook::Moves)
            return shown((outlook.movement.falls ? "falls by " : "rises by ") + outlook.movement.distance,
                         Style::Success);
        const QString value = unambiguousText(cellAt(change.after, column));
        if (outlook.kind == Outlook::SetWhenRun)
            return Line("set when run; the trial gave ", Style::Muted) + shown(value, Style::Plain);
        return shown(value, Style::Success);
    }

    Line shown(const QString& text, Style style)
    {
        if (m_detail == Detail::Full || text.size() <= briefValueLength)
            return {text, style};
        m_diff.isPartial = true;
        return Line(startOf(text, briefValueLength), style)
            + Line("… (" + counted(text.size(), "character") + ')', Style::Attention);
    }

    ChangeSet m_set;
    Detail m_detail;
    Diff m_diff;
};

} // namespace

Diff renderDiff(const RowChanges& changes, ChangeSet set, Detail detail)
{
    // Every kind of change gets its own heading and first rows, so that a cascade cannot hide behind a long list.
    std::vector<std::vector<const RowChange*>> kinds;
    std::map<std::tuple<QString, RowOperation, bool>, std::size_t> places;
    for (const RowChange& change : changes) {
        const auto [place, isNew] = places.try_emplace({change.table, change.op, change.indirect}, kinds.size());
        (isNew ? kinds.emplace_back() : kinds[place->second]).push_back(&change);
    }
    DiffWriter writer(set, detail);
    for (const std::vector<const RowChange*>& rows : kinds)
        writer.addKind(rows);
    return writer.take();
}

} // namespace belay
