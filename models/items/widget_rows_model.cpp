#include "models/items/widget_rows_model.h"

#include "models/base/cell.h"
#include "models/items/wording.h"
#include "models/presentation/figures.h"

#include <numeric>

namespace belay {

Json sortKeyOf(const Json& cell)
{
    if (const Json& infinite = member(cell, "real"); infinite.is_string())
        return Json::array({0, (infinite == "Inf" ? 1 : -1) * std::numeric_limits<double>::max()});
    if (const std::optional<double> figure = cell.is_string() ? figureIn(cell) : std::nullopt)
        return Json::array({0, *figure});
    if (cell.is_string())
        return Json::array({1, stringIn(cell).left(200).toCaseFolded()});
    return Json::array({cell.is_number() ? 0 : 2, cell});
}

void WidgetRowsModel::display(const WidgetData& rows)
{
    const bool isAnother = rows.columns != m_data.columns;
    if (isAnother)
        beginResetModel();
    else
        matchRowCount(rows);

    m_data = rows;
    m_sortColumn = isAnother || rows.cut ? -1 : m_sortColumn;
    m_numeric.clear();
    for (qsizetype column = 0; column < rows.columns.size(); ++column) {
        const auto first =
            std::ranges::find_if(rows.rows, [column](const Json& row) { return !row.at(column).is_null(); });
        m_numeric.push_back(
            first != rows.rows.end()
            && (first->at(column).is_number() || !belay::cellAt(m_formats, rows.columns[column]).is_null()));
    }
    arrange();

    if (isAnother)
        endResetModel();
    announceAll();
}

void WidgetRowsModel::dress(const Json& formats, const QStringList& buttons)
{
    beginResetModel();
    m_formats = formats;
    m_buttons = buttons;
    endResetModel();
}

Json WidgetRowsModel::rowAt(int row) const
{
    Json cells = Json::object();
    for (int column = 0; column < m_data.columns.size(); ++column)
        cells[m_data.columns[column].toStdString()] = cellAt(index(row, column));
    return cells;
}

void WidgetRowsModel::matchRowCount(const WidgetData& rows)
{
    const int before = rowCount();
    const int after = static_cast<int>(rows.rows.size());
    if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_order.resize(after);
        endRemoveRows();
    } else if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_data.rows.insert(m_data.rows.end(), rows.rows.begin() + before, rows.rows.end());
        m_order.resize(after);
        std::iota(m_order.begin() + before, m_order.end(), before);
        endInsertRows();
    }
}

WidgetData WidgetRowsModel::sorted() const
{
    WidgetData shown{.columns = m_data.columns, .cut = m_data.cut, .filtered = m_data.filtered};
    for (const std::size_t row : m_order)
        shown.rows.push_back(m_data.rows[row]);
    return shown;
}

const Json& WidgetRowsModel::cellAt(const QModelIndex& index) const
{
    return m_data.rows.at(m_order.at(index.row())).at(index.column());
}

void WidgetRowsModel::cycleOrder(int column)
{
    // The top of a part would pass for the top of the whole.
    if (m_data.cut || buttonAt(column) >= 0)
        return;
    const bool isSame = column == m_sortColumn;
    m_sortColumn = isSame && m_falling ? -1 : column;
    m_falling = isSame && !m_falling;
    arrange();
    announceAll();
}

void WidgetRowsModel::arrange()
{
    m_order.resize(m_data.rows.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    if (m_sortColumn < 0)
        return;
    std::vector<Json> keys;
    keys.reserve(m_data.rows.size());
    for (const Json& row : m_data.rows)
        keys.push_back(sortKeyOf(row.at(m_sortColumn)));
    const auto nulls = std::stable_partition(m_order.begin(), m_order.end(),
                                             [&keys](std::size_t row) { return !keys[row][1].is_null(); });
    std::stable_sort(m_order.begin(), nulls, [&keys, this](std::size_t left, std::size_t right) {
        return m_falling ? keys[right] < keys[left] : keys[left] < keys[right];
    });
}

void WidgetRowsModel::announceAll()
{
    if (columnCount() > 0)
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int WidgetRowsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int WidgetRowsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_data.columns.size() + m_buttons.size());
}

QVariant WidgetRowsModel::alignmentOf(int column) const
{
    return (Qt::AlignVCenter | (buttonAt(column) < 0 && m_numeric.at(column) ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

QVariant WidgetRowsModel::data(const QModelIndex& index, int role) const
{
    if (index.isValid() && role == Qt::DisplayRole) {
        const int button = buttonAt(index.column());
        return button >= 0
            ? m_buttons[button]
            : columnText(cellAt(index), stringIn(belay::cellAt(m_formats, m_data.columns[index.column()])));
    }
    return index.isValid() && role == Qt::TextAlignmentRole ? alignmentOf(index.column()) : QVariant();
}

QVariant WidgetRowsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || buttonAt(section) >= 0)
        return {};
    if (role == Qt::DisplayRole)
        return Wording::line(m_data.columns[section]) + (section != m_sortColumn ? "" : m_falling ? " ↓" : " ↑");
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

} // namespace belay
