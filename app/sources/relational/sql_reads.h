#pragma once

/// Reading through a session, with nothing of a hidden column in what comes back.

#include "app/sources/relational/sql_source.h"

namespace belay::relational {

/// Inside a transaction.
Rows readWithHints(Session& session, const Read& read);

std::unique_ptr<BatchReader> makeSqlBatch(Connector connector, const Deadline& deadline);

} // namespace belay::relational
