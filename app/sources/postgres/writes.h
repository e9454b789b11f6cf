#pragma once

#include "app/sources/postgres/recipe.h"

namespace belay::postgres {

/// What an INSERT, an UPDATE, the update of an upsert or a trigger's assignments to NEW give to each column.
struct Write
{
    const Table* table = nullptr;
    bool inserts = false;
    const Routine* routine = nullptr; ///< Null in an effect.
    std::size_t effect = 0;
    std::map<QString, Recipe> recipes;
};

/// Those of the effects and of the routines. What a routine builds as text for EXECUTE is not seen.
std::vector<Write> writesOf(const std::vector<Statement>& effects, const Routines& routines, const Schema& schema);

} // namespace belay::postgres
