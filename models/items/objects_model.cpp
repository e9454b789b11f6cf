#include "models/items/objects_model.h"

#include "models/base/cell.h"
#include "models/items/wording.h"
#include "models/presentation/cell_wording.h"

namespace belay {

ObjectsModel::ObjectsModel(Connection& connection, QObject* parent)
    : ListedModel(connection, Order::OldestFirst, Paging::OnDemand, parent)
{ }

void ObjectsModel::browse(const BrowseObjects& query)
{
    if (query.source != m_query.source || query.type != m_query.type) {
        beginResetModel();
        m_query = query;
        m_editable = {};
        m_labels = Json::object();
        m_columns.clear();
        m_rows.clear();
        endResetModel();
    } else if (!m_rows.empty()) {
        // The columns stay, and with them the widths that someone has dragged them to.
        beginRemoveRows({}, 0, rowCount() - 1);
        m_rows.clear();
        endRemoveRows();
    }
    m_query = query;
    m_filtered.clear();
    forgetPages();
    requestPage({});
}

void ObjectsModel::requestPage(Cursor after)
{
    if (m_query.type.isEmpty())
        return;
    m_query.after = after;
    read(m_query,
         [this, first = static_cast<int>(after.value_or(0))](ObjectPage page) { take(first, std::move(page)); });
}

void ObjectsModel::take(int first, ObjectPage page)
{
    m_filtered = page.filtered;
    m_labels.update(page.labels, true);
    if (page.columns != m_columns) {
        beginResetModel();
        m_columns = page.columns;
        m_rows.clear();
        endResetModel();
        if (first > 0) { // The table was altered between two pages.
            forgetPages();
            return requestPage({});
        }
    }
    const int end = first + static_cast<int>(page.rows.size());
    const int replaced = std::min(end, rowCount()) - first;
    std::move(page.rows.begin(), page.rows.begin() + replaced, m_rows.begin() + first);
    if (replaced > 0)
        emit dataChanged(index(first, 0), index(first + replaced - 1, columnCount() - 1));
    if (end > rowCount()) {
        beginInsertRows({}, rowCount(), end - 1);
        std::move(page.rows.begin() + replaced, page.rows.end(), std::back_inserter(m_rows));
        endInsertRows();
    } else if (end < rowCount() && !page.next) {
        beginRemoveRows({}, end, rowCount() - 1);
        m_rows.resize(static_cast<std::size_t>(end));
        endRemoveRows();
    }
}

const Json& ObjectsModel::cell(const QModelIndex& index) const
{
    return m_rows.at(static_cast<std::size_t>(index.row())).at(static_cast<std::size_t>(index.column()));
}

Json ObjectsModel::cellsOf(int row, const QStringList& fields, const QStringList& as) const
{
    Json cells;
    for (qsizetype at = 0; at < std::min(fields.size(), as.size()); ++at) {
        const QModelIndex place = index(row, static_cast<int>(m_columns.indexOf(fields[at])));
        if (!place.isValid() || cell(place).is_null() || cell(place).contains("excerpt"))
            return nullptr;
        cells[as[at].toStdString()] = cell(place);
    }
    return cells;
}

void ObjectsModel::forgetEdits(const QString& source)
{
    m_edits.erase(source);
    announceEdits();
}

Json ObjectsModel::keyForEditing(int row) const
{
    Json key = cellsOf(row, m_editable.key, m_editable.key);
    return std::any_of(key.begin(), key.end(), std::mem_fn(&Json::is_structured)) ? Json() : key;
}

const RowEdits::Edited* ObjectsModel::editsOf(int row) const
{
    const auto source = m_edits.find(m_query.source);
    return source == m_edits.end() || source->second.rows.empty()
        ? nullptr
        : source->second.find(m_query.type, keyForEditing(row));
}

void ObjectsModel::toggleDeletion(int row)
{
    if (const Json key = keyForEditing(row); !key.is_null())
        edits().toggleDeletion(m_query.type, key);
    announceEdits();
}

void ObjectsModel::announceEdits()
{
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    emit edited();
}

Qt::ItemFlags ObjectsModel::flags(const QModelIndex& index) const
{
    // An excerpt or bytes cannot be typed back as they are.
    const bool canBeTyped = index.isValid() && !cell(index).is_structured() && !keyForEditing(index.row()).is_null();
    return ListedModel::flags(index).setFlag(Qt::ItemIsEditable, canBeTyped);
}

bool ObjectsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable))
        return false;
    const Json& old = cell(index);
    const QString text = value.toString();
    // An editor that is only opened and closed gives back what it got, which for NULL is that word.
    if (text == data(index, Qt::EditRole).toString())
        return true;
    const QString field = m_columns[index.column()];
    const auto declared = std::ranges::find(m_editable.columns, field, &Field::name);
    const Result<Json> number = parseJson(text.toUtf8());
    std::optional<Json> typed;
    if (text == cellText(old) || (old.is_null() && text.isEmpty()))
        typed.reset();
    else if (text.isEmpty() && declared != m_editable.columns.end() && declared->nullable)
        typed.emplace(nullptr);
    else
        typed.emplace(old.is_number() && number && number->is_number() ? *number : Json(text));
    edits().set(m_query.type, keyForEditing(index.row()), field, typed);
    announceEdits();
    return true;
}

int ObjectsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant ObjectsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::EditRole))
        return {};
    const QString& field = m_columns[index.column()];
    const RowEdits::Edited* row = editsOf(index.row());
    const Json& value = row && row->cells.contains(field) ? row->cells.at(field) : cell(index);
    if (const QString excerpt = stringIn(member(value, "excerpt")); !excerpt.isEmpty())
        return role == Qt::EditRole ? excerpt : Wording::line(excerpt);
    if (role == Qt::EditRole)
        return cellText(value);
    const QString label = stringIn(cellAt(cellAt(m_labels, field), cellText(value)));
    return CellWording::brief(value) + (label.isEmpty() ? label : "  " + Wording::line(label));
}

QVariant ObjectsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole) {
        const bool holdsNumbers =
            !m_rows.empty() && cell(index(0, section)).is_number() && cellAt(m_labels, m_columns[section]).is_null();
        return QVariant::fromValue((holdsNumbers ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    if (role != Qt::DisplayRole)
        return {};
    const QString arrow = m_query.descending ? " ↓" : " ↑";
    return Wording::line(m_columns[section]) + (m_columns[section] == m_query.orderBy ? arrow : QString());
}

} // namespace belay
