#pragma once

#include "models/records/dashboard.h"

#include <QAbstractTableModel>

namespace belay {

/// Numbers compare exactly and text without its case. PostgreSQL's decimals come as text.
Json sortKeyOf(const Json& cell);

/// A widget's rows, sorted by value: numbers, then text, then bytes, and NULL last in either direction.
class WidgetRowsModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// While the columns stay the same, so do the order and a view's place.
    void display(const WidgetData& rows);
    /// Before `display`. Each button has a column of its own, after those of the rows.
    void dress(const Json& formats, const QStringList& buttons);
    /// Which button this is; negative for a cell.
    [[nodiscard]] int buttonAt(int column) const { return column - static_cast<int>(m_data.columns.size()); }
    /// By column name.
    [[nodiscard]] Json rowAt(int row) const;
    /// In the order shown.
    [[nodiscard]] WidgetData sorted() const;
    [[nodiscard]] const Json& cellAt(const QModelIndex& index) const;

    /// Rising, then falling, then in the query's own order.
    void cycleOrder(int column);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void matchRowCount(const WidgetData& rows);
    void arrange();
    void announceAll();
    [[nodiscard]] QVariant alignmentOf(int column) const;

    WidgetData m_data;
    Json m_formats;
    QStringList m_buttons;
    std::vector<std::size_t> m_order;
    std::vector<bool> m_numeric;
    int m_sortColumn = -1;
    bool m_falling = false;
};

} // namespace belay
