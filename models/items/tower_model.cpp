#include "models/items/tower_model.h"

#include "models/base/text.h"
#include "models/items/wording.h"
#include "models/presentation/tower_text.h"
#include "models/records/action_title.h"

#include <QHash>

#include <span>

namespace belay {

struct TowerModel::Node
{
    void renumberFrom(int first)
    {
        for (int at = first; at < std::ssize(children); ++at)
            children[at]->position = at;
    }

    void insert(int first, std::span<TowerRow> rows)
    {
        std::vector<std::unique_ptr<Node>> added;
        for (TowerRow& each : rows) {
            Node& node = *added.emplace_back(std::make_unique<Node>());
            node.insert(0, each.children);
            each.children.clear();
            node.row = std::move(each);
            node.parent = this;
        }
        children.insert(children.begin() + first, std::make_move_iterator(added.begin()),
                        std::make_move_iterator(added.end()));
        renumberFrom(first);
    }

    TowerRow row;
    Node* parent = nullptr;
    int position = 0;
    std::vector<std::unique_ptr<Node>> children;
};

TowerModel::TowerModel(QObject* parent) : QAbstractItemModel(parent), m_root(std::make_unique<Node>()) { }

TowerModel::~TowerModel() = default;

void TowerModel::setTower(const Tower& tower)
{
    std::vector<TowerRow> rows = tower.work;
    rows.insert(rows.end(), tower.others.begin(), tower.others.end());
    merge({}, std::move(rows));
}

void TowerModel::merge(const QModelIndex& parent, std::vector<TowerRow> rows)
{
    removeDeparted(parent, rows);
    Node& node = nodeAt(parent);
    for (int at = 0; at < std::ssize(rows); ++at) {
        const auto kept = at == std::ssize(node.children)
            ? rows.end()
            : std::ranges::find(rows.begin() + at, rows.end(), node.children[at]->row.id, &TowerRow::id);
        if (const int arrivals = static_cast<int>(kept - rows.begin()) - at; arrivals > 0) {
            beginInsertRows(parent, at, at + arrivals - 1);
            node.insert(at, std::span(rows).subspan(at, arrivals));
            endInsertRows();
            at += arrivals - 1;
            continue;
        }
        const QModelIndex child = index(at, 0, parent);
        merge(child, std::exchange(kept->children, {}));
        if (node.children[at]->row != *kept) {
            node.children[at]->row = std::move(*kept);
            emit dataChanged(child, child);
        }
    }
}

/// Leaves only nodes that are in `rows`, in the same order. One that has moved leaves too, and then comes back.
void TowerModel::removeDeparted(const QModelIndex& parent, const std::vector<TowerRow>& rows)
{
    QHash<QString, int> places;
    for (int at = 0; at < std::ssize(rows); ++at)
        places.insert(rows[at].id, at);
    Node& node = nodeAt(parent);
    int lastPlace = -1;
    for (int first = 0; first < std::ssize(node.children); ++first) {
        int end = first;
        while (end < std::ssize(node.children) && places.value(node.children[end]->row.id, -1) <= lastPlace)
            ++end;
        if (end > first) {
            beginRemoveRows(parent, first, end - 1);
            node.children.erase(node.children.begin() + first, node.children.begin() + end);
            node.renumberFrom(first);
            endRemoveRows();
        }
        if (first < std::ssize(node.children))
            lastPlace = places.value(node.children[first]->row.id);
    }
}

const TowerRow& TowerModel::at(const QModelIndex& index) const
{
    return nodeAt(index).row;
}

TowerModel::Node& TowerModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : *m_root;
}

QModelIndex TowerModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row].get()) : QModelIndex();
}

QModelIndex TowerModel::parent(const QModelIndex& child) const
{
    const Node* node = nodeAt(child).parent;
    return node && node != m_root.get() ? createIndex(node->position, 0, node) : QModelIndex();
}

int TowerModel::rowCount(const QModelIndex& parent) const
{
    return static_cast<int>(nodeAt(parent).children.size());
}

QVariant TowerModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TowerRow& row = at(index);
    if (role == Qt::DisplayRole)
        return Wording::line(row.role == RowRole::Proposal ? nameInWords(row.name) : row.name);
    if (role != Qt::AccessibleDescriptionRole)
        return {};
    return joinPresent({roleInWords(row.role), stateWord(row), Wording::line(noteOf(row))}, ", ");
}

} // namespace belay
