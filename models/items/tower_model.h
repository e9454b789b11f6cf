#pragma once

#include "models/records/tower.h"

#include <QAbstractItemModel>

#include <memory>

namespace belay {

/// The tower's rows as a tree. A new reading changes only the rows that differ, so a view keeps its place.
class TowerModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    explicit TowerModel(QObject* parent = nullptr);
    ~TowerModel() override;

    void setTower(const Tower& tower);
    /// Without its children.
    [[nodiscard]] const TowerRow& at(const QModelIndex& index) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 1; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    struct Node;

    [[nodiscard]] Node& nodeAt(const QModelIndex& index) const;
    void merge(const QModelIndex& parent, std::vector<TowerRow> rows);
    void removeDeparted(const QModelIndex& parent, const std::vector<TowerRow>& rows);

    std::unique_ptr<Node> m_root;
};

} // namespace belay
