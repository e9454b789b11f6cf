#include "models/items/changes_model.h"

#include "models/base/text.h"
#include "models/client/replies.h"
#include "models/items/wording.h"

namespace belay {

ChangesModel::ChangesModel(Connection& connection, QObject* parent)
    : PagedModel(connection, Order::OldestFirst, Paging::ToTheEnd, parent)
{ }

void ChangesModel::show(const Action& action)
{
    const ListChanges query = changesOf(action);
    if (query.id == m_query.id && query.set == m_wanted)
        return;
    m_wanted = query.set;
    m_query = query;
    m_query.narrow = traitsOf(action.kind).hasRows && action.changeCount > rowsAtAGlance;
    m_filter = {};
    m_leftOut.clear();
    clear();
    refresh();
}

void ChangesModel::showWholeRow(const RowChange& change, ChangeSet set)
{
    m_query = {.set = set};
    m_isWholeRow = true;
    clear();
    m_changes = {change};
    m_groups = {{change.table, change.op, change.indirect, change.columns, {0}}};
    layOut();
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
    m_groups.clear();
    layOut();
    m_changes.clear();
    m_searched.clear();
    forgetPages();
}

void ChangesModel::requestPage(Cursor after)
{
    // Small pages, since each is decoded between two frames.
    constexpr int rowsPerPage = 500;
    m_query.after = after;
    m_query.limit = rowsPerPage;
    read(m_query, [this](Page<RowChange> page) {
        const bool isFirst = m_changes.empty();
        // An action that a person resolved as executed has no record of what was written.
        if (page.items.empty() && isFirst && m_query.set == ChangeSet::Written) {
            m_query.set = ChangeSet::Previewed;
            return requestPage({});
        }
        std::ranges::move(page.items, std::back_inserter(m_changes));
        // Any page can change the order of all, so the lines are made only for a first look and at the end.
        if (isFirst || !page.next) {
            m_groups = groupChanges(m_changes);
            m_searched.assign(m_changes.size(), {});
            layOut();
        }
    });
}

bool ChangesModel::isUpright(const ChangeGroup& group) const
{
    // Those of an update are mostly foreign keys that stay as they are.
    const qsizetype mostAbreast = group.op == RowOperation::Update ? 3 : 2;
    return m_isWholeRow
        || (std::ssize(m_changes) <= rowsAtAGlance && group.rows.size() == 1 && group.columns.size() > mostAbreast);
}

bool ChangesModel::passes(const ChangeGroup& group, int place)
{
    const RowChange& change = m_changes[static_cast<std::size_t>(place)];
    if (const auto& unusual = m_filter.unusualIn;
        unusual && (change.table != unusual->first || !change.unusual.contains(unusual->second)))
        return false;
    if (m_filter.text.isEmpty())
        return true;
    QString& text = m_searched.at(static_cast<std::size_t>(place));
    if (text.isEmpty()) {
        text = group.table + '\n' + textOf(namePieces(change, m_query.set));
        for (const QString& column : group.columns)
            text += '\n' + textOf(valuePieces(change, column, m_query.set));
    }
    return text.contains(m_filter.text, Qt::CaseInsensitive);
}

void ChangesModel::layOut()
{
    beginResetModel();
    m_lines.clear();
    m_columns = 0;
    for (int number = 0; number < std::ssize(m_groups); ++number) {
        const ChangeGroup& group = m_groups[static_cast<std::size_t>(number)];
        for (const int place : group.rows) {
            if (!passes(group, place))
                continue;
            if (!m_lines.empty() && m_lines.back().group != number)
                m_lines.push_back({Line::Heading, number});
            m_lines.push_back({Line::Row, number, place});
            m_columns = std::max(m_columns, 1 + (isUpright(group) ? 1 : static_cast<int>(group.columns.size())));
            for (const QString& column : isUpright(group) ? group.columns : QStringList())
                m_lines.push_back({Line::Field, number, place, column});
        }
    }
    m_topGroup = m_lines.empty() ? 0 : m_lines.front().group;
    endResetModel();
}

RowChanges ChangesModel::shownChanges() const
{
    RowChanges shown;
    for (const Line& line : m_lines) {
        if (line.kind == Line::Row)
            shown.push_back(changeOf(line));
    }
    return shown;
}

qint64 ChangesModel::shownCount() const
{
    return std::ranges::count(m_lines, Line::Row, &Line::kind);
}

void ChangesModel::setFilter(const Filter& filter)
{
    m_filter = filter;
    layOut();
}

void ChangesModel::cycleOrder(int group, int column)
{
    ChangeGroup& sorted = m_groups.at(static_cast<std::size_t>(group));
    if (sorted.rows.size() < 2 || column > sorted.columns.size())
        return;
    const bool isSame = column == sorted.sortColumn;
    sorted.sortColumn = isSame && sorted.falling ? -1 : column;
    sorted.falling = isSame && !sorted.falling;
    orderRows(sorted, m_changes);
    layOut();
}

void ChangesModel::setDivisible(bool divisible)
{
    if (std::exchange(m_divisible, divisible) != divisible)
        announceTicks();
}

std::optional<Qt::CheckState> ChangesModel::tickOf(const Line& line) const
{
    if (!m_divisible || line.kind == Line::Field || groupOf(line).indirect)
        return std::nullopt;
    if (line.kind == Line::Row || m_leftOut.empty())
        return isLeftOut(line) ? Qt::Unchecked : Qt::Checked;
    std::set<bool> states;
    for (const Line& other : m_lines) {
        if (other.kind == Line::Row && other.group == line.group)
            states.insert(isLeftOut(other));
    }
    return states.size() > 1 ? Qt::PartiallyChecked : states.contains(true) ? Qt::Unchecked : Qt::Checked;
}

void ChangesModel::toggle(const Line& line)
{
    const std::optional<Qt::CheckState> tick = tickOf(line);
    if (!tick)
        return;
    for (const Line& other : m_lines) {
        const bool isMeant = line.kind == Line::Heading ? other.group == line.group : other.place == line.place;
        if (other.kind != Line::Row || !isMeant)
            continue;
        if (*tick == Qt::Checked)
            m_leftOut.insert(other.place);
        else
            m_leftOut.erase(other.place);
    }
    announceTicks();
}

void ChangesModel::announceTicks()
{
    if (!m_lines.empty()) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, m_columns - 1));
        emit headerDataChanged(Qt::Horizontal, 0, 0);
    }
    emit ticksChanged();
}

