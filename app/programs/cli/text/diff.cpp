#include "app/programs/cli/text/diff.h"

#include "app/programs/cli/terminal/table.h"
#include "models/base/cell.h"
#include "models/base/enum_names.h"
#include "models/base/text.h"
#include "models/presentation/outlook.h"
#include "models/presentation/row_wording.h"

#include <algorithm>
#include <map>

namespace belay {
namespace {

Line valueLine(const ShownValue& value, Style style)
{
    return Line(value.text, style) + (value.label.isEmpty() ? Line() : Line(" (" + value.label + ')', Style::Strong));
}

class DiffWriter
{
public:
    DiffWriter(ChangeSet set, Detail detail) : m_set(set), m_detail(detail) { }

    Diff take() { return std::move(m_diff); }

    /// The rows share their table, operation and cause.
    void addKind(std::vector<const RowChange*> rows, qint64 unread)
    {
        const qint64 all = std::ssize(rows) + unread;
        const RowChange& first = *rows.front();
        const auto kind = static_cast<std::size_t>(first.op);
        const Style style = std::array{Style::Success, Style::Attention, Style::Danger}.at(kind);
        Line heading =
            Line(first.table, Style::Strong) + ": " + Line(nameOf(first.op) + ' ' + counted(all, "row"), style);
        if (first.indirect)
            heading += Line(", by a trigger or a foreign key", Style::Attention);
        if (!m_diff.lines.empty())
            m_diff.lines.emplace_back();
        m_diff.lines.push_back(heading);

        const qint64 shown =
            m_detail == Detail::Full ? std::ssize(rows) : std::min<qint64>(std::ssize(rows), briefRowsOfAKind);
        std::stable_partition(rows.begin(), rows.end(), [](const RowChange* row) { return !row->unusual.isEmpty(); });
        const Align values = std::ranges::all_of(rows, changesOnlyNumbers) ? Align::Right : Align::Left;
        Table table = first.op == RowOperation::Update
            ? Table({Align::Left, Align::Left, Align::Left, values, Align::Left, values})
            : Table();
        for (qint64 index = 0; index < shown; ++index)
            addRow(table, *rows[index], Line(std::array{"+", "~", "-"}.at(kind), style));
        append(m_diff.lines, table.take(), "  ");
        if (shown < all) {
            m_diff.isPartial = true;
            m_diff.lines.emplace_back("  … and " + counted(all - shown, "more row"), Style::Attention);
        }
    }

private:
    static bool changesOnlyNumbers(const RowChange* change)
    {
        return std::ranges::all_of(changedColumns(*change), [change](const QString& column) {
            const bool isNumber =
                cellAt(change->after, column).is_number() || typeOf(*change, column) == ValueType::Decimal;
            return isNumber && !change->generated.contains(column) && !referenceIn(*change, column);
        });
    }

    void addRow(Table& table, const RowChange& change, Line mark)
    {
        const QStringList columns = changedColumns(change);
        Line row(RowWording::key(change, m_set));
        if (!change.label.isEmpty())
            row += Line(' ' + change.label, Style::Muted);
        if (columns.isEmpty())
            table.add({mark, row});
        for (const QString& column : columns) {
            const ShownCell cell = RowWording::cell(change, column, m_set);
            const Line before = valueLine(cell.before, Style::Danger);
            const Line after = newValue(change, column, cell.after);
            if (change.op != RowOperation::Update)
                table.add({mark, column, change.op == RowOperation::Insert ? after : before});
            else if (change.unusual.contains(column))
                table.add(
                    {mark, row, column, before, Line("→", Style::Muted), after, Line("unusual", Style::Attention)});
            else
                table.add({mark, row, column, before, Line("→", Style::Muted), after});
            mark = row = {};
            if (cell.isAbridged)
                addWholeValues(table, change, column);
        }
    }

    static Line newValue(const RowChange& change, const QString& column, const ShownValue& value)
    {
        const Outlook::Kind outlook = outlookFor(change, column).kind;
        if (value.kind != ShownValue::Kind::Promise || outlook == Outlook::Moves)
            return valueLine(value, Style::Success);
        if (outlook == Outlook::NewRow)
            return valueLine(value, Style::Muted);
        return Line(value.text + "; the trial gave ", Style::Muted)
            + RowWording::value(cellAt(change.after, column), typeOf(change, column)).joined();
    }

    /// Below the table's line, so that they do not widen its columns.
    void addWholeValues(Table& table, const RowChange& change, const QString& column)
    {
        if (m_detail != Detail::Full) {
            m_diff.isPartial = true;
            return;
        }
        append(m_diff.lines, table.take(), "  ");
        if (change.op != RowOperation::Insert)
            append(m_diff.lines, paragraph(RowWording::whole(change, column, Side::Before), Style::Danger, "      - "));
        if (change.op != RowOperation::Delete)
            append(m_diff.lines, paragraph(RowWording::whole(change, column, Side::After), Style::Success, "      + "));
    }

    ChangeSet m_set;
    Detail m_detail;
    Diff m_diff;
};

} // namespace

Diff renderDiff(const RowChanges& changes, ChangeSet set, Detail detail, UnreadRows unread)
{
    // Every kind of change gets its own heading and first rows, so that a cascade cannot hide behind a long list.
    std::vector<std::vector<const RowChange*>> kinds;
    std::map<RowKind, std::size_t> places;
    for (const RowChange& change : changes) {
        const auto [place, isNew] = places.try_emplace({change.table, change.op, change.indirect}, kinds.size());
        (isNew ? kinds.emplace_back() : kinds[place->second]).push_back(&change);
    }
    DiffWriter writer(set, detail);
    for (std::vector<const RowChange*>& rows : kinds) {
        const qint64 more = unread[{rows.front()->table, rows.front()->op, rows.front()->indirect}];
        writer.addKind(std::move(rows), more);
    }
    return writer.take();
}

} // namespace belay
