#pragma once

#include "app/sources/postgres/reach.h"

namespace belay::postgres {

/// SQL from belay.json may use hidden columns. What it computes from data in such a statement is kept from models too.
class HiddenCopies
{
public:
    void note(const Statement& effect, const Reach& reach, bool bindsNames, const std::set<QString>& hiddenParameters,
              const Schema& schema);

    /// Adds to the row's hidden columns.
    void mark(RowChange& change) const;

private:
    std::set<std::pair<QString, QString>> m_columns; ///< With their tables.
    bool m_isAnywhere = false;
};

} // namespace belay::postgres
