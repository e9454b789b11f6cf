#pragma once

#include "models/items/paged_model.h"

#include <algorithm>

namespace belay {

/// A paged model with one row for each item of a container.
template<class Rows>
class ListedModel : public PagedModel
{
public:
    [[nodiscard]] const typename Rows::value_type& at(int row) const
    {
        return m_rows.at(static_cast<std::size_t>(row));
    }

    /// -1 if no row has that name.
    [[nodiscard]] int rowOf(const QString& name) const
    {
        const auto found = std::ranges::find(m_rows, name, &Rows::value_type::name);
        return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

protected:
    using PagedModel::PagedModel;

    void resetRows(Rows rows)
    {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }

    /// While the names stay the same the rows change in place, so that a view keeps its selection.
    void updateRows(Rows rows)
    {
        constexpr auto name = &Rows::value_type::name;
        if (rows.empty() || !std::ranges::equal(m_rows, rows, {}, name, name))
            return resetRows(std::move(rows));
        m_rows = std::move(rows);
        emit dataChanged(index(0, 0), index(rowCount() - 1, 0));
    }

    Rows m_rows;
};

} // namespace belay
