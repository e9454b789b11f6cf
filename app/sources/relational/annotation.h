#pragma once

#include "app/sources/relational/trial.h"

namespace belay::relational {

/// Adds what a reader needs beside the values, from the transaction that has just made the changes: the names of the
/// rows and of those that they refer to, the columns' types, and the concerns that only the database can tell.
void annotate(const Job& job, Preview& preview);

} // namespace belay::relational