std::vector<RowName> ChangesModel::leftOut() const
{
    std::vector<RowName> names;
    for (const int place : m_leftOut) {
        if (const auto at = static_cast<std::size_t>(place); at < m_changes.size())
            names.push_back({m_changes[at].table, m_changes[at].key});
    }
    return names;
}

qint64 ChangesModel::tickedCount() const
{
    return std::ranges::count(m_changes, false, &RowChange::indirect) - std::ssize(m_leftOut);
}

const ChangeGroup& ChangesModel::groupOf(const Line& line) const
{
    return m_groups.at(static_cast<std::size_t>(line.group));
}

const RowChange& ChangesModel::changeOf(const Line& line) const
{
    return m_changes.at(static_cast<std::size_t>(line.place));
}

QString ChangesModel::columnOf(const Line& line, int column) const
{
    if (line.kind == Line::Field)
        return column <= 1 ? line.column : QString();
    return isUpright(groupOf(line)) ? QString() : groupOf(line).columns.value(column - 1);
}

QString ChangesModel::headingOf(const Line& line, int column) const
{
    const ChangeGroup& group = groupOf(line);
    const QString arrow = column != group.sortColumn ? "" : group.falling ? " ↓" : " ↑";
    if (column > 0)
        return Wording::line(columnOf(line, column)) + arrow;
    const std::array deeds{tr("%1 inserted"), tr("%1 updated"), tr("%1 deleted")};
    const QString count = withCommas(std::ssize(group.rows)) + (isLoading() ? "+" : "");
    const QString deed = deeds.at(static_cast<std::size_t>(group.op)).arg(count);
    return (group.indirect ? tr("%1 by a trigger or cascade").arg(deed) : deed) + arrow;
}

CellPieces ChangesModel::piecesOf(const Line& line, int column) const
{
    using Style = CellPiece::Style;
    if (line.kind == Line::Heading) {
        const ChangeGroup& group = groupOf(line);
        if (column > 0)
            return {{Style::Faint, headingOf(line, column)}};
        return {{Style::Plain, Wording::line(group.table)},
                {group.op == RowOperation::Delete ? Style::Gone : Style::Faint, headingOf(line, column)}};
    }
    if (column > 0) {
        CellPieces pieces = valuePieces(changeOf(line), columnOf(line, column), m_query.set);
        // Among many rows, one example of what is set when run is enough.
        const bool hasExample = pieces.size() == 2 && pieces.front().style == Style::Tag;
        if (hasExample && isNarrow() && line.place != groupOf(line).rows.front())
            pieces.pop_back();
        return pieces;
    }
    if (line.kind == Line::Field)
        return {{Style::Faint, Wording::line(line.column)}};
    return namePieces(changeOf(line), m_query.set);
}

int ChangesModel::rowOf(const RowName& name) const
{
    const auto found = std::ranges::find_if(m_lines, [&](const Line& line) {
        return line.kind == Line::Row && changeOf(line).table == name.table && changeOf(line).key == name.key;
    });
    return found == m_lines.end() ? -1 : static_cast<int>(found - m_lines.begin());
}

void ChangesModel::setTopRow(int row)
{
    if (row >= rowCount())
        return;
    // While a heading is itself in view, the header is still that of the rows before it.
    const int group = at(std::max(row - 1, 0)).group;
    if (std::exchange(m_topGroup, group) != group)
        emit headerDataChanged(Qt::Horizontal, 0, m_columns - 1);
}

std::optional<ChangesModel::Line> ChangesModel::header() const
{
    return m_lines.empty() ? std::nullopt : std::optional(Line{Line::Heading, m_topGroup});
}

int ChangesModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_lines.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_columns;
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Line& line = at(index.row());
    if (role == Qt::DisplayRole)
        return textOf(piecesOf(line, index.column()));
    if (role == Qt::AccessibleDescriptionRole && line.kind != Line::Heading && !changeOf(line).unusual.isEmpty())
        return tr("unusual");
    const auto tick = role == Qt::CheckStateRole && index.column() == 0 ? tickOf(line) : std::nullopt;
    return tick ? QVariant(static_cast<int>(*tick)) : QVariant();
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const std::optional<Line> heading = header();
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || !heading || section < 0 || section >= m_columns)
        return {};
    return textOf(piecesOf(*heading, section));
}

} // namespace belay
