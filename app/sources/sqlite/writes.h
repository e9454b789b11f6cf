#pragma once

#include "app/sources/sqlite/schema.h"
#include "app/sources/sqlite/tokens.h"
#include "models/domain/row_change.h"

namespace belay::sqlite {

/// What an INSERT, an UPDATE or the update of an upsert gives to each column. A DELETE has no values.
struct Write
{
    const Table* table = nullptr;
    RowOperation op = RowOperation::Insert;
    const Table* firedBy = nullptr; ///< For a step of a trigger, the trigger's table.
    Tokens statement;
    /// By column, counting the rowid. There is an expression for each row of VALUES. Where a value cannot be
    /// told apart, as with `SELECT *`, the whole query stands for it.
    std::map<int, std::vector<Tokens>> values;
    std::shared_ptr<const std::vector<Token>> storage; ///< What the spans point into.
};

std::vector<Write> writesOf(const QString& sql, const Schema& schema);
std::vector<Write> writesOf(const Trigger& trigger, const Schema& schema);

/// Where the BEGIN of a trigger is.
std::size_t beginOfSteps(Tokens tokens);

/// The columns that `write` fills with anything but constants, parameters and the column's own old value.
ColumnSet columnsFedFromData(const Write& write);

} // namespace belay::sqlite
