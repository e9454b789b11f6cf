#pragma once

#include "app/sources/postgres/routines.h"

namespace belay::postgres {

/// What the expressions that are given to one column or variable come to.
struct Recipe
{
    bool isUnsteady = false;     ///< The clock, a random value or a sequence's next one.
    bool isDefault = false;      ///< The word DEFAULT.
    bool isComputed = false;     ///< From data, or by arithmetic.
    std::set<QString> constants; ///< As cellText has them.
    std::set<QString> names;     ///< Of the columns, variables and functions that it could be a copy of.

    /// For an effect, only a bare call is unsteady, so that `price + random()` cannot slip past an operator.
    void addFromEffect(const Json& expression, const Json& cells);
    /// For the database's own code, any expression that holds such a call is.
    void addFromRoutine(const Json& expression, const Routines& routines);
    void merge(const Recipe& other);
};

} // namespace belay::postgres
