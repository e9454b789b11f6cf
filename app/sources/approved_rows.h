#pragma once

#include "models/records/row_change.h"

#include <functional>

namespace belay {

/// The rows of an approved card. Those of a large one are read as they are needed, so that they are never all in memory
/// beside the rows of its execution.
class ApprovedRows
{
public:
    using Take = std::function<void(RowChange)>;
    using Reader = std::function<Result<>(const Take&)>;

    ApprovedRows() = default;
    ApprovedRows(RowChanges rows) : m_rows(std::move(rows)) { }
    explicit ApprovedRows(Reader reader) : m_reader(std::move(reader)) { }

    /// In the card's order.
    [[nodiscard]] Result<> forEach(const Take& take) const
    {
        for (const RowChange& row : m_rows)
            take(row);
        return m_reader ? m_reader(take) : Done{};
    }

    [[nodiscard]] Result<RowChanges> all() const
    {
        RowChanges rows;
        const Result<> read = forEach([&rows](RowChange row) { rows.push_back(std::move(row)); });
        return read ? Result(std::move(rows)) : read.error();
    }

private:
    RowChanges m_rows;
    Reader m_reader;
};

} // namespace belay
