#pragma once

#include "models/items/paged_model.h"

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

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

protected:
    using PagedModel::PagedModel;

    Rows m_rows;
};

} // namespace belay
