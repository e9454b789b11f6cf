#include "models/items/changes_model.h"

#include "models/base/text.h"
#include "models/presentation/cell_wording.h"

namespace belay {
namespace {

using Line = ChangesModel::Line;

bool continuesGroup(const Line& previous, const RowChange& change, const QString& column)
{
    return previous.kind == Line::RowValue && previous.column == column && previous.change->table == change.table
        && previous.change->indirect == change.indirect;
}

} // namespace

ChangesModel::ChangesModel(Connection& connection, QObject* parent)
    : PagedModel(connection, Order::OldestFirst, Paging::ToTheEnd, parent)
{ }

void ChangesModel::show(const ListChanges& query)
{
    if (query.id == m_query.id && query.set == m_wanted)
        return;
    m_wanted = query.set;
    m_query = query;
    clear();
    refresh();
}

void ChangesModel::showWholeRow(const RowChange& change, ChangeSet set)
{
    m_query = {.set = set};
    clear();
    beginResetModel();
    const RowChange& kept = m_changes.emplace_back(change);
    const QStringList changed = changedColumns(kept);
    m_lines.push_back({Line::RowHeading, &kept});
    for (const QString& column : kept.columns)
        m_lines.push_back({Line::ColumnValue, &kept, column, changed.contains(column)});
    endResetModel();
}

void ChangesModel::refresh()
{
    // An action's rows never change, so only a load that broke off is repeated.
    if (isLoaded() || m_query.id.isEmpty())
        return;
    clear();
    requestPage({});
}

void ChangesModel::clear()
{
    beginResetModel();
    m_lines.clear();
    m_changes.clear();
    forgetPages();
    endResetModel();
}

void ChangesModel::requestPage(Cursor after)
{
    // Small pages, since each is decoded between two frames.
    constexpr int rowsPerPage = 250;
    m_query.after = after;
    m_query.limit = rowsPerPage;
    read(m_query, [this](Page<RowChange> page) {
        // An action that a person resolved as executed has no record of what was written.
        if (page.items.empty() && m_changes.empty() && m_query.set == ChangeSet::Written) {
            m_query.set = ChangeSet::Previewed;
            return requestPage({});
        }
        append(std::move(page.items));
    });
}

void ChangesModel::append(RowChanges changes)
{
    std::vector<Line> added;
    Line previous = m_lines.empty() ? Line{} : m_lines.back();
    const auto addValue = [this, &added](const Line& line) {
        added.push_back(line);
        if (outlookOf(line).kind == Outlook::SetWhenRun)
            added.push_back({line.kind, line.change, line.column, false, true});
    };
    for (RowChange& incoming : changes) {
        const RowChange& change = m_changes.emplace_back(std::move(incoming));
        const QStringList columns = changedColumns(change);
        if (change.op == RowOperation::Update && columns.size() == 1) {
            if (!continuesGroup(previous, change, columns.front()))
                added.push_back({Line::ColumnHeading, &change, columns.front()});
            addValue({Line::RowValue, &change, columns.front()});
        } else {
            added.push_back({Line::RowHeading, &change});
            for (const QString& column : columns)
                addValue({Line::ColumnValue, &change, column});
        }
        previous = added.back();
    }
    if (added.empty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
    m_lines.insert(m_lines.end(), added.begin(), added.end());
    endInsertRows();
}

const Json& ChangesModel::cell(const QModelIndex& index) const
{
    const Line& line = at(index.row());
    const Json& row = index.column() == BeforeColumn ? line.change->before : line.change->after;
    return member(row, line.column.toUtf8().constData());
}

ChangesModel::ValueKind ChangesModel::valueKind(const QModelIndex& index) const
{
    const Line& line = at(index.row());
    const bool after = index.column() == AfterColumn;
    if (line.change->op == (after ? RowOperation::Delete : RowOperation::Insert) || (line.isTrial && !after))
        return ValueKind::Absent;
    switch (after ? outlookOf(line).kind : Outlook::Value) {
    case Outlook::SetWhenRun:
        return ValueKind::SetWhenRun;
    case Outlook::NewRow:
        return ValueKind::NewRow;
    case Outlook::Moves:
        return ValueKind::Moves;
    case Outlook::Value:
        break;
    }
    if (cell(index).is_null())
        return ValueKind::Null;
    return line.changed ? ValueKind::Changed : ValueKind::Unchanged;
}

QString ChangesModel::caption(int row) const
{
    const Line& line = at(row);
    if (line.kind != Line::RowValue || line.isTrial)
        return {};
    for (const QString& column : line.change->columns) {
        const bool naming =
            column.endsWith("name", Qt::CaseInsensitive) || column.endsWith("title", Qt::CaseInsensitive);
        const Json& cell = member(line.change->before, column.toUtf8().constData());
        if (naming && cell.is_string() && column != line.column && !line.change->key.contains(column.toStdString()))
            return CellWording::brief(cell);
    }
    return {};
}

Outlook ChangesModel::outlookOf(const Line& line) const
{
    const bool isPromise =
        m_query.set == ChangeSet::Previewed && !line.isTrial && line.change->op != RowOperation::Delete;
    return isPromise ? outlookFor(*line.change, line.column) : Outlook{};
}

QString ChangesModel::name(const Line& line) const
{
    if (line.isTrial)
        return tr("↳ in the trial");
    const RowChange& change = *line.change;
    const bool keyIsExample = change.op == RowOperation::Insert && m_query.set == ChangeSet::Previewed
        && std::ranges::any_of(change.generated,
                               [&change](const QString& column) { return change.key.contains(column.toStdString()); });
    const QString table = revealInvisible(change.table);
    switch (line.kind) {
    case Line::RowHeading:
        return table + " · " + (keyIsExample || change.key.empty() ? tr("new row") : CellWording::key(change.key));
    case Line::ColumnHeading:
        return table + " · " + revealInvisible(line.column);
    case Line::ColumnValue:
        return revealInvisible(line.column);
    case Line::RowValue:
        return CellWording::key(change.key);
    }
    return {};
}

QString ChangesModel::value(const QModelIndex& index) const
{
    const Line& line = at(index.row());
    if (line.isHeading()) {
        const std::array operations{tr("Insert"), tr("Update"), tr("Delete")};
        if (index.column() == AfterColumn)
            return operations.at(static_cast<std::size_t>(line.change->op));
        return line.change->indirect ? tr("trigger or cascade") : QString();
    }
    const ValueKind kind = valueKind(index);
    if (kind == ValueKind::Absent)
        return {};
    if (kind == ValueKind::SetWhenRun)
        return tr("set when run");
    if (kind == ValueKind::NewRow)
        return tr("the new row of %1").arg(revealInvisible(outlookOf(line).table));
    if (kind == ValueKind::Moves) {
        const Movement movement = outlookOf(line).movement;
        return (movement.falls ? tr("falls by %1") : tr("rises by %1")).arg(movement.distance);
    }
    const QModelIndex other = index.siblingAtColumn(index.column() == BeforeColumn ? AfterColumn : BeforeColumn);
    const bool standsAlone = line.isTrial || outlookOf(line).kind != Outlook::Value;
    return standsAlone ? CellWording::brief(cell(index)) : CellWording::brief(cell(index), cell(other));
}

int ChangesModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_lines.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    return index.column() == NameColumn ? name(at(index.row())) : value(index);
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignVCenter | (section == NameColumn ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    if (role == Qt::DisplayRole)
        return QStringList{tr("Change"), tr("Before"), tr("After")}.value(section);
    return {};
}

} // namespace belay
