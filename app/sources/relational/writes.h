#pragma once

#include "app/sources/relational/layout.h"

namespace belay::relational {

/// What an INSERT, an UPDATE, or a branch of an upsert or a MERGE gives to each column. A DELETE has no values.
struct Write
{
    const Relation* table = nullptr;
    RowOperation op = RowOperation::Insert;
    /// By column, or by a name that is none, such as "rowid". There is an expression for each row of VALUES. Where a
    /// value cannot be told apart, as with `SELECT *`, the whole query stands for it.
    std::map<QString, std::vector<Tokens>> values;
    Tokens source;         ///< The VALUES or the query of an INSERT.
    bool isLumped = false; ///< Its values could not be told apart.
};

/// Every write that the SQL spells out, at any depth. They point into `tokens`.
std::vector<Write> writesIn(Tokens tokens, const Layout& layout);

/// Whether `write` fills the column with anything but constants, parameters and the column's own old value.
bool isFedFromData(const Write& write, const QString& column);

} // namespace belay::relational
